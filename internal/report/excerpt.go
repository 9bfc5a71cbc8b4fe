package report

import (
	"regexp"
	"strings"
	"sync"

	"poolcheck/internal/model"
	"poolcheck/internal/source"
)

// An excerpt is the part of a line that is safe to show: a key and its value. The rest of the line
// may hold a password, as in a one-line map, a JDBC URL or a comment.
type excerpt struct{ lead, value, tail string }

const (
	maxExcerptValue = 100
	maxExcerptLead  = 120

	indent    = `^[ \t]*(?:- +)?["'<]?`
	bareKey   = `[\pL\d_.\-\[\]]+`
	assigns   = `["']?[ \t]*[:=][ \t]*["']?`
	defaulted = `(?:\$\{[\w.\-]+:-?)*`
)

type excerptPatterns struct{ wholeLead, codeLead, closers, lastKey, firstKey, secretKey, plainValue *regexp.Regexp }

var patterns = sync.OnceValue(func() excerptPatterns {
	return excerptPatterns{
		wholeLead:  regexp.MustCompile(indent + `(?:(?:timeout +|ENV +)?` + bareKey + `(?:` + assigns + `|[ \t]+["']?|>)` + defaulted + `)?$`),
		codeLead:   regexp.MustCompile(`^[\pL\w\s.@<>()=,]*$`), // no literal, no comment
		closers:    regexp.MustCompile(`^["'}]*(?:[ \t]*[:=] ?)?`),
		lastKey:    regexp.MustCompile(bareKey + assigns + defaulted + `$`),
		firstKey:   regexp.MustCompile(`(` + indent + bareKey + `["']?[ \t]*)(?::(?:\s|$)|=[^=\s]|= )`),
		secretKey:  regexp.MustCompile(`(?i)pass|pwd|secret|token|credential|key\W*$`),
		plainValue: regexp.MustCompile(`^@?[^=@/&;,]*$`),
	}
})

// excerptAt returns what may be shown of a position. It is empty where nothing may.
func excerptAt(tree *source.Tree, at model.Pos) excerpt {
	text, err := tree.Read(at.File)
	if err != nil || !at.Valid() {
		return excerpt{}
	}
	number := 0
	for line := range strings.Lines(text.String()) {
		if number++; number == at.Line {
			return cut(strings.TrimRight(line, "\r\n"), at)
		}
	}
	return excerpt{}
}

func cut(line string, at model.Pos) excerpt {
	p := patterns()
	if runes, start := []rune(line), at.Column-1; at.Width > 0 && at.Width <= maxExcerptValue && start >= 0 && start+at.Width <= len(runes) {
		lead, value := string(runes[max(start-maxExcerptLead, 0):start]), string(runes[start:start+at.Width])
		whole := p.wholeLead.MatchString(lead) || source.IsCode(at.File) && p.codeLead.MatchString(lead)
		if start > maxExcerptLead || !whole {
			lead = "… " + p.lastKey.FindString(lead)
		}
		if p.plainValue.MatchString(value) && !p.secretKey.MatchString(lead) {
			return excerpt{strings.ReplaceAll(lead, "\t", "    "), value, closing(string(runes[start+at.Width:]))}
		}
	}
	if match := p.firstKey.FindStringSubmatch(line); match != nil && len(match[1]) <= maxExcerptLead {
		key := strings.TrimLeft(match[1], " \t")
		return excerpt{strings.ReplaceAll(strings.TrimSuffix(match[1], key), "\t", "    "), strings.TrimSpace(key), closing(line[len(match[1]):])}
	}
	return excerpt{}
}

// closing returns the punctuation that ends a value or a key, with an ellipsis for a value that is left out.
func closing(rest string) string {
	tail := patterns().closers.FindString(rest)
	if strings.ContainsAny(tail, ":=") && strings.TrimSpace(rest[len(tail):]) != "" {
		tail += "…"
	}
	return strings.TrimRight(tail, " ")
}
