package terraform

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"poolcheck/internal/model"
	"poolcheck/internal/platform/aws"
	"poolcheck/internal/source"
	"poolcheck/parsers/yamldoc"
)

// onText holds the string functions. Those that only cut and join work on a string that is known in part.
func (e env) onText(name string, args arguments) (value, bool) {
	text, other := args.at(0).asText(), args.at(1).asText()
	switch name {
	case "join":
		return e.joinList(args.at(1), text), true
	case "format":
		return e.format(text, args[min(1, len(args)):]), true
	case "lower":
		return stringOf(text.As(strings.ToLower(text.String()))), true
	case "upper":
		return stringOf(text.As(strings.ToUpper(text.String()))), true
	case "trimspace", "chomp":
		return stringOf(text.TrimSpace()), true
	case "trimprefix":
		return stringOf(text.From(text.Len() - len(strings.TrimPrefix(text.String(), other.String())))), true
	case "trimsuffix":
		return stringOf(text.Slice(0, len(strings.TrimSuffix(text.String(), other.String())))), true
	case "split":
		if !args.at(1).isScalar() || !text.Known() || text.Len() == 0 {
			return args.at(1).doubt(), true
		}
		return listOf(mapped(other.Split(text.String()), stringOf)...), true
	case "replace":
		if !other.Known() || other.Len() == 0 || len(other.String()) > 1 && other.String()[0] == '/' && strings.HasSuffix(other.String(), "/") {
			return args.at(1).doubt(), true
		}
		return e.join(mapped(text.Split(other.String()), stringOf), args.at(2).asText()), true
	}
	return onExactText(name, args)
}

func onExactText(name string, args arguments) (value, bool) {
	s, other := args.at(0).text.String(), args.at(1).text.String()
	var result value
	switch name {
	case "startswith":
		result = boolOf(strings.HasPrefix(s, other))
	case "endswith":
		result = boolOf(strings.HasSuffix(s, other))
	case "strcontains":
		result = boolOf(strings.Contains(s, other))
	case "substr":
		offset, _ := args.at(1).number()
		length, _ := args.at(2).number()
		if offset < 0 {
			offset += float64(len(s))
		}
		start, end := min(max(int(offset), 0), len(s)), len(s)
		if length >= 0 {
			end = start + int(min(length, float64(end-start)))
		}
		result = stringOf(args.at(0).text.Slice(start, end))
	case "regex":
		result = match(s, args.at(1).text)
	default:
		return value{}, false
	}
	if i := slices.IndexFunc(args, func(arg value) bool { return !arg.isExact() }); i >= 0 {
		return args[i].doubt(), true
	}
	return result, true
}

func match(pattern string, text model.Text) value {
	compiled, err := regexp.Compile(pattern)
	if err != nil || compiled.NumSubexp() > 0 {
		return unknownAt(text.Pos(), "a regular expression with groups is not evaluated")
	}
	if span := compiled.FindStringIndex(text.String()); span != nil {
		return stringOf(text.Slice(span[0], span[1]))
	}
	return failure(text.Pos(), "a regular expression does not match")
}

func (e env) format(pattern model.Text, args arguments) value {
	var parts []value
	for next := 0; ; {
		before, after, found := pattern.Cut("%")
		parts = append(parts, stringOf(before))
		switch {
		case !found || after.Len() == 0:
			return e.join(parts, model.Literal(""))
		case after.String()[0] == '%':
			parts = append(parts, stringOf(after.Slice(0, 1)))
		case strings.ContainsAny(after.String()[:1], "sdv"):
			parts = append(parts, args.at(next))
			next++
		default:
			return unknownAt(after.Pos(), "a format verb with flags is not evaluated")
		}
		pattern = after.From(1)
	}
}

