package yamldoc

import (
	"gopkg.in/yaml.v3"

	"poolcheck/internal/model"
)

// entries resolves "<<": a map's own keys win, then those of the maps that it merges, first to last.
// Each key stands where it first appears, as in SnakeYAML.
func (c *converter) entries(raw *yaml.Node, depth int) []Entry {
	set := entrySet{entries: make([]Entry, 0, len(raw.Content)/2)}
	inlined := raw == c.inlined // it may repeat a key, of which the first counts
	var merged map[int]bool     // the entries that no own key has replaced yet
	for i := 0; i+1 < len(raw.Content) && c.fault == nil; i += 2 {
		key := c.key(raw.Content[i], depth)
		if raw.Content[i].Tag == "!!merge" {
			c.inlined = raw.Content[i+1]
		}
		value := c.convert(raw.Content[i+1], depth+1)
		if raw.Content[i].Tag == "!!merge" {
			merged = set.merge(value, merged)
		} else if at := set.find(key.String()); at < 0 {
			set.add(Entry{key, value})
		} else if !inlined || merged[at] {
			set.entries[at] = Entry{key, value}
			if !merged[at] && !c.repeated.Present() {
				c.repeated = key
			}
			delete(merged, at)
		}
	}
	return set.entries
}

// merge adds the missing keys of a map, or of a list of maps, and marks their places.
func (s *entrySet) merge(value *Node, merged map[int]bool) map[int]bool {
	if merged == nil {
		merged = map[int]bool{}
	}
	for _, other := range append([]*Node{value}, value.Items...) {
		for _, entry := range other.Entries {
			if s.find(entry.Key.String()) < 0 {
				merged[len(s.entries)] = true
				s.add(entry)
			}
		}
	}
	return merged
}

func (c *converter) key(raw *yaml.Node, depth int) model.Text {
	if raw.Kind == yaml.ScalarNode && raw.Anchor == "" {
		return c.scalar(raw)
	}
	return c.convert(raw, depth+1).Value
}

// entrySet finds keys by scanning while a map is small, which most are.
type entrySet struct {
	entries []Entry
	index   map[string]int
}

const scannedKeys = 16

func (s *entrySet) find(key string) int {
	for i, entry := range s.entries[:min(len(s.entries), scannedKeys)] {
		if entry.Key.String() == key {
			return i
		}
	}
	if i, found := s.index[key]; found {
		return i
	}
	return -1
}

func (s *entrySet) add(entry Entry) {
	if len(s.entries) == scannedKeys {
		s.index = map[string]int{}
	}
	if s.index != nil {
		s.index[entry.Key.String()] = len(s.entries)
	}
	s.entries = append(s.entries, entry)
}
