package jvm

import (
	"bytes"
	"encoding/binary"
	"strings"
	"sync"
	"unicode"
)

// The scan looks at gramSize bytes in every stride. So it meets each word at one of the first stride offsets of a
// window inside it.
const (
	gramSize = 4
	stride   = 4
	window   = gramSize + stride - 1
	gramBits = 16
)

type wordAt struct {
	word    string
	offset  int
	subject Subject
}

type wordTable struct {
	slots       [1 << gramBits]uint16 // indexes of candidates; 0 has none
	candidates  [][]wordAt
	annotations [256][]wordAt // by the letter after the @

	// No window fits in these. The letters of a call are common, so it is found by its bracket.
	calls [256][]wordAt // by the byte before the bracket
	short []wordAt
}

func hashGram(gram uint32) uint32 { return gram * 0x9E3779B1 >> (32 - gramBits) }

var wordsTable = sync.OnceValue(func() *wordTable {
	t := &wordTable{candidates: make([][]wordAt, 1, 2048)}
	subjects := make(map[string]Subject, 1024)
	for subject, words := range subjectWords() {
		for _, word := range words {
			subjects[word] |= subject
		}
	}
	for word, subject := range subjects {
		t.add(word, subject)
	}
	return t
})

// PrepareScan builds the table that the first scan would otherwise wait for.
func PrepareScan() { wordsTable() }

func (t *wordTable) add(word string, subject Subject) {
	if word[0] == '@' {
		t.annotations[word[1]] = append(t.annotations[word[1]], wordAt{word, 0, subject})
		return
	}
	if bracket := len(word) - 1; len(word) < window && word[bracket] == '(' {
		t.calls[word[bracket-1]] = append(t.calls[word[bracket-1]], wordAt{word, bracket, subject})
		return
	}
	if len(word) < window {
		t.short = append(t.short, wordAt{word, 0, subject})
		return
	}
	// The letters around a name's last capital are its rarest.
	start := max(0, min(strings.LastIndexFunc(word, unicode.IsUpper)-stride+1, len(word)-window))
	if !strings.ContainsFunc(word, unicode.IsUpper) {
		start = len(word) - window
	}
	for offset := start; offset < start+stride; offset++ {
		slot := &t.slots[hashGram(binary.LittleEndian.Uint32([]byte(word[offset:offset+gramSize])))]
		if *slot == 0 {
			*slot = uint16(len(t.candidates))
			t.candidates = append(t.candidates, nil)
		}
		t.candidates[*slot] = append(t.candidates[*slot], wordAt{word, offset, subject})
	}
}

// SubjectsOf reads a file once, at gigabytes a second.
func SubjectsOf(contents []byte) Subject {
	t := wordsTable()
	found := AboutAnything | t.annotationsIn(contents) | t.callsIn(contents)
	for i := t.nextGram(contents, 0); i+gramSize <= len(contents); i = t.nextGram(contents, i+stride) {
		found |= matching(t.candidates[t.slotAt(contents[i:])], contents, i)
	}
	for _, short := range t.short {
		if found&short.subject != short.subject && bytes.Contains(contents, []byte(short.word)) {
			found |= short.subject
		}
	}
	return found
}

func (t *wordTable) annotationsIn(rest []byte) Subject {
	var found Subject
	for {
		at := bytes.IndexByte(rest, '@')
		if at < 0 || at+1 == len(rest) {
			return found
		}
		rest = rest[at:]
		end := 1
		for end < len(rest) && rest[end]|0x20-'a' < 26 {
			end++
		}
		for _, candidate := range t.annotations[rest[1]] {
			if string(rest[:end]) == candidate.word {
				found |= candidate.subject
			}
		}
		rest = rest[end:]
	}
}

func (t *wordTable) callsIn(contents []byte) Subject {
	var found Subject
	for at := 1; at < len(contents); at++ {
		ahead := bytes.IndexByte(contents[at:], '(')
		if ahead < 0 {
			break
		}
		at += ahead
		found |= matching(t.calls[contents[at-1]], contents, at)
	}
	return found
}

func (t *wordTable) slotAt(b []byte) uint16 { return t.slots[hashGram(binary.LittleEndian.Uint32(b))] }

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
		if start >= 0 && end <= len(contents) && contents[start] == c.word[0] && string(contents[start:end]) == c.word {
			found |= c.subject
		}
	}
	return found
}
