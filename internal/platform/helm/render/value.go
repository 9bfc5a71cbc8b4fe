package render

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"text/template"

	"poolcheck/internal/model"
	"poolcheck/parsers/yamldoc"
)

// traced is a string, number or boolean with the text that stated it. Templates are dynamically typed:
// a value is a traced, a map[string]any, an []any, nil, or whatever a function returned.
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

// Data returns a YAML value as templates see it. As in Helm, YAML 1.1 decides types and every number is a float.
func Data(n *yamldoc.Node) any {
	return data(n, model.Text{}, func(text model.Text) model.Text { return text })
}

// String returns a text as templates see it.
func String(text model.Text) any { return fromText(text) }

func data(n *yamldoc.Node, key model.Text, place func(model.Text) model.Text) any {
	switch {
	case n == nil || n.Kind == yamldoc.Null:
		return nil
	case n.Kind == yamldoc.Map:
		entries := make(map[string]any, len(n.Entries))
		for _, entry := range n.Entries {
			entries[entry.Key.String()] = data(entry.Value, place(entry.Key), place)
		}
		return entries
	case n.Kind == yamldoc.List:
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = data(item, model.Text{}, place)
		}
		return items
	case n.Quoted:
		return traced{n.Value.String(), place(n.Value), key}
	}
	return traced{resolve(n.Value.String()), place(n.Value), key}
}

// resolve gives an unquoted scalar its type.
func resolve(s string) any {
	switch s {
	case "true", "True", "TRUE", "yes", "Yes", "YES", "y", "Y", "on", "On", "ON":
		return true
	case "false", "False", "FALSE", "no", "No", "NO", "n", "N", "off", "Off", "OFF":
		return false
	}
	if s == "" || strings.IndexByte("+-.0123456789", s[0]) < 0 {
		return s
	}
	digits := strings.ReplaceAll(s, "_", "")
	if n, err := strconv.ParseInt(digits, 0, 64); err == nil {
		return float64(n)
	}
	if f, err := strconv.ParseFloat(digits, 64); err == nil && !strings.ContainsAny(s, "iIxX") {
		return f
	}
	return s
}

// Enabled reports whether a YAML value is a boolean, and which.
func Enabled(n *yamldoc.Node) (enabled, isBoolean bool) {
	if n != nil && n.Kind == yamldoc.Scalar {
		enabled, isBoolean = plain(Data(n)).(bool)
	}
	return enabled, isBoolean
}

func plain(value any) any {
	if t, ok := value.(traced); ok {
		return t.plain
	}
	return value
}

// copied returns a deep copy of value with each scalar passed through leaf.
func copied(value any, leaf func(any) any) any {
	switch value := value.(type) {
	case map[string]any:
		entries := make(map[string]any, len(value))
		for key, v := range value {
			entries[key] = copied(v, leaf)
		}
		return entries
	case []any:
		items := make([]any, len(value))
		for i, v := range value {
			items[i] = copied(v, leaf)
		}
		return items
	}
	return leaf(value)
}

// keyOf returns a map's key, traced to the file that holds the entry where we know it.
func keyOf(key string, value any) any {
	if t, ok := value.(traced); ok && t.key.Present() && t.key.String() == key {
		return fromText(t.key)
	}
	return key
}

func truthy(value any) bool {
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

// elementSize is what one element of a list or map counts for against MaxBytes.
const elementSize = 32

// weigh charges for a value before something walks all of it, since it may hold itself, or one part many times.
func (s *state) weigh(value any, depth int) {
	s.checkDepth(depth)
	s.allocate(elementSize)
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
			s.weigh(v, depth+1)
		}
	case []any:
		for _, v := range value {
			s.weigh(v, depth+1)
		}
	case [][]any:
		for _, v := range value {
			s.weigh(v, depth+1)
		}
	}
}
