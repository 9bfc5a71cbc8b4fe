package lower

import (
	"slices"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/jvm/wiring"
	"poolcheck/internal/model"
	"poolcheck/internal/source"
	"poolcheck/parsers/jvmsource"
)

// Graph is a program's units under one App. It lowers a unit when it is first asked to.
type Graph struct {
	*wiring.App
	*shared
}

// shared is what a Graph has in common with its forks.
type shared struct {
	flow.Registry
	store     *Store
	listening wiring.Results[struct{}, []Listener]
	Aspects   []Aspect
	timeouts  jvm.Cache[*jvmsource.File, bool] // whether a file speaks of any
	tableIDs  map[*jvmsource.Class]model.Text
}

// Store keeps units from one Graph for the next, which must have the same program and Setup.
// Deployments mostly differ in a few beans, so few units are lowered again.
type Store struct {
	units  jvm.Cache[jvm.Member, *flow.Unit]
	remote jvm.Cache[string, []remoteMethod]
	bases  map[*flow.Unit]basis
}

// basis is what the ops of a unit rest on.
type basis struct {
	answers wiring.Answers
	aspects []Aspect
}

// NewGraph takes over a store. The graph that had it before must no longer be used.
func NewGraph(application *wiring.App, store *Store) *Graph {
	if store.bases == nil {
		store.bases = map[*flow.Unit]basis{}
	}
	for _, u := range store.units.All() {
		u.Marks = flow.Marks{}
	}
	g := &Graph{App: application, shared: &shared{store: store}}
	g.Listeners() // now, so that no two goroutines look for them
	g.findTableIDs()
	g.findAspects()
	return g
}

// under returns the graph as a fork of its App sees it.
func (g *Graph) under(fork *wiring.App) *Graph { return &Graph{fork, g.shared} }

func (g *Graph) unit(method *jvmsource.Method, self *jvmsource.Class) *flow.Unit {
	member := jvm.Member{Method: method, Self: self}
	return g.store.units.Get(member, func() *flow.Unit { return &flow.Unit{Member: member} })
}

// LowerAll lowers units on all cores, and returns them.
func (g *Graph) LowerAll(units []*flow.Unit) []*flow.Unit {
	var fresh, stale []*flow.Unit
	for _, u := range units {
		if !u.Lowered {
			if u.Lowered, fresh = true, append(fresh, u); !g.stillHolds(u) {
				stale = append(stale, u)
			}
		}
	}
	for i, answers := range source.Map(stale, func(u *flow.Unit) wiring.Answers {
		return g.Fork(func(fork *wiring.App) { g.under(fork).translate(u) })
	}) {
		g.store.bases[stale[i]] = basis{answers, g.Aspects}
	}
	for _, u := range fresh {
		g.Enter(u)
		for _, callee := range u.Callees {
			callee.Callers = append(callee.Callers, u)
		}
	}
	return units
}

// stillHolds reports whether an earlier graph has lowered a unit as this one would.
func (g *Graph) stillHolds(u *flow.Unit) bool {
	rested, found := g.store.bases[u]
	return found && slices.Equal(rested.aspects, g.Aspects) && rested.answers.Agree(g.Ask)
}

// Units returns methods once for each class that inherits them. Constructors run at start-up, so they are left out.
func (g *Graph) Units(methods []*jvmsource.Method) []*flow.Unit {
	var units []*flow.Unit
	for _, method := range methods {
		if !method.Constructor {
			for _, self := range g.Selves(method) {
				units = append(units, g.unit(method, self))
			}
		}
	}
	return units
}

// UnitsOf returns the Units of the wanted methods of classes.
func (g *Graph) UnitsOf(classes []*jvmsource.Class, wanted func(*jvmsource.Method) bool) []*flow.Unit {
	var methods []*jvmsource.Method
	for _, class := range classes {
		for _, method := range class.Methods {
			if wanted(method) {
				methods = append(methods, method)
			}
		}
	}
	return g.Units(methods)
}

// Lower is LowerAll for one unit.
func (g *Graph) Lower(u *flow.Unit) {
	if !u.Lowered {
		g.LowerAll([]*flow.Unit{u})
	}
}

// LowerReachable lowers all that units lead to, which the walk would do on one core.
func (g *Graph) LowerReachable(units []*flow.Unit) {
	seen := map[*flow.Unit]bool{}
	for len(units) > 0 {
		var next []*flow.Unit
		for _, u := range g.LowerAll(units) {
			if !seen[u] {
				seen[u], next = true, append(next, u.Callees...)
			}
		}
		units = next
	}
}

// AnyMethod wants all methods.
func AnyMethod(*jvmsource.Method) bool { return true }
