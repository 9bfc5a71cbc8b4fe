package model

import (
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Text is a string that remembers where each of its parts was written. A whole file is a Text, and
// so is any slice or concatenation of Texts, so a parser keeps true positions even for a file that
// is embedded in YAML or built from placeholders. Slicing is free; Origin does the work.
// The zero Text is absent.
type Text struct {
	s      string
	from   *provenance
	offset int // of s in from
}

// provenance is one of: the contents of a file, a concatenation, or a string with a fixed origin.
type provenance struct {
	size int

	file     string
	contents string
	index    sync.Once
	marks    []mark

	pieces []Text
	starts []int // of each piece
	via    Pos

	fixed   *Origin
	derived Text // stands for this text, which spelt it differently
}

// Hole stands in a Text for a part that the repository does not give, such as a secret.
const Hole = "\uFFFC"

// FileText returns the decoded contents of a file.
func FileText(file, contents string) Text {
	return Text{s: contents, from: &provenance{size: len(contents), file: file, contents: contents}}
}

// TextAt returns a string with the given origin, for values that no file spells out as they are.
func TextAt(s string, origin Origin) Text {
	return Text{s: s, from: &provenance{size: len(s), fixed: &origin}}
}

// Literal returns a string of our own, such as a separator, that was written nowhere.
func Literal(s string) Text { return TextAt(s, Origin{Kind: Default}) }

// Unresolved returns a Hole. why completes "… is unknown: ", as in "DB_HOST comes from a Secret".
func Unresolved(at Pos, why string) Text { return TextAt(Hole, Origin{Pos: at, Note: why}) }

// Concat joins texts; each part keeps its origin.
func Concat(texts ...Text) Text {
	if len(texts) == 1 {
		return texts[0]
	}
	var joined strings.Builder
	from := &provenance{}
	for _, t := range texts {
		if t.s != "" {
			from.pieces, from.starts = append(from.pieces, t), append(from.starts, joined.Len())
			joined.WriteString(t.s)
		}
	}
	switch {
	case len(from.pieces) == 1:
		return from.pieces[0]
	case len(from.pieces) == 0 && len(texts) > 0:
		return texts[0]
	}
	from.size = joined.Len()
	return Text{s: joined.String(), from: from}
}

func (t Text) String() string { return t.s }

// Len is the length in bytes.
func (t Text) Len() int { return len(t.s) }

// Present reports whether t was given at all, be it as an empty string.
func (t Text) Present() bool { return t.from != nil }

// Known reports whether t is present and has no Hole.
func (t Text) Known() bool { return t.from != nil && !strings.Contains(t.s, Hole) }

// Slice returns the bytes from start up to end.
func (t Text) Slice(start, end int) Text {
	return Text{s: t.s[start:end], from: t.from, offset: t.offset + start}
}

// From returns the bytes from start on.
func (t Text) From(start int) Text { return t.Slice(start, len(t.s)) }

// TrimSpace is strings.TrimSpace.
func (t Text) TrimSpace() Text {
	t = t.From(len(t.s) - len(strings.TrimLeftFunc(t.s, unicode.IsSpace)))
	return t.Slice(0, len(strings.TrimRightFunc(t.s, unicode.IsSpace)))
}

// Cut is strings.Cut. Without sep, after is absent.
func (t Text) Cut(sep string) (before, after Text, found bool) {
	if i := strings.Index(t.s, sep); i >= 0 {
		return t.Slice(0, i), t.From(i + len(sep)), true
	}
	return t, Text{}, false
}

// Split is strings.Split for a separator that is not empty.
func (t Text) Split(sep string) []Text {
	var parts []Text
	for more := true; more; {
		var part Text
		part, t, more = t.Cut(sep)
		parts = append(parts, part)
	}
	return parts
}

// Fields is strings.Fields.
func (t Text) Fields() []Text {
	var fields []Text
	for t = t.TrimSpace(); t.s != ""; t = t.TrimSpace() {
		end := strings.IndexFunc(t.s, unicode.IsSpace)
		if end < 0 {
			end = len(t.s)
		}
		fields, t = append(fields, t.Slice(0, end)), t.From(end)
	}
	return fields
}

// As returns s with t's origin, for a value that t spells differently, as with escapes.
func (t Text) As(s string) Text {
	if s == t.s {
		return t
	}
	return Text{s: s, from: &provenance{size: len(s), derived: t}}
}

// Through returns t as the value of the placeholder written at use.
func (t Text) Through(use Pos) Text {
	return Text{s: t.s, from: &provenance{size: len(t.s), pieces: []Text{t}, starts: []int{0}, via: use}}
}

// Pos is where t was written.
func (t Text) Pos() Pos { return t.Origin().Pos }

// Origin says where t was written. A Text with a Hole has the Hole's origin. One that is made of
// several parts has that of the first, with no width, since no one span spells it out.
func (t Text) Origin() Origin {
	if i := strings.Index(t.s, Hole); i >= 0 {
		origin := t.Slice(i, i+len(Hole)).locate()
		origin.Kind = Unknown
		return origin
	}
	return t.locate()
}

func (t Text) locate() Origin {
	var origin Origin
	from := t.from
	switch {
	case from == nil:
		return origin
	case from.file != "":
		return Origin{Kind: Stated, Pos: from.position(t.offset, t.s)}
	case from.pieces != nil:
		return t.locateInPieces()
	case from.fixed != nil:
		origin = *from.fixed
	default:
		origin = from.derived.locate()
	}
	if len(t.s) < from.size {
		origin.Pos.Width = 0
	}
	return origin
}

func (t Text) locateInPieces() Origin {
	from := t.from
	i := sort.SearchInts(from.starts, t.offset+1) - 1
	piece, start := from.pieces[i], t.offset-from.starts[i]
	origin := piece.Slice(start, min(piece.Len(), start+t.Len())).locate()
	if start+t.Len() > piece.Len() {
		origin.Pos.Width = 0
	}
	if from.via.Valid() {
		origin.Via = slices.Concat([]Pos{from.via}, origin.Via)
	}
	return origin
}

// mark is a byte offset whose line and column are known.
type mark struct{ offset, line, column int }

// markSpacing bounds the characters that are counted for one position, so that a file on one line stays linear.
const markSpacing = 1024

func (p *provenance) position(offset int, s string) Pos {
	p.index.Do(p.placeMarks)
	from := p.marks[sort.Search(len(p.marks), func(i int) bool { return p.marks[i].offset > offset })-1]
	pos := Pos{File: p.file, Line: from.line, Column: from.column + utf8.RuneCountInString(p.contents[from.offset:offset])}
	if !strings.Contains(s, "\n") {
		pos.Width = utf8.RuneCountInString(s)
	}
	return pos
}

func (p *provenance) placeMarks() {
	next := mark{line: 1, column: 1}
	p.marks = append(make([]mark, 0, strings.Count(p.contents, "\n")+1), next)
	for {
		rest := p.contents[next.offset:]
		end := min(len(rest), markSpacing)
		for end < len(rest) && !utf8.RuneStart(rest[end]) {
			end++
		}
		if i := strings.IndexByte(rest[:end], '\n'); i >= 0 {
			next = mark{next.offset + i + 1, next.line + 1, 1}
		} else if end < len(rest) {
			next = mark{next.offset + end, next.line, next.column + utf8.RuneCountInString(rest[:end])}
		} else {
			return
		}
		p.marks = append(p.marks, next)
	}
}

// Variable is a named text: an environment variable, a parameter or a property.
type Variable struct {
	Name  Text
	Value Text
}

// Variables lists definitions, weakest first.
type Variables []Variable

// Get returns the strongest value of name, or an absent Text.
func (vs Variables) Get(name string) Text {
	for i := len(vs) - 1; i >= 0; i-- {
		if vs[i].Name.s == name {
			return vs[i].Value
		}
	}
	return Text{}
}
