package render

import (
	"encoding/json"
	"fmt"
	"reflect"
	"text/template"

	"poolcheck/internal/model"
)

// traced is a string, number or boolean with the text that stated it. Templates are dynamically typed:
// a value is a traced, a *folded, an *encoded, a map[string]any, an []any, nil, or whatever a function returned.
type traced struct {
	plain any
	text  model.Text
	key   model.Text // the key that it stands under in a file, if it does
}

func fromText(text model.Text) traced { return traced{plain: text.String(), text: text} }

func (t traced) String() string {
	if s, ok := t.plain.(string); ok {
		return s
	}
	return fmt.Sprint(t.plain)
}

func (t traced) MarshalJSON() ([]byte, error) { return json.Marshal(t.plain) }

// String returns a text as templates see it.
func String(text model.Text) any { return fromText(text) }

// plain returns a value as Go's and sprig's functions take it. What is inside a map or list stays as it is.
func plain(value any) any {
	switch value := value.(type) {
	case traced:
		return value.plain
	case *folded:
		return value.unfold()
	case *encoded:
		return value.spell().plain
	}
	return value
}

// keyOf returns a map's key, traced to the file that holds the entry where we know it.
func keyOf(key string, value any) any {
	if t, ok := value.(traced); ok && t.key.Present() && t.key.String() == key {
		return fromText(t.key)
	}
	return key
}

func truthy(value any) bool {
	if f, ok := value.(*folded); ok && f.unfolded == nil {
		return len(f.node.Entries)+len(f.node.Items) > 0
	}
	truth, _ := template.IsTrue(plain(value))
	return truth
}

func number(value any) (float64, bool) {
	switch v := reflect.ValueOf(plain(value)); {
	case v.CanInt():
		return float64(v.Int()), true
	case v.CanUint():
		return float64(v.Uint()), true
	case v.CanFloat():
		return v.Float(), true
	}
	return 0, false
}

// What counts against MaxBytes besides text.
const (
	elementSize = 32  // for one element of a list or map
	tracedSize  = 128 // for a value or a piece of output that knows its origin
)

// expand readies a value for something that walks all of it: it unfolds every part, and charges for it,
// since a value may hold itself, or one part many times.
func (s *state) expand(value any, depth int) any {
	s.checkDepth(depth)
	s.allocate(elementSize)
	if f, ok := value.(*folded); ok {
		value = f.unfold()
	}
	switch value := plain(value).(type) {
	case string:
		s.allocate(len(value))
	case []string:
		for _, v := range value {
			s.allocate(elementSize + len(v))
		}
	case []int:
		s.allocate(len(value) * elementSize)
	case Files:
		s.allocate(len(value) * elementSize)
	case map[string]any:
		for key, v := range value {
			s.allocate(len(key))
			value[key] = s.expand(v, depth+1)
		}
	case []any:
		for i, v := range value {
			value[i] = s.expand(v, depth+1)
		}
	case [][]any:
		for _, v := range value {
			s.expand(v, depth+1)
		}
	}
	return value
}

// copy returns a deep copy of value with each scalar passed through leaf. What is still folded is shared.
func (s *state) copy(value any, leaf func(any) any, depth int) any {
	s.checkDepth(depth)
	s.allocate(elementSize)
	switch value := value.(type) {
	case *folded:
		if value.unfolded == nil {
			return new(*value)
		}
		return s.copy(value.unfolded, leaf, depth)
	case map[string]any:
		entries := make(map[string]any, len(value))
		for key, v := range value {
			entries[key] = s.copy(v, leaf, depth+1)
		}
		return entries
	case []any:
		items := make([]any, len(value))
		for i, v := range value {
			items[i] = s.copy(v, leaf, depth+1)
		}
		return items
	}
	return leaf(value)
}

func unchanged(leaf any) any { return leaf }
