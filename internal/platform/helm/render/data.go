package render

import (
	"strconv"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/parsers/yamldoc"
)

// folded is a map or list of a YAML document, which becomes Go's map or slice only when a template looks
// into it. Charts copy and pass on large values of which they read little.
type folded struct {
	node     *yamldoc.Node
	within   model.Text // what node was parsed from, if that was a Literal of the same string
	unfolded any        // from then on the value itself, which templates may change
}

// Data returns a YAML value as templates see it. As in Helm, YAML 1.1 decides types and every number is a float.
func Data(n *yamldoc.Node) any { return data(yamldoc.Entry{Value: n}, model.Text{}) }

// Field returns what a map that Data made holds under a key.
func Field(value any, key string) any {
	entries, _ := plain(value).(map[string]any)
	return entries[key]
}

func data(entry yamldoc.Entry, within model.Text) any {
	n := entry.Value
	if n == nil || n.Kind == yamldoc.Null {
		return nil
	}
	if n.Kind != yamldoc.Scalar {
		return &folded{node: n, within: within}
	}
	scalar := traced{n.Value.String(), n.Value, entry.Key}
	if !n.Quoted {
		scalar.plain = resolve(n.Value.String())
	}
	if within.Present() {
		scalar.text, scalar.key = scalar.text.Onto(within), scalar.key.Onto(within)
	}
	return scalar
}

func (f *folded) unfold() any {
	switch {
	case f.unfolded != nil:
	case f.node.Kind == yamldoc.Map:
		entries := make(map[string]any, len(f.node.Entries))
		for _, entry := range f.node.Entries {
			entries[entry.Key.String()] = data(entry, f.within)
		}
		f.unfolded = entries
	default:
		items := make([]any, len(f.node.Items))
		for i, item := range f.node.Items {
			items[i] = data(yamldoc.Entry{Value: item}, f.within)
		}
		f.unfolded = items
	}
	return f.unfolded
}

// peek returns a scalar of a small map, or nil for a key that it lacks, and leaves the map folded.
func (f *folded) peek(key string) (value any, ok bool) {
	const mostScanned = 32
	if f.unfolded != nil || f.node.Kind != yamldoc.Map || len(f.node.Entries) > mostScanned {
		return nil, false
	}
	value = data(f.node.Entry(key), f.within)
	_, nested := value.(*folded) // a template may change it, so it needs a place to stay
	return value, !nested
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
