package jvmsource

import (
	"encoding/binary"
	"math/bits"
	"strings"

	"poolcheck/internal/model"
)

// Outline tells whether a file is worth parsing. It may name too much, but never too little.
type Outline struct {
	Declares []string // classes, and what Kotlin declares at the top level
	Extends  []string // the names in its classes' headers, but not their type arguments

	words []uint64 // a Bloom filter
}

// Word is a name, prepared for Mentions.
type Word struct {
	slot int
	bits uint64
}

// WordOf prepares a name. The hash has no seed, so that every run reads the same files.
func WordOf(name string) Word {
	hash := uint64(len(name))
	for ; len(name) >= 8; name = name[8:] {
		hash = bits.RotateLeft64(hash, 5)*31 + binary.LittleEndian.Uint64([]byte(name[:8]))
	}
	for i := range len(name) {
		hash = hash*31 + uint64(name[i])
	}
	high, low := bits.Mul64(hash, 0x9E3779B97F4A7C15)
	w := high ^ low
	return Word{int(w >> 32), 1<<(w&63) | 1<<(w>>6&63) | 1<<(w>>12&63) | 1<<(w>>18&63) | 1<<(w>>24&63)}
}

func (o *Outline) slot(w Word) *uint64 { return &o.words[w.slot&(len(o.words)-1)] }

// Mentions reports whether the file's code may hold the name.
func (o *Outline) Mentions(w Word) bool {
	return *o.slot(w)&w.bits == w.bits
}

// Skim outlines a file in one pass, many times faster than parsing it.
func Skim(text model.Text, kotlin bool) Outline {
	s := text.String()
	o := Outline{words: make([]uint64, 32<<bits.Len(uint(len(s)>>11)))}
	l := &lexer{reading: &reading{file: &File{Kotlin: kotlin}}, text: text, s: s}
	var previous string
	var header bool
	var braces, parentheses, angles int
	for i := 0; i < len(s); {
		start := i
		switch c := s[i]; {
		case c == ' ':
			for i++; strings.HasPrefix(s[i:], "    "); { // indentation
				i += 4
			}
		case c == noBreakSpace[0] && strings.HasPrefix(s[i:], noBreakSpace):
			i += len(noBreakSpace)
		case isLetter(c):
			i = l.endOfWord(i)
			word := s[start:i]
			prepared := WordOf(word)
			*o.slot(prepared) |= prepared.bits
			switch {
			case word == "import" && braces == 0:
				i = l.endOfPackage(i)
			case startsClass(previous):
				o.Declares, header, parentheses, angles = append(o.Declares, word), true, 0, 0
			case kotlin && braces == 0 && parentheses == 0 && (previous == "val" || c >= 'a' && strings.HasPrefix(s[i:], "(")):
				o.Declares = append(o.Declares, word)
			case header && parentheses == 0 && angles == 0 && c < 'a':
				o.Extends = append(o.Extends, word)
			}
			previous = word
		case c == '"' || c == '\'':
			i = l.endOfString(i)
		case c == '/':
			i = l.endOfComment(i)
		default:
			switch i, previous = i+1, ""; c {
			case '(':
				parentheses++
			case ')':
				parentheses--
			case '<':
				if parentheses == 0 {
					angles++
				}
			case '>': // also that of an arrow, which only names too much
				angles = max(0, angles-1)
			case '{':
				braces, header = braces+1, header && parentheses > 0
			case '}':
				braces--
			case '.', ':': // X.class declares nothing
				if strings.HasPrefix(s[i:], "class") && l.endOfWord(i) == i+len("class") {
					i += len("class")
				}
			}
		}
	}
	return o
}

func startsClass(word string) bool {
	return word == "class" || word == "interface" || word == "enum" || word == "record" || word == "object"
}

// endOfPackage passes the small letters and dots of an import, which name no class.
func (l *lexer) endOfPackage(i int) int {
	for i < len(l.s) && (l.s[i]-'a' < 26 || l.s[i] == '.' || l.s[i] == ' ') {
		i++
	}
	return i
}
