package daemon

import (
	"regexp"
	"strings"
	"sync"

	"poolcheck/internal/model"
)

// The tags of Jinja, Go templates and ERB, each within a line.
var templateTag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{\{[^\n{]*?\}\}|\{%[^\n{]*?%\}|<%[^\n<]*?%>`)
})

// placeholder finds ${name} and {name}, which a script may replace before the server starts.
var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{|[^%]\{[A-Za-z_][\w.-]*\}`) })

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
