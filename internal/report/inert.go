package report

import (
	"fmt"
	"strings"
	"unicode"
)

// Inert makes text from a repository safe to print on one line: it can neither steer a terminal
// nor form a command of a CI runner.
func Inert(s string) string {
	s = escape(s, steers)
	s = strings.ReplaceAll(strings.ToValidUTF8(s, "\uFFFD"), "##[", "## [")
	s = strings.ReplaceAll(s, "##vso[", "## vso[")
	if strings.HasPrefix(strings.TrimSpace(s), "::") {
		s = strings.Replace(s, "::", `\::`, 1)
	}
	return s
}

func escape(s string, unsafe func(rune) bool) string {
	if !strings.ContainsFunc(s, unsafe) {
		return s
	}
	var escaped strings.Builder
	for _, r := range s {
		if unsafe(r) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

func steers(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// InertJSON respells a JSON document so that it can pass through a terminal or a CI log. Its meaning stays.
func InertJSON(document string) string {
	document = escape(document, func(r rune) bool { return r != '\n' && steers(r) })
	return strings.ReplaceAll(strings.ReplaceAll(document, "##", `\u0023\u0023`), `\u0023#`, `\u0023\u0023`)
}
