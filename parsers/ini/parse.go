// Package ini parses the INI dialects of MySQL and PgBouncer.
package ini

import (
	"strings"

	"poolcheck/internal/model"
)

// Entry is a setting, or a directive such as "!includedir" with its argument as the value.
type Entry struct {
	Section string // empty above the first header
	Name    model.Text
	Value   model.Text // absent where the line has no "="
}

// MySQL is an option file, in which a value may have quotes and a comment after it.
type MySQL []Entry

// PgBouncer is a pgbouncer.ini, in which a value is the rest of its line.
type PgBouncer []Entry

// ParseMySQL reads a my.cnf.
func ParseMySQL(text model.Text) (MySQL, error) {
	return parse(text, '!', withoutComment, model.Text.Unquote)
}

// ParsePgBouncer reads a pgbouncer.ini.
func ParsePgBouncer(text model.Text) (PgBouncer, error) {
	asWritten := func(t model.Text) model.Text { return t }
	return parse(text, '%', asWritten, asWritten)
}

func parse(text model.Text, directiveMark byte, cleanLine, cleanValue func(model.Text) model.Text) ([]Entry, error) {
	var entries []Entry
	section := ""
	for _, line := range text.Split("\n") {
		line = line.TrimSpace()
		switch s := line.String(); {
		case s == "" || s[0] == '#' || s[0] == ';':
		case s[0] == '[':
			name, _, closed := strings.Cut(s[1:], "]")
			if !closed {
				return nil, model.Faultf(line.Pos(), `this section header has no closing "]"`)
			}
			section = strings.TrimSpace(name)
		case s[0] == directiveMark:
			name := line.Fields()[0]
			entries = append(entries, Entry{section, name, line.From(name.Len()).TrimSpace()})
		default:
			name, value, _ := cleanLine(line).Cut("=")
			entries = append(entries, Entry{section, name.TrimSpace(), cleanValue(value.TrimSpace())})
		}
	}
	return entries, nil
}

func withoutComment(line model.Text) model.Text {
	var quote rune
	for i, c := range line.String() {
		switch {
		case quote == 0 && c == '#':
			return line.Slice(0, i)
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case c == quote:
			quote = 0
		}
	}
	return line
}

// Pairs reads the value of a PgBouncer database or user line: key=value pairs, in single quotes if need be.
func Pairs(value model.Text) model.Variables {
	var pairs model.Variables
	for {
		name, rest, found := value.Cut("=")
		if !found {
			return pairs
		}
		rest = rest.TrimSpace()
		end := wordEnd(rest.String())
		pairs = append(pairs, model.Variable{Name: name.TrimSpace(), Value: rest.Slice(0, end).Unquote()})
		value = rest.From(end)
	}
}

func wordEnd(s string) int {
	quoted := false
	for i, c := range s {
		if c == '\'' {
			quoted = !quoted
		} else if !quoted && (c == ' ' || c == '\t') {
			return i
		}
	}
	return len(s)
}
