package ir

import (
	"slices"
	"sync"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/beans"
	"poolcheck/internal/jvm/types"
	"poolcheck/internal/source"
	"poolcheck/parsers/jvmsource"
)

// Unit is a method, a lambda or the proxy around a method, as its ops.
type Unit struct {
	types.Member
	IsLambda bool
	Name     string // of an anonymous class's method
	Body     []*Op
	Proxy    *Unit // what Spring wraps around the method, or nil
	Wraps    bool  // it is such a proxy, or a part of one

	Params   int
	Slots    int
	Used     uint64    // the parameters that it reads, by their position
	Captures []Capture // of a lambda
	Traces   bool      // it or one of its lambdas asks how an object is built

	Effects Effects

	callees []*Unit
	offered []*Unit // those of the callees that it only makes an object with, for other code to call
	callers []*Unit
	queued  bool
}

// Capture copies a slot of the unit around a lambda into one of the lambda's own.
type Capture struct{ From, To Slot }

// Uses reports whether the unit reads a parameter.
func (u *Unit) Uses(param int) bool { return param < 64 && u.Used&(1<<param) != 0 }

// Graph is a program's units. It is safe for concurrent use, and a unit that is lowered no longer changes.
type Graph struct {
	*beans.Index
	remoteTypes map[string]bool

	units     jvm.Cache[types.Member, *Unit]
	getters   jvm.Cache[*jvmsource.Method, typedField]
	loads     jvm.Cache[*jvmsource.Method, []types.Field]
	mu        sync.Mutex // held while units are lowered
	lambdas   map[*types.Expr]*Unit
	aspects   func() []aspect
	Listeners func() []Listener
	selects   func() map[string]mappedSelect
	woven     func() bool // AspectJ weaves transactions in, so that a call on this skips no proxy
	byName    func() map[string][]types.Member
}

// NewGraph returns a graph with nothing lowered yet. remoteTypes says of some types whether they call another system.
func NewGraph(index *beans.Index, remoteTypes map[string]bool) *Graph {
	g := &Graph{Index: index, remoteTypes: remoteTypes, lambdas: map[*types.Expr]*Unit{}}
	g.aspects, g.Listeners = sync.OnceValue(g.findAspects), sync.OnceValue(g.findListeners)
	g.byName, g.woven = sync.OnceValue(g.indexMethods), sync.OnceValue(g.isWoven)
	g.selects = sync.OnceValue(g.readMappers)
	return g
}

// Unit returns that of a method, which is empty until it is lowered.
func (g *Graph) Unit(m types.Member) *Unit {
	return g.units.Get(m, func() *Unit { return &Unit{Member: m} })
}

// Function returns the lowered unit of a lambda that a field or a bean holds.
func (g *Graph) Function(f *beans.Function) *Unit {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.lambdas[f.Lambda] == nil {
		u := &Unit{Member: f.In, IsLambda: true, Name: f.Lambda.Name, queued: true}
		g.lambdas[f.Lambda] = u
		g.lowerCallees(g.lowerLambda(u, f.Lambda))
	}
	return g.lambdas[f.Lambda]
}

// Lower lowers units and all that they lead to, on all cores, and works out their effects.
func (g *Graph) Lower(units ...*Unit) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if wave := unqueued(units); len(wave) > 0 {
		g.lowerCallees(slices.Concat(source.Map(wave, g.translate)...))
	}
}

// Uncalled returns those of some units that no other method may call, as far as methods are lowered.
func (g *Graph) Uncalled(units []*Unit) []*Unit {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(units), func(u *Unit) bool {
		return slices.ContainsFunc(u.callers, func(caller *Unit) bool { return caller.Member != u.Member })
	})
}

// Stranded returns those of some units that have a proxy, and to which no chain of plain calls leads from any start.
func (g *Graph) Stranded(units, starts []*Unit) []*Unit {
	g.mu.Lock()
	defer g.mu.Unlock()
	reached := map[*Unit]bool{}
	for queue := slices.Clone(starts); len(queue) > 0; {
		u := queue[len(queue)-1]
		queue = queue[:len(queue)-1]
		if reached[u] {
			continue
		}
		reached[u] = true
		for _, callee := range u.callees {
			if !reached[callee] && !slices.Contains(u.offered, callee) {
				queue = append(queue, callee)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(units), func(u *Unit) bool { return reached[u] || u.Proxy == nil })
}

// lowerCallees lowers all that some freshly lowered units lead to.
func (g *Graph) lowerCallees(fresh []*Unit) {
	for done := 0; done < len(fresh); {
		var wave []*Unit
		for _, u := range fresh[done:] {
			wave = append(wave, unqueued(u.callees)...)
		}
		done = len(fresh)
		fresh = append(fresh, slices.Concat(source.Map(wave, g.translate)...)...)
	}
	for _, u := range fresh {
		for _, callee := range u.callees {
			callee.callers = append(callee.callers, u)
			u.Effects |= callee.Effects
		}
	}
	spread(fresh)
}

func unqueued(units []*Unit) []*Unit {
	var found []*Unit
	for _, u := range units {
		if !u.queued {
			u.queued = true
			found = append(found, u)
		}
	}
	return found
}

// spread gives each unit's effects to all that may call it.
func spread(changed []*Unit) {
	for len(changed) > 0 {
		u := changed[len(changed)-1]
		changed = changed[:len(changed)-1]
		for _, caller := range u.callers {
			if u.Effects&^caller.Effects != 0 {
				caller.Effects |= u.Effects
				changed = append(changed, caller)
			}
		}
	}
}

// Named returns the lowered methods of components that have a name.
func (g *Graph) Named(name string) []*Unit {
	var units []*Unit
	for _, m := range g.byName()[name] {
		units = append(units, g.Unit(m))
	}
	g.Lower(units...)
	return slices.Clip(units)
}

func (g *Graph) indexMethods() map[string][]types.Member {
	byName := map[string][]types.Member{}
	for _, class := range g.Classes(jvm.AboutAnything) {
		if !beans.IsComponent(class) {
			continue
		}
		for _, method := range class.Source.Methods {
			byName[method.Name] = append(byName[method.Name], types.Member{Method: method, Self: class})
		}
	}
	return byName
}
