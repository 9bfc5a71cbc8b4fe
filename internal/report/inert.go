package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
)

// Inert makes text from a repository safe to print on one line: it can neither steer a terminal
// nor form a command of a CI runner.
func Inert(s string) string {
	if strings.ContainsFunc(s, steers) {
		var escaped strings.Builder
		for _, r := range s {
			if steers(r) {
				fmt.Fprintf(&escaped, `\u%04x`, r)
			} else {
				escaped.WriteRune(r)
			}
		}
		s = escaped.String()
	}
	s = strings.ReplaceAll(strings.ToValidUTF8(s, "\uFFFD"), "##[", "## [")
	s = strings.ReplaceAll(s, "##vso[", "## vso[")
	if strings.HasPrefix(strings.TrimSpace(s), "::") {
		s = strings.Replace(s, "::", `\::`, 1)
	}
	return s
}

func steers(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// writeJSON writes an indented document in which no runner finds a command.
func writeJSON[T any](w io.Writer, document T) error {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		return err
	}
	encoded := buffer.Bytes()
	if bytes.Contains(encoded, []byte("##")) {
		encoded = bytes.ReplaceAll(encoded, []byte("##"), []byte(`\u0023\u0023`))
		encoded = bytes.ReplaceAll(encoded, []byte(`\u0023#`), []byte(`\u0023\u0023`))
	}
	_, err := w.Write(encoded)
	return err
}

// list returns items as a slice that JSON writes as [] and never as null.
func list[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
