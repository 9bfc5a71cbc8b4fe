package fix

import (
	"strings"
	"unicode/utf8"

	"poolcheck/internal/model"
	"poolcheck/internal/source"
)

// A page is a file's decoded text, addressed by position or by byte offset.
type page struct {
	model.Text
	lineStarts []int
}

func newPage(text model.Text) *page {
	p := &page{Text: text, lineStarts: []int{0}}
	for line := range strings.Lines(text.String()) {
		p.lineStarts = append(p.lineStarts, p.lineStarts[len(p.lineStarts)-1]+len(line))
	}
	return p
}

// pageOf returns a file of a tree. Its text is absent if the file cannot be read, which check reports.
func pageOf(tree *source.Tree, file string) *page {
	p, _ := source.LocalMemo(tree, file, func() (*page, error) {
		text, err := tree.Read(file)
		return newPage(text), err
	})
	return p
}

func (p *page) span(at model.Pos) (start, end int) {
	start = p.advance(p.lineStarts[max(0, min(at.Line, len(p.lineStarts))-1)], at.Column-1)
	return start, p.advance(start, at.Width)
}

func (p *page) offset(at model.Pos) int {
	start, _ := p.span(at)
	return start
}

func (p *page) advance(offset, characters int) int {
	for range characters {
		_, size := utf8.DecodeRuneInString(p.String()[offset:])
		offset += size
	}
	return offset
}

func (p *page) lineStart(offset int) int {
	return strings.LastIndexAny(p.String()[:offset], "\r\n") + 1
}

func (p *page) lineEnd(offset int) int {
	if length := strings.IndexAny(p.String()[offset:], "\r\n"); length >= 0 {
		return offset + length
	}
	return p.Len()
}

// lineBreak is the one that ends the line at offset or, on the last line, the one before.
func (p *page) lineBreak(offset int) string {
	s := p.String()
	switch end := p.lineEnd(offset); {
	case end == len(s) && strings.HasSuffix(s[:p.lineStart(end)], "\r\n"), strings.HasPrefix(s[end:], "\r\n"):
		return "\r\n"
	case end < len(s):
		return s[end : end+1]
	}
	return "\n"
}

// indent is the white space with which the line at offset starts.
func (p *page) indent(offset int) string {
	line := p.String()[p.lineStart(offset):p.lineEnd(offset)]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// cutComment splits off a remark at the end of a value, which in .properties is part of the value.
func cutComment(written string) (value, comment string) {
	if at := strings.IndexAny(written, "#/"); at > 0 {
		return strings.TrimSpace(written[:at]), written[at:]
	}
	return written, ""
}
