package ir

import (
	"sync"
	"sync/atomic"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/beans"
	"poolcheck/internal/jvm/types"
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

	isMethod    bool        // any other unit gets its ops as it is made
	begun       atomic.Bool // some goroutine is giving it its ops, or has
	translation sync.Once
	lowered     bool // it also has its effects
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
	mu        sync.Mutex // held while units get their effects and their callers
	lowered   []*Unit
	lambdas   jvm.Cache[*types.Expr, *Unit]
	aspects   func() []aspect
	Listeners func() []Listener
	selects   func() map[string]mappedSelect
	woven     func() bool // AspectJ weaves transactions in, so that a call on this skips no proxy
	byName    func() map[string][]types.Member
}

// NewGraph returns a graph with nothing lowered yet. remoteTypes says of some types whether they call another system.
func NewGraph(index *beans.Index, remoteTypes map[string]bool) *Graph {
	g := &Graph{Index: index, remoteTypes: remoteTypes}
	g.aspects, g.Listeners = sync.OnceValue(g.findAspects), sync.OnceValue(g.findListeners)
	g.byName, g.woven = sync.OnceValue(g.indexMethods), sync.OnceValue(g.isWoven)
	g.selects = sync.OnceValue(g.readMappers)
	return g
}

// Unit returns that of a method, which is empty until it is lowered.
func (g *Graph) Unit(m types.Member) *Unit {
	return g.units.Get(m, func() *Unit { return &Unit{Member: m, isMethod: true} })
}

// Function returns the lowered unit of a lambda that a field or a bean holds.
func (g *Graph) Function(f *beans.Function) *Unit {
	u := g.lambdas.Get(f.Lambda, func() *Unit {
		u := &Unit{Member: f.In, IsLambda: true, Name: f.Lambda.Name}
		g.lowerLambda(u, f.Lambda)
		return u
	})
	g.Lower(u)
	return u
}

// Prepare gives a unit and all that it leads to their ops. It leaves out what another goroutine has begun, so that
// several can share the work without waiting for each other.
func (g *Graph) Prepare(start *Unit) {
	for stack := []*Unit{start}; len(stack) > 0; {
		u := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if !u.begun.Load() && !u.begun.Swap(true) {
			stack = append(stack, g.translated(u).callees...)
		}
	}
}

// translated returns a unit with its ops and its callees. It may wait for the goroutine that is making those.
func (g *Graph) translated(u *Unit) *Unit {
	if u.isMethod {
		u.translation.Do(func() { g.translate(u) })
	}
	return u
}

// Lower gives a unit and all that it leads to their ops and their effects.
func (g *Graph) Lower(start *Unit) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if start.lowered {
		return
	}
	start.lowered = true
	fresh := []*Unit{start}
	for i := 0; i < len(fresh); i++ {
		g.Prepare(fresh[i])
		for _, callee := range g.translated(fresh[i]).callees {
			if !callee.lowered {
				callee.lowered = true
				fresh = append(fresh, callee)
			}
		}
	}
	for _, u := range fresh {
		for _, callee := range u.callees {
			callee.callers = append(callee.callers, u)
			u.Effects |= callee.Effects
		}
	}
	g.lowered = append(g.lowered, fresh...)
	spread(fresh)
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
		u := g.Unit(m)
		g.Lower(u)
		units = append(units, u)
	}
	return units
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
