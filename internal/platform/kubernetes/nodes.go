package kubernetes

import (
	"slices"

	"poolcheck/internal/model"
	"poolcheck/parsers/yamldoc"
)

// Nodes are shared between overlays and aliases, so every change here makes a copy.

// String returns a node that holds text.
func String(text model.Text) *yamldoc.Node {
	return &yamldoc.Node{Kind: yamldoc.Scalar, Quoted: true, Value: text}
}

// With returns n with value under keys, making the maps on the way. A nil value removes the key.
func With(n, value *yamldoc.Node, keys ...string) *yamldoc.Node {
	if len(keys) == 0 {
		return value
	}
	old := n.Entry(keys[0])
	if value == nil && old.Value == nil {
		return n
	}
	value = With(old.Value, value, keys[1:]...)
	if old.Value == nil {
		old.Key = value.Value.Slice(0, 0).As(keys[0])
	}
	return WithEntry(n, yamldoc.Entry{Key: old.Key, Value: value})
}

// WithEntry returns the map n with entry in it. An entry with no value removes its key.
func WithEntry(n *yamldoc.Node, entry yamldoc.Entry) *yamldoc.Node {
	changed := &yamldoc.Node{Kind: yamldoc.Map, Value: entry.Key.Slice(0, 0)}
	if n != nil && n.Kind == yamldoc.Map {
		changed.Value, changed.Entries = n.Value, slices.Clone(n.Entries)
	}
	i := slices.IndexFunc(changed.Entries, func(e yamldoc.Entry) bool { return e.Key.String() == entry.Key.String() })
	switch {
	case i >= 0 && entry.Value == nil:
		changed.Entries = slices.Delete(changed.Entries, i, i+1)
	case i >= 0:
		changed.Entries[i] = entry
	case entry.Value != nil:
		changed.Entries = append(changed.Entries, entry)
	}
	return changed
}

// Rewrite returns n with each scalar replaced by what change makes of it and of the key that it is under.
func Rewrite(n *yamldoc.Node, change func(key string, value model.Text) model.Text) *yamldoc.Node {
	return rewrite(n, "", change)
}

func rewrite(n *yamldoc.Node, key string, change func(string, model.Text) model.Text) *yamldoc.Node {
	changed := *n
	changed.Entries, changed.Items = slices.Clone(n.Entries), slices.Clone(n.Items)
	for i, entry := range n.Entries {
		changed.Entries[i].Value = rewrite(entry.Value, entry.Key.String(), change)
	}
	for i, item := range n.Items {
		changed.Items[i] = rewrite(item, key, change)
	}
	if n.Kind == yamldoc.Scalar {
		changed.Value = change(key, n.Value)
	}
	return &changed
}

// Equal reports whether two nodes say the same, in the same order.
func Equal(a, b *yamldoc.Node) bool {
	if a == nil || b == nil || a == b {
		return a == b
	}
	return a.Kind == b.Kind && a.Value.String() == b.Value.String() && slices.EqualFunc(a.Items, b.Items, Equal) &&
		slices.EqualFunc(a.Entries, b.Entries, func(x, y yamldoc.Entry) bool {
			return x.Key.String() == y.Key.String() && Equal(x.Value, y.Value)
		})
}

func given(n *yamldoc.Node) bool { return n != nil && n.Kind != yamldoc.Null }

// scalar returns the text of a value that must be a string. Anything else is a placeholder, as in "{{ x }}".
func scalar(n *yamldoc.Node, name string) model.Text {
	switch {
	case n == nil:
		return model.Text{}
	case n.Kind == yamldoc.Map || n.Kind == yamldoc.List:
		return model.Unresolved(n.Pos(), name+" is filled in at deployment")
	}
	return n.Value
}

// Variables returns the entries of a map as variables.
func Variables(n *yamldoc.Node) model.Variables {
	var variables model.Variables
	for _, entry := range n.Pairs() {
		variables = append(variables, model.Variable{Name: entry.Key, Value: scalar(entry.Value, entry.Key.String())})
	}
	return variables
}
