package jvm

import (
	"bytes"
	"encoding/binary"
	"sync"
)

// The scan looks at gramSize bytes in every stride, so it meets each word at one of its first stride offsets.
const (
	gramSize = 4
	stride   = 4
	gramBits = 14
)

type wordAt struct {
	word    string
	offset  int
	subject Subject
}

type wordTable struct {
	slots       [1 << gramBits]uint8 // indexes of candidates; 0 has none
	candidates  [256][]wordAt
	last        uint8         // the index that was given out last
	annotations [256][]wordAt // by the letter after the @
}

func hashGram(gram uint32) uint32 { return gram * 0x9E3779B1 >> (32 - gramBits) }

var wordsTable = sync.OnceValue(func() *wordTable {
	t := &wordTable{}
	for _, row := range subjectWords {
		for _, word := range row.words {
			t.add(word, row.subject)
		}
	}
	return t
})

func (t *wordTable) add(word string, subject Subject) {
	if word[0] == '@' {
		t.annotations[word[1]] = append(t.annotations[word[1]], wordAt{word, 0, subject})
		return
	}
	for offset := range stride {
		slot := &t.slots[hashGram(binary.LittleEndian.Uint32([]byte(word[offset:offset+gramSize])))]
		if *slot == 0 {
			t.last = t.last%255 + 1 // beyond so many, grams share their candidates
			*slot = t.last
		}
		t.candidates[*slot] = append(t.candidates[*slot], wordAt{word, offset, subject})
	}
}

// SubjectsOf reads a file once, at several gigabytes a second.
func SubjectsOf(contents []byte) Subject {
	t := wordsTable()
	var found Subject
	for i := t.nextGram(contents, 0); i+gramSize <= len(contents); i = t.nextGram(contents, i+stride) {
		found |= matching(t.candidates[t.slotAt(contents[i:])], contents, i)
	}
	for rest := contents; ; rest = rest[1:] {
		at := bytes.IndexByte(rest, '@')
		if at < 0 || at+1 == len(rest) {
			return found
		}
		rest = rest[at:]
		found |= matching(t.annotations[rest[1]], rest, 0)
	}
}

func (t *wordTable) slotAt(b []byte) uint8 { return t.slots[hashGram(binary.LittleEndian.Uint32(b))] }

// nextGram skips to the next gram that some word holds, four at a time while it can.
func (t *wordTable) nextGram(contents []byte, i int) int {
	for ; i+4*stride <= len(contents); i += 4 * stride {
		b := (*[4 * stride]byte)(contents[i:])
		if t.slotAt(b[:])|t.slotAt(b[stride:])|t.slotAt(b[2*stride:])|t.slotAt(b[3*stride:]) != 0 {
			break
		}
	}
	for i+gramSize <= len(contents) && t.slotAt(contents[i:]) == 0 {
		i += stride
	}
	return i
}

func matching(candidates []wordAt, contents []byte, at int) Subject {
	var found Subject
	for _, c := range candidates {
		start, end := at-c.offset, at-c.offset+len(c.word)
		if start < 0 || end > len(contents) || contents[start] != c.word[0] || contents[end-1] != c.word[len(c.word)-1] {
			continue // cheaper than a comparison, and it sets most aside
		}
		if string(contents[start:end]) == c.word && !bytes.HasPrefix(contents[end:], []byte("Advice")) { // a @ControllerAdvice is no controller
			found |= c.subject
		}
	}
	return found
}