// onDocument holds the functions that read files, and that encode and decode.
func (e env) onDocument(name string, args arguments) (value, bool) {
	first := args.at(0)
	switch name {
	case "file":
		return e.read(first), true
	case "templatefile":
		return e.render(e.read(first), args.at(1)), true
	case "templatestring":
		return e.render(first, args.at(1)), true
	case "base64encode":
		return base64Of(first), true
	case "filebase64":
		return base64Of(e.read(first)), true
	case "jsonencode":
		return stringOf(model.Concat(appendJSON(nil, first)...)), true
	case "jsondecode", "yamldecode":
		if root := aws.ParseJSON(first.asText()); root != nil {
			return decoded(root), true
		}
		return first.doubt(), true
	}
	return value{}, false
}

func base64Of(v value) value {
	encoded := unknownAt(v.text.Pos(), "the value is encoded in Base64")
	encoded.encoded = &v
	return encoded
}

// read takes a path from path.module and its like, or else from the root module's folder.
func (e env) read(name value) value {
	if !name.isExact() {
		return name.doubt()
	}
	dir := e.root.dir
	written, anchored := strings.CutPrefix(name.text.String(), treePrefix)
	if anchored {
		dir = "."
	}
	if file, inside := source.Join(dir, written); inside {
		if text, err := e.root.tree.Read(file); err == nil {
			return stringOf(text)
		}
	}
	return unknownAt(name.text.Pos(), "Terraform reads a file that is not in the repository")
}

func (e env) render(template, variables value) value {
	if template.kind != str {
		return template.doubt()
	}
	expr, err := source.Memo(e.root.tree, template.text.String(), func() (hclsyntax.Expression, error) { return parseTemplate(template.text) })
	if err != nil {
		return unknownAt(template.text.Pos(), "a template does not parse")
	}
	inner := env{scope: e.scope, source: template.text}
	for _, variable := range variables.entries() {
		inner = inner.bind(variable.key.String(), variable.value)
	}
	return inner.eval(expr)
}

// appendJSON writes what is unknown as a string that is one Hole.
func appendJSON(parts []model.Text, v value) []model.Text {
	switch {
	case v.kind == null:
		return append(parts, model.Literal("null"))
	case v.kind == bare:
		return append(parts, v.text)
	case !v.hasItems():
		return appendQuoted(parts, v.asText())
	}
	punctuation := model.Literal("[],:")
	if v.kind == object {
		punctuation = model.Literal("{},:")
	}
	entries := v.entries()
	if v.rest.Present() {
		entries = append(entries, entry{v.rest, v.doubt()})
	}
	parts = append(parts, punctuation.Slice(0, 1))
	for i, item := range entries {
		if i > 0 {
			parts = append(parts, punctuation.Slice(2, 3))
		}
		if v.kind == object {
			parts = append(appendQuoted(parts, item.key), punctuation.From(3))
		}
		parts = appendJSON(parts, item.value)
	}
	return append(parts, punctuation.Slice(1, 2))
}

func appendQuoted(parts []model.Text, text model.Text) []model.Text {
	quote := text.As(`"`)
	parts = append(parts, quote)
	for {
		i := strings.IndexFunc(text.String(), func(r rune) bool { return r < ' ' || r == '"' || r == '\\' })
		if i < 0 {
			return append(parts, text, quote)
		}
		escaped, _ := json.Marshal(text.String()[i : i+1]) // a string always encodes
		parts, text = append(parts, text.Slice(0, i), text.Slice(i, i+1).As(string(escaped[1:len(escaped)-1]))), text.From(i+1)
	}
}

func decoded(node *yamldoc.Node) value {
	switch node.Kind {
	case yamldoc.Map:
		return objectOf(mapped(node.Entries, func(e yamldoc.Entry) entry { return entry{e.Key, decoded(e.Value)} })...)
	case yamldoc.List:
		return listOf(mapped(node.Items, decoded)...)
	case yamldoc.Scalar:
		v := stringOf(node.Value)
		if !node.Quoted && v.kind == str && json.Valid([]byte(node.Value.String())) {
			v.kind = bare
		}
		return v
	}
	return value{}
}
