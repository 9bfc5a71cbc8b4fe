package jvmsource

import (
	"strings"

	"poolcheck/internal/model"
)

func (p *parser) stringLiteral() *Node {
	verbatim := strings.HasSuffix(p.text.String()[:p.token(0).start], "$$")
	text := p.take()
	quote := len(quoteOf(text.String()))
	text = text.Slice(quote, text.Len()-quote)
	escapes := quote == 1 || !p.file.Kotlin
	if !p.file.Kotlin || verbatim || !strings.Contains(text.String(), "$") {
		return p.literal(text, escapes)
	}
	return p.template(text, escapes)
}

func (p *parser) literal(text model.Text, escapes bool) *Node {
	s := text.String()
	if !escapes || !strings.Contains(s, `\`) {
		return p.keep(Node{Kind: String, Text: text})
	}
	var plain strings.Builder
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '\\' && i+1 < len(s) {
			i++
			if c = s[i]; strings.IndexByte("ntr", c) >= 0 {
				c = "\n\t\r"[strings.IndexByte("ntr", c)]
			}
		}
		plain.WriteByte(c)
	}
	return p.keep(Node{Kind: String, Text: text.As(plain.String())})
}

// template splits a Kotlin string at its $name and ${expression} parts.
func (p *parser) template(text model.Text, escapes bool) *Node {
	template := p.keep(Node{Kind: Template, Text: text})
	l := &lexer{reading: p.reading, text: text, s: text.String()}
	start := 0
	for i := 0; i+1 < len(l.s) && p.err == nil; i++ {
		var end int
		switch next := l.s[i+1]; {
		case l.s[i] == '\\' && escapes:
			i++
			continue
		case l.s[i] == '$' && next == '{':
			end = l.endOfBraces(i + 1)
		case l.s[i] == '$' && next != '$' && isLetter(next) && l.endOfWord(i+1) > i+1:
			end = l.endOfWord(i + 1)
			if dollar := strings.IndexByte(l.s[i+1:end], '$'); dollar >= 0 {
				end = i + 1 + dollar
			}
		default:
			continue
		}
		part := p.open(text.Slice(i+1, end))
		if part.at("{") {
			part = p.open(part.inside())
		}
		p.add(template, p.literal(text.Slice(start, i), escapes), part.expression())
		start, i = end, end-1
	}
	if start == 0 {
		return p.literal(text, escapes)
	}
	return p.add(template, p.literal(text.From(start), escapes))
}
