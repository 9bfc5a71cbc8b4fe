package kubernetes

import (
	"math"
	"strconv"
	"time"

	"poolcheck/internal/model"
	"poolcheck/parsers/yamldoc"
)

// whole parses a count. JSON, which a cluster reads, also spells one as 1e+06.
func whole(s string) (int, bool) {
	f, err := strconv.ParseFloat(s, 64)
	if err != nil || f < 0 || f != math.Trunc(f) {
		return 0, false
	}
	return int(min(f, model.Unlimited)), true
}

// count reads the number under key in block, or gives Kubernetes' default.
func count(block *yamldoc.Node, key string, fallback int) model.Count {
	if n := block.Get(key); given(n) {
		return countOf(scalar(n, key), key)
	}
	return model.DefaultOf(fallback, "Kubernetes", key, block.Pos())
}

func countOf(text model.Text, key string) model.Count {
	if n, ok := whole(text.String()); ok {
		return model.From(n, text, key)
	}
	return unreadable[int](text, key)
}

// unreadable is the value of a setting that holds a placeholder, or something else that does not parse.
func unreadable[T comparable](text model.Text, key string) model.Value[T] {
	origin := text.Origin()
	if origin.Known() {
		return model.UnknownAt[T](origin.Pos, key, key+" is filled in at deployment")
	}
	return model.UnknownAt[T](origin.Pos, key, origin.Note)
}

// duration reads a time in Go's syntax, as Istio and the Gateway API write it. Zero switches a limit off.
func duration(text model.Text, key string) model.Duration {
	if !text.Present() {
		return model.Duration{}
	}
	d, err := time.ParseDuration(text.String())
	switch {
	case err != nil || d < 0:
		return unreadable[time.Duration](text, key)
	case d == 0:
		d = model.Forever
	}
	return model.From(d, text, key)
}

// shorter returns the tighter of two limits, either of which may be unset.
func shorter(a, b model.Duration) model.Duration {
	if a.Key == "" || b.Known() && b.V < a.V {
		return b
	}
	return a
}

// assume lowers a known value to an assumption, if there is a reason to.
func assume[T comparable](v model.Value[T], why string) model.Value[T] {
	if why != "" && v.Known() {
		v.Kind, v.Note = model.Assumed, why
	}
	return v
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
