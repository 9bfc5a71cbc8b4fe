package sql

import (
	"strings"

	"poolcheck/internal/model"
)

// maxTokens is how much of a statement is kept. Those that we read are far shorter; the rows of a dump are not.
const maxTokens = 128

type token struct {
	text   model.Text // without its quotes
	quoted bool
}

func (t token) is(word string) bool { return !t.quoted && strings.EqualFold(t.text.String(), word) }

type scanner struct {
	text  model.Text
	s     string
	at    int
	mysql bool
	doTag string // the quote of the DO block that we are in
}

// statement returns the first tokens of the next statement, reusing the buffer.
func (sc *scanner) statement(tokens []token) []token {
	for tokens = tokens[:0]; sc.skipBlank(); {
		t := sc.token(len(tokens) > 0 && tokens[0].is("do"))
		if t.is(";") || sc.doTag != "" && (t.is(sc.doTag) || t.is("begin") || t.is("then") || t.is("else")) {
			break
		}
		if len(tokens) < maxTokens {
			tokens = append(tokens, t)
		}
	}
	if n := len(tokens); n > 0 && tokens[0].is("copy") && tokens[n-1].is("stdin") {
		sc.skipPast("\n\\.")
	}
	return tokens
}

func (sc *scanner) skipBlank() bool {
	for sc.at < len(sc.s) {
		switch rest := sc.s[sc.at:]; {
		case rest[0] <= ' ':
			sc.at++
		case strings.HasPrefix(rest, "--") || rest[0] == '#' && sc.mysql:
			sc.skipPast("\n")
		case strings.HasPrefix(rest, "/*"):
			sc.skipPast("*/")
		default:
			return true
		}
	}
	return false
}

func (sc *scanner) skipPast(end string) {
	_, rest, _ := strings.Cut(sc.s[sc.at:], end)
	sc.at = len(sc.s) - len(rest)
}

func (sc *scanner) token(afterDo bool) token {
	start := sc.at
	switch c := sc.s[start]; {
	case c == '\'' || c == '"' || c == '`':
		return sc.quoted(c)
	case c == '\\': // a psql command, which ends the statement and takes the rest of its line
		sc.skipPast("\n")
		return token{text: model.Literal(";")}
	case c == '$' && !sc.mysql:
		return sc.dollarQuoted(afterDo)
	case isWordByte(c) || c == '-':
		sc.at++
		sc.skipWord()
	default:
		sc.at++
	}
	return token{text: sc.text.Slice(start, sc.at)}
}

func (sc *scanner) skipWord() {
	for sc.at < len(sc.s) && isWordByte(sc.s[sc.at]) {
		sc.at++
	}
}

func isWordByte(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '_' || c == '.' || c >= 0x80
}

func (sc *scanner) quoted(quote byte) token {
	escapes := sc.mysql || sc.at > 0 && sc.s[sc.at-1]|0x20 == 'e'
	start := sc.at + 1
	for i := start; i < len(sc.s); i++ {
		switch c := sc.s[i]; {
		case c == '\\' && escapes, c == quote && i+1 < len(sc.s) && sc.s[i+1] == quote:
			i++
		case c == quote:
			sc.at = i + 1
			return token{sc.text.Slice(start, i), true}
		}
	}
	sc.at = len(sc.s)
	return token{sc.text.From(start), true}
}

// dollarQuoted passes over the body of a function, but enters that of a DO block, which runs at once.
func (sc *scanner) dollarQuoted(afterDo bool) token {
	start := sc.at
	sc.at++
	sc.skipWord()
	if !strings.HasPrefix(sc.s[sc.at:], "$") {
		return token{text: sc.text.Slice(start, sc.at)}
	}
	sc.at++
	tag := sc.text.Slice(start, sc.at)
	switch {
	case tag.String() == sc.doTag:
		sc.doTag = ""
	case afterDo:
		sc.doTag = tag.String()
	default:
		sc.skipPast(tag.String())
	}
	return token{text: tag}
}
