package daemon

import (
	"regexp"
	"strings"
	"sync"

	"poolcheck/internal/model"
	"poolcheck/parsers/shell"
)

// MaxSubstitution is the most that variables may add to one text. Further ones are unknown.
const MaxSubstitution = 256 << 10

// The tags of Jinja, Go templates and ERB, each within a line.
var templateTag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{\{[^\n{]*?\}\}|\{%[^\n{]*?%\}|<%[^\n<]*?%>`)
})

// withoutTemplateTags puts a Hole for each tag that prints something, and drops the others.
func withoutTemplateTags(text model.Text) (_ model.Text, templated bool) {
	s := text.String()
	if !strings.Contains(s, "{{") && !strings.Contains(s, "{%") && !strings.Contains(s, "<%") {
		return text, false
	}
	var parts []model.Text
	start := 0
	for _, span := range templateTag().FindAllStringIndex(s, -1) {
		parts = append(parts, text.Slice(start, span[0]))
		if tag := text.Slice(span[0], span[1]); strings.HasPrefix(tag.String(), "{{") || strings.HasPrefix(tag.String(), "<%=") {
			parts = append(parts, model.Unresolved(tag.Pos(), "a template fills it in"))
		}
		start = span[1]
	}
	return model.Concat(append(parts, text.From(start))...), len(parts) > 0
}

// Substitute replaces each $NAME and ${NAME} for which value gives a Text that is present.
func Substitute(text model.Text, value func(shell.Parameter) model.Text) model.Text {
	var parts []model.Text
	start, added := 0, 0
	for at := 0; ; {
		i := strings.IndexByte(text.String()[at:], '$')
		if i < 0 {
			return model.Concat(append(parts, text.From(start))...)
		}
		at += i
		parameter, valid := shell.ParseParameter(text.Slice(at, min(at+maxParameter, text.Len())))
		var replacement model.Text
		if valid {
			replacement = value(parameter)
		}
		if !replacement.Present() {
			at++
			continue
		}
		if added += replacement.Len(); added > MaxSubstitution {
			replacement = model.Unresolved(parameter.Written.Pos(), "its variables expand beyond the limit")
		}
		parts = append(parts, text.Slice(start, at), replacement.Through(parameter.Written.Pos()))
		at += parameter.Written.Len()
		start = at
	}
}

// maxParameter bounds the search for the brace that closes a ${.
const maxParameter = 512

// Unset is the value of a variable that the repository does not give.
func Unset(parameter shell.Parameter) model.Text {
	return model.Unresolved(parameter.Written.Pos(), "the repository does not set "+parameter.Name)
}
