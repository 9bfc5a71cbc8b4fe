package walk

import (
	"cmp"
	"slices"

	"poolcheck/internal/jvm/beans"
	"poolcheck/internal/jvm/catalog"
	"poolcheck/internal/jvm/ir"
	"poolcheck/internal/jvm/types"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// maxTargets is the most implementations that a call is followed into, unless it calls them all.
const maxTargets = 40

func (f *frame) call(op *ir.Op, c ir.Call, p path, next []path) []path {
	receiver := f.eval(c.Receiver, &p)
	if f.passOver(op, &c, receiver, &p) {
		return f.join(next, p)
	}
	args := f.cheapArgs(c.Args, &p)
	targets := f.accepting(f.targetsOf(op, c, receiver), args)
	callsEach := receiver.first(eachBeanValue) != nil
	if len(targets) > maxTargets && !callsEach {
		if slices.ContainsFunc(targets, func(t target) bool {
			return beans.IsComponent(t.unit.Self) &&
				hides(t.unit)
		}) {
			f.note(Event{Kind: Unfollowed, Op: op, Reason: "a call of " + c.Name + " has too many possible targets"},
				&p)
		}
		targets = nil
	}
	for i, arg := range c.Args {
		if _, costly := arg.(ir.Built); costly && slices.ContainsFunc(targets,
			func(t target) bool { return t.unit.Effects&ir.Always != 0 }) {
			args[i] = f.eval(arg, &p)
		}
	}
	if mapper := receiver.first(resourceValue); mapper != nil && len(c.Methods) > 0 &&
		f.Access(c.Static.Type.Class) == beans.ByMyBatis {
		f.mayFail(op, p) // The mapper belongs to a session that the code has in hand.
		return f.join(next, p)
	}
	if len(targets) == 0 {
		for _, arg := range args {
			f.escape(op, arg, ir.Elsewhere, &p)
		}
		return f.join(next, p)
	}
	isWanted := func(t target) bool { return c.Wanted == ir.Anything || t.unit.Effects&c.Wanted != 0 }
	wanted := slices.ContainsFunc(targets, isWanted)
	// One bean's transaction takes a scope's JDBC connection away from those after it, and their order is not known.
	if len(targets) == 1 || callsEach && !p.scopeKeepsJDBC() {
		return f.callAll(op, targets, args, p, Edge{Op: op}, wanted, next)
	}
	paths := f.callAll(op, targets, args, p, Edge{Op: op, Among: model.OneOfSeveral}, wanted, nil)
	f.forgetStreams(op, paths)
	return f.joinAll(next, paths)
}

// passOver settles a call of which no possible target matters, and reports whether it has. Most calls are such, and
// so the deployment is not asked which beans they lead to.
func (f *frame) passOver(op *ir.Op, c *ir.Call, receiver *value, p *path) bool {
	possible := c.Fixed
	if possible == nil {
		possible = c.Candidates
	}
	if len(possible) == 0 || c.Wanted == ir.Anything || receiver.decidesCall() {
		return false
	}
	var effects ir.Effects
	for _, u := range possible {
		effects |= u.Effects
	}
	if effects&(ir.Always|c.Wanted) != 0 {
		return false
	}
	args := f.cheapArgs(c.Args, p)
	matters := mattering(p.thread, args)
	if matters == ir.Anything || effects&matters != 0 {
		return false
	}
	f.set(p, op.Result, f.computedFrom(args))
	return true
}

// cheapArgs evaluates a call's arguments, but leaves nil those that need the interpreter of objects.
func (f *frame) cheapArgs(args []ir.Value, p *path) []*value {
	values := f.slotArena.Slice(len(args))
	for i, arg := range args {
		if _, costly := arg.(ir.Built); !costly {
			values[i] = f.eval(arg, p)
		}
	}
	return values
}

// decidesCall reports whether a call on a value may do something else than its type says.
func (v *value) decidesCall() bool {
	return v.first(closureValue, instanceValue, constantValue, resourceValue) != nil
}

// hides reports whether not following a unit could hide a finding from a thread that holds a connection.
func hides(u *ir.Unit) bool { return u.Effects&(ir.CallsOut|ir.Nests) != 0 }

// callAll walks each target, and adds the paths that go on from them.
func (f *frame) callAll(op *ir.Op, targets []target, args []*value, p path, edge Edge, wanted bool,
	next []path) []path {
	matters := mattering(p.thread, args)
	var visits []*Visit
	edge.Shared = allEvents
	for _, to := range targets {
		var visit *Visit
		if wanted || to.unit.Effects&matters != 0 || matters == ir.Anything ||
			to.unit.IsLambda && to.unit.Slots > 0 {
			visit = f.enter(to, p.thread, args)
		}
		if visit == nil {
			skipped := p
			f.set(&skipped, op.Result, f.computedFrom(args))
			next, edge.Shared = f.join(next, skipped), 0
			continue
		}
		visits, edge.Shared = append(visits, visit), edge.Shared&visit.events
	}
	for _, visit := range visits {
		if proxy := visit.Unit.Proxy; proxy != nil && !op.Unit.Wraps && visit.Unit.AllAnnotations().Has(catalog.Async) {
			edge.Note = "skips the @Async of " + visit.Unit.Method.Name + " by calling it directly"
		}
		f.link(visit, edge, &p)
		next = f.resume(op, p, visit, edge.Doubt, next)
	}
	return next
}

// mattering returns the effects for which a call must be followed.
func mattering(t Thread, args []*value) ir.Effects {
	effects := ir.Always
	if t.holdsByHand() {
		effects |= ir.Throws
	}
	for _, arg := range args {
		for ; arg != nil; arg = arg.rest {
			switch arg.kind {
			case resourceValue, closureValue:
				return ir.Anything
			case futureValue:
				effects |= ir.Invokes
			case instanceValue:
				if arg.class.Is(catalog.Function) {
					effects |= ir.Invokes
				}
			case rowsValue, rowValue, associationValue:
				effects |= ir.Touches
			}
		}
	}
	return effects
}

// computedFrom is the result of a call that is not followed.
func (w *walker) computedFrom(args []*value) *value {
	var result *value
	for _, arg := range args {
		result = w.both(result, w.part(arg, types.Field{}))
	}
	return result
}

// targetsOf returns what a call runs. The receiver's value decides, and where that may be anything, its type does.
func (w *walker) targetsOf(op *ir.Op, c ir.Call, receiver *value) []target {
	var targets []target
	byType := receiver == nil || c.Fixed != nil
	for v := receiver; v != nil; v = v.rest {
		found := w.targetsOn(v.atom, c)
		isNull := v.kind == constantValue && v.text == "null"
		byType = byType || len(found) == 0 && v.kind != closureValue && !isNull
		for _, to := range found {
			if !slices.Contains(targets, to) {
				targets = append(targets, to)
			}
		}
	}
	if !byType && (len(targets) > 0 || receiver.first(closureValue) != nil) || len(c.Methods)+len(c.Fixed) == 0 {
		return targets
	}
	static := w.staticTargets(op, c)
	if targets == nil {
		return static
	}
	return append(targets, slices.DeleteFunc(slices.Clone(static),
		func(to target) bool { return slices.Contains(targets, to) })...)
}

func (w *walker) staticTargets(op *ir.Op, c ir.Call) []target {
	var targets []target
	for _, u := range c.Fixed {
		targets = append(targets, target{unit: u})
	}
	if c.Fixed != nil {
		return targets
	}
	targets, known := w.targets[op]
	if known {
		return targets
	}
	for _, class := range w.ClassesOf(c.Static) {
		for _, method := range c.Methods {
			targets = append(targets, w.proxied(class.Implementation(method)))
		}
	}
	w.targets[op] = targets
	return targets
}

func (w *walker) unit(m types.Member) *ir.Unit {
	u := w.graph.Unit(m)
	w.graph.Lower(u)
	return u
}

// proxied returns a method as Spring's proxy runs it.
func (w *walker) proxied(m types.Member) target {
	u := w.unit(m)
	return target{unit: cmp.Or(u.Proxy, u)}
}

// targetsOn returns what a call runs on one thing that its receiver may be.
func (w *walker) targetsOn(a atom, c ir.Call) []target {
	switch a.kind {
	case closureValue:
		name := a.unit.Name
		if name == c.Name || c.Name == "" && (catalog.IsFunctionMethod(name) ||
			name != "" && !slices.Contains(catalog.AfterCommit, name)) ||
			name == "" && (len(c.Methods) == 0 && c.Name == "" ||
				len(c.Methods) > 0 && !c.Methods[0].Source.Present()) {
			return []target{{a.unit, a.captures, a.scope}}
		}
	case instanceValue:
		classes := []*types.Class{a.class}
		if !a.exact {
			classes = w.Concrete(a.class)
		}
		var targets []target
		for _, class := range classes {
			for _, method := range methodsOn(class, c) {
				if a.exact {
					targets = append(targets, target{unit: w.unit(class.Implementation(method))})
				} else {
					targets = append(targets, w.proxied(class.Implementation(method)))
				}
			}
		}
		return targets
	case constantValue:
		if field := c.Static.Type.Field(a.text); field.Found() && field.Value != nil && field.Value.Class != nil {
			return w.targetsOn(atom{kind: instanceValue, class: w.ClassOf(field.Value.Class), exact: true}, c)
		}
	}
	return nil
}

// methodsOn returns the methods that a call may mean on an object of a class.
func methodsOn(class *types.Class, c ir.Call) []*jvmsource.Method {
	if len(c.Methods) > 0 {
		if c.Static.Type.Class != nil && !class.Extends(c.Static.Type.Class) && len(class.Methods(c.Name)) == 0 {
			return nil
		}
		return c.Methods
	}
	if c.Name != "" {
		return class.Methods(c.Name)
	}
	for _, m := range class.Members() {
		if catalog.IsFunctionMethod(m.Method.Name) && (class.Is(catalog.Function) || m.Method.Name == "invoke") {
			return []*jvmsource.Method{m.Method}
		}
	}
	return nil
}

// intercept runs advice, and the method wherever the advice proceeds. If it cannot do so, the method runs beside it.
func (f *frame) intercept(op *ir.Op, i ir.Intercept, p path, next []path) []path {
	rest := f.eval(i.Rest, &p)
	advice := []target{{unit: i.Advice}}
	joinPoint := slices.IndexFunc(i.Advice.Method.Params, func(param *jvmsource.Variable) bool {
		return i.Advice.TypeOf(param).Is(catalog.JoinPoint)
	})
	method := f.targetsOn(rest.atom, ir.Call{})
	if joinPoint >= 0 {
		args := make([]*value, joinPoint+1)
		args[joinPoint] = rest
		paths := f.callAll(op, advice, args, p, Edge{Op: op}, true, nil)
		if f.hasEntered(method[0].unit) {
			return f.joinAll(next, paths)
		}
	} else {
		f.callAll(op, advice, nil, p, Edge{Op: op}, false, nil)
	}
	return f.callAll(op, method, nil, p, Edge{Op: op}, true, next)
}

// unknown notes code that may hide something from a thread with a connection, and walks its lambdas on unknown threads.
func (f *frame) unknown(op *ir.Op, u ir.Unknown, p *path) {
	holds := p.thread.HoldsConnection()
	hidden := holds && (u.Client || u.Name != "" && slices.ContainsFunc(f.graph.Named(u.Name), hides))
	lambdas := f.eval(u.Lambdas, p)
	for v := lambdas; v != nil; v = v.rest {
		if v.kind != closureValue {
			continue
		}
		f.escapeCaptures(op, v.atom, p)
		if v.unit.Effects&ir.Always == 0 || v.unit.Wraps {
			continue
		}
		hidden = hidden || holds && !u.Later && hides(v.unit)
		if visit := f.enter(target{v.unit, v.captures, v.scope}, Thread{Workers: f.unknownWorkers()},
			nil); visit != nil {
			f.link(visit, Edge{Op: op, Doubt: model.LeftToLibrary, Note: "hands a lambda to a library"}, p)
		}
	}
	if hidden {
		f.note(Event{Kind: Unfollowed, Op: op, Reason: u.Reason}, p)
	}
}

// retry walks code inside a layer that repeats it.
func (f *frame) retry(op *ir.Op, r ir.Retry, p path) []path {
	outer := p.thread.Retry
	inner := f.retryOf(r.Layer, f.object(r.Template), r.Template != nil)
	f.note(Event{Kind: Retried, Op: op, Retry: inner}, &p)
	p.thread.Retry = inner
	return f.within(r.Body, p, func(t *Thread) { t.Retry = outer })
}

// selectPool walks code with the pool of dynamic-datasource that it has named.
func (f *frame) selectPool(op *ir.Op, s ir.Select, p path) []path {
	if !f.SelectsByName() && s.Body == nil {
		return f.only(p)
	}
	outer := p.thread.Selected
	if f.SelectsByName() || f.Pools > 1 {
		p.thread.Selected = s.Pool
	}
	f.note(Event{Kind: Selected, Op: op, Pool: s.Pool}, &p)
	if s.Body == nil {
		return f.only(p)
	}
	return f.within(s.Body, p, func(t *Thread) { t.Selected = outer })
}
