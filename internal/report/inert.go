package report

import (
	"encoding/json"
	"fmt"
	"io"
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

// writeJSON writes an indented document in which no runner finds a command.
func writeJSON[T any](w io.Writer, document T) error {
	var buffer strings.Builder
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		return err
	}
	_, err := io.WriteString(w, InertJSON(buffer.String()))
	return err
}

// InertJSON respells a JSON document so that it can pass through a terminal or a CI log. Its meaning stays.
func InertJSON(document string) string {
	document = escape(document, func(r rune) bool { return r != '\n' && steers(r) })
	return strings.ReplaceAll(strings.ReplaceAll(document, "##", `\u0023\u0023`), `\u0023#`, `\u0023\u0023`)
}

// list returns items as a slice that JSON writes as [] and never as null.
func list[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
