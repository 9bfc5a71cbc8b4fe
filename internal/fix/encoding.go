package fix

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
	"unicode/utf8"
)

// encode makes ordered splices of a file's decoded text in its raw bytes, and keeps all the others.
func encode(raw []byte, text string, splices []splice) []byte {
	c := cursor{raw: raw, text: text, unit: 1}
	switch {
	case bytes.HasPrefix(raw, []byte{0xFF, 0xFE}):
		c.unit, c.order = 2, binary.LittleEndian
	case bytes.HasPrefix(raw, []byte{0xFE, 0xFF}):
		c.unit, c.order = 2, binary.BigEndian
	}
	var result []byte
	copied := 0
	for _, s := range splices {
		result = c.append(append(result, raw[copied:c.seek(s.start)]...), s.text)
		copied = c.seek(s.end)
	}
	return append(result, raw[copied:]...)
}

// A cursor walks text and raw bytes together. It counts only ASCII characters, which match one to
// one whatever became of byte order marks and invalid bytes. Every splice borders on one.
type cursor struct {
	raw           []byte
	text          string
	inRaw, inText int

	unit  int // bytes of one ASCII character
	order interface {
		binary.ByteOrder
		binary.AppendByteOrder
	}
}

// seek returns the raw offset of an offset in the text.
func (c *cursor) seek(offset int) int {
	if offset == len(c.text) {
		return len(c.raw)
	}
	for ; c.inText < offset; c.inText++ {
		if c.text[c.inText] < utf8.RuneSelf {
			c.inRaw = min(c.nextASCII()+c.unit, len(c.raw))
		}
	}
	if c.text[offset] < utf8.RuneSelf {
		c.inRaw = c.nextASCII()
	}
	return c.inRaw
}

func (c *cursor) nextASCII() int {
	for at := c.inRaw; at+c.unit <= len(c.raw); at += c.unit {
		if c.unit == 1 && c.raw[at] < utf8.RuneSelf || c.unit == 2 && c.order.Uint16(c.raw[at:]) < utf8.RuneSelf {
			return at
		}
	}
	return len(c.raw)
}

func (c *cursor) append(raw []byte, text string) []byte {
	if c.unit == 1 {
		return append(raw, text...)
	}
	for _, unit := range utf16.Encode([]rune(text)) {
		raw = c.order.AppendUint16(raw, unit)
	}
	return raw
}
