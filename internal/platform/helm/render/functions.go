package render

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"text/template"
	"time"

	"poolcheck/internal/model"
)

func addPlainFunctions(functions map[string]any) {
	push, _ := functions["append"].(func(list, item any) []any)
	maps.Copy(functions, map[string]any{
		"append": func(list, item any) []any {
			if items, ok := list.([]any); ok { // sprig copies each item by reflection
				return append(slices.Clip(items), item)
			}
			return push(list, item)
		},
		"print": fmt.Sprint, "printf": printf, "println": fmt.Sprintln,
		"html": template.HTMLEscaper, "js": template.JSEscaper, "urlquery": template.URLQueryEscaper,

		// The same input must give the same output.
		"now":  func() time.Time { return time.Unix(0, 0).UTC() },
		"keys": sortedKeys,
		"values": func(m map[string]any) (values []any) {
			for _, key := range sortedKeys(m) {
				values = append(values, m[key])
			}
			return values
		},

		"dig": dig,
	})
}

// printf writes a Hole where fmt would complain of an operand that is missing, or is a Hole itself.
func printf(format string, operands ...any) string {
	text := fmt.Sprintf(format, operands...)
	if !strings.Contains(text, "%!") {
		return text
	}
	return strings.NewReplacer("%!s(<nil>)", model.Hole, "%!d(<nil>)", model.Hole, "%!d(string="+model.Hole+")", model.Hole).Replace(text)
}

func sortedKeys(all ...map[string]any) []string {
	keys := []string{}
	for _, m := range all {
		keys = append(keys, slices.Sorted(maps.Keys(m))...)
	}
	return keys
}

// dig takes keys, a fallback and a map.
func dig(args ...any) any {
	found := args[len(args)-1]
	for _, key := range args[:len(args)-2] {
		entries, _ := plain(found).(map[string]any)
		inner, held := entries[fmt.Sprint(key)]
		if !held {
			return args[len(args)-2]
		}
		found = inner
	}
	return found
}

// merge lays maps into the first. Unlike sprig's, it keeps values traced.
func (s *state) merge(overwrite bool, all []any, depth int) map[string]any {
	s.checkDepth(depth)
	into := map[string]any{}
	for i, arg := range all {
		other, isMap := plain(arg).(map[string]any)
		switch {
		case !isMap && arg != nil:
			s.stop("merge is given a value of the wrong type")
		case i == 0 && isMap:
			into = other
			continue
		}
		for key, value := range other {
			s.allocate(elementSize)
			if old := into[key]; isMapping(old) && isMapping(value) {
				s.merge(overwrite, []any{old, value}, depth+1)
			} else if overwrite || value != nil && !truthy(old) {
				into[key] = s.copy(value, unchanged, depth)
			}
		}
	}
	return into
}

func isMapping(value any) bool {
	_, is := plain(value).(map[string]any)
	return is
}

// builtin runs those of text/template's own functions that it does not export.
func (s *state) builtin(name string, args []any) (result any, found bool) {
	switch name {
	case "not":
		s.arity(name, args, 1)
		return !truthy(args[0]), true
	case "len":
		s.arity(name, args, 1)
		if v := reflect.ValueOf(plain(args[0])); v.Kind() == reflect.String || v.Kind() == reflect.Slice || v.Kind() == reflect.Map {
			return v.Len(), true
		}
		return 0, true
	case "index":
		s.arity(name, args, 1)
		result = args[0]
		for _, key := range args[1:] {
			result = element(reflect.ValueOf(plain(result)), plain(key))
		}
		return result, true
	case "eq", "ne":
		s.arity(name, args, 2)
		equal := slices.ContainsFunc(args[1:], func(other any) bool {
			order, ordered := compare(args[0], other)
			return ordered && order == 0
		})
		return equal == (name == "eq"), true
	case "lt", "le", "gt", "ge":
		s.arity(name, args, 2)
		order, ordered := compare(args[0], args[1])
		return ordered && (order < 0 && name[0] == 'l' || order > 0 && name[0] == 'g' || order == 0 && name[1] == 'e'), true
	}
	return nil, false
}

func compare(a, b any) (order int, ordered bool) {
	if x, ok := number(a); ok {
		y, ok := number(b)
		return cmp.Compare(x, y), ok
	}
	switch x := plain(a).(type) {
	case string:
		y, ok := plain(b).(string)
		return cmp.Compare(x, y), ok
	case bool, nil:
		return 0, x == plain(b)
	}
	return 0, false
}

// helm runs Helm's own functions, and stands in for those whose results are random or come from a cluster.
func (s *state) helm(name string, args []any) (result any, found bool) {
	switch name {
	case "include":
		s.arity(name, args, 2)
		return s.include(s.textOf(args[0]).String(), args[1]), true
	case "tpl":
		s.arity(name, args, 2)
		return s.tpl(s.textOf(args[0]), args[1]), true
	case "required":
		s.arity(name, args, 2)
		if value := plain(args[1]); value == nil || value == "" {
			return s.missing("a required value"), true
		}
		return args[1], true
	case "fail":
		s.Incomplete = true
		s.stop("it refuses these values")
	case "toYaml", "toYamlPretty":
		s.arity(name, args, 1)
		return s.encode(args[0], (*state).toYAML), true
	case "toJson":
		s.arity(name, args, 1)
		return s.encode(args[0], (*state).toJSON), true
	case "deepCopy":
		s.arity(name, args, 1)
		return s.copy(args[0], unchanged, 0), true
	case "merge", "mergeOverwrite":
		return s.merge(name == "mergeOverwrite", args, 0), true
	case "lookup":
		return map[string]any{}, true
	case "genCA", "genCAWithKey", "genSelfSignedCert", "genSelfSignedCertWithKey", "genSignedCert", "genSignedCertWithKey", "buildCustomCert",
		"genPrivateKey", "derivePassword", "bcrypt", "htpasswd", "encryptAES", "uuidv4", "shuffle", "ago", "toToml", "sha256sum",
		"randAlphaNum", "randAlpha", "randAscii", "randNumeric", "randBytes", "randInt":
		return fromText(model.Unresolved(s.here().Pos(), name+" makes it at deployment")), true
	}
	return nil, false
}
