package walk

import (
	"slices"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/beans"
	"poolcheck/internal/jvm/ir"
	"poolcheck/internal/jvm/types"
	"poolcheck/internal/model"
	"poolcheck/internal/source"
	"poolcheck/parsers/jvmsource"
)

// starts are the methods from which a walk may start, in any deployment.
type starts struct {
	entries  map[types.Member]bool
	uncalled []*ir.Unit
	openers  []*ir.Unit // those that open something by hand
}

// A startFinder shares nothing with a walker that is not safe for concurrent use.
type startFinder struct {
	*beans.Index
	graph  *ir.Graph
	extent model.Extent
}

// find returns the starts. It lowers all that they lead to, in the order in which a walk will need it.
func (f startFinder) find() starts {
	type byFocus = jvm.Cache[*model.Focus, starts]
	known := jvm.Memo(f.Program.Program, func() *byFocus { return &byFocus{} })
	if found, isKnown := known.Find(f.extent.Focus); isKnown {
		return found
	}
	entries := map[types.Member]bool{}
	var called []*ir.Unit // by Spring
	for _, e := range entriesOf(f.Index) {
		entries[e.Member] = true
		called = f.add(called, e.Member)
	}
	f.prepare(called)
	for _, listener := range f.graph.Listeners() {
		called = f.add(called, listener.Unit.Member)
	}
	holders := f.unitsThatMayHold()
	f.prepare(slices.Concat(called, holders))
	if f.extent.Stopped() {
		return starts{}
	}
	return known.Get(f.extent.Focus, func() starts {
		uncalled := f.graph.Uncalled(holders, called)
		// A task that a library keeps has a maker but no caller, and the transactions below it are judged all the same.
		stranded := f.graph.Stranded(holders, slices.Concat(called, uncalled))
		// Most constructors are not walked, so what they call still counts as uncalled.
		openers := slices.Concat(holders, f.componentConstructors())
		openers = slices.DeleteFunc(openers, func(u *ir.Unit) bool { return !f.graph.OpensByHand(u) })
		return starts{entries, append(uncalled, stranded...), openers}
	})
}

func (f startFinder) prepare(units []*ir.Unit) {
	source.EachBeside(units, func(u *ir.Unit) {
		if !f.extent.Stopped() {
			f.graph.Prepare(u)
		}
	})
}

// add appends the unit of a method, unless it is out of focus.
func (f startFinder) add(units []*ir.Unit, m types.Member) []*ir.Unit {
	if !isInFocus(f.extent.Focus, m) {
		return units
	}
	return append(units, f.graph.Unit(m))
}

func isInFocus(focus *model.Focus, m types.Member) bool {
	return focus == nil || focus.Callers[m.Label()] || ir.IsIn(m, focus.Files)
}

// unitsThatMayHold returns the methods of the files that speak of transactions, or of anything that a finding starts
// from.
func (f startFinder) unitsThatMayHold() []*ir.Unit {
	var units []*ir.Unit
	for _, class := range f.Classes(jvm.AboutTransactions | jvm.AboutFindings) {
		if f.IsBorrowed(class.File()) {
			continue
		}
		for _, method := range class.Source.Methods {
			if !method.Source.Present() || method.Constructor || method.Is(jvmsource.Private) {
				continue
			}
			for _, self := range f.selvesOf(class, method) {
				units = f.add(units, types.Member{Method: method, Self: self})
			}
		}
	}
	return units
}

// componentConstructors returns those that Spring runs at start-up, and that may take something for good.
func (f startFinder) componentConstructors() []*ir.Unit {
	var units []*ir.Unit
	for _, class := range f.Classes(jvm.AboutFindings) {
		if !beans.IsComponent(class) || f.IsBorrowed(class.File()) {
			continue
		}
		for _, method := range class.Source.Methods {
			if method.Constructor && method.Source.Present() {
				units = f.add(units, types.Member{Method: method, Self: class})
			}
		}
	}
	return units
}

// selvesOf returns a class on whose objects a method runs. Of several that inherit it, one stands for all.
func (f startFinder) selvesOf(class *types.Class, method *jvmsource.Method) []*types.Class {
	if types.IsStatic(method) || !class.Abstract() {
		return []*types.Class{class}
	}
	for _, self := range f.Candidates(class) {
		if self.Implementation(method).Method == method {
			return []*types.Class{self}
		}
	}
	return nil
}
