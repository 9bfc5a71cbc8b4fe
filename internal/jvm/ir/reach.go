package ir

import (
	"slices"

	"poolcheck/internal/jvm/types"
)

// reach returns the units to which some starts lead, by the calls that follows accepts.
func (g *Graph) reach(starts []*Unit, follows func(caller, callee *Unit) bool) map[*Unit]bool {
	reached := map[*Unit]bool{}
	for stack := slices.Clone(starts); len(stack) > 0; {
		u := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if reached[u] {
			continue
		}
		reached[u] = true
		for _, callee := range g.translated(u).callees {
			if follows(u, callee) && !reached[callee] {
				stack = append(stack, callee)
			}
		}
	}
	return reached
}

// Uncalled returns those of some units that no other method may call, of all that they and some starts lead to.
func (g *Graph) Uncalled(units, starts []*Unit) []*Unit {
	called := map[*Unit]bool{}
	g.reach(slices.Concat(units, starts), func(caller, callee *Unit) bool {
		if caller.Member != callee.Member {
			called[callee] = true
		}
		return true
	})
	return slices.DeleteFunc(slices.Clone(units), func(u *Unit) bool { return called[u] })
}

// Stranded returns those of some units that have a proxy, and to which no chain of plain calls leads from any start.
func (g *Graph) Stranded(units, starts []*Unit) []*Unit {
	reached := g.reach(starts, func(caller, callee *Unit) bool { return !slices.Contains(caller.offered, callee) })
	isReachedOrPlain := func(u *Unit) bool { return reached[u] || g.translated(u).Proxy == nil }
	return slices.DeleteFunc(slices.Clone(units), isReachedOrPlain)
}

// IsIn reports whether any of some files has a method, or the class that it runs on.
func IsIn(m types.Member, files []string) bool {
	return slices.Contains(files, m.Owner().File()) || m.Self.Own() && slices.Contains(files, m.Self.File())
}

// CallersOf returns the labels of at most so many lowered methods that lead to the code of some files. It follows one
// chain of calls to its start before it begins another.
func (g *Graph) CallersOf(files []string, most int) []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	stack := slices.DeleteFunc(slices.Clone(g.lowered), func(u *Unit) bool { return !IsIn(u.Member, files) })
	var labels []string
	for seen := map[*Unit]bool{}; len(stack) > 0 && len(labels) < most; {
		u := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if seen[u] {
			continue
		}
		seen[u] = true
		stack = append(stack, u.callers...)
		if u.isMethod && !IsIn(u.Member, files) {
			labels = append(labels, u.Label())
		}
	}
	return labels
}
