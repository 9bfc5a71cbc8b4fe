package ir

import (
	"slices"
	"sync"

	"poolcheck/internal/jvm/catalog"
	"poolcheck/internal/jvm/types"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// lowering turns the Exprs of one unit into ops.
type lowering struct {
	*Graph
	unit  *Unit
	outer *lowering // of the code around a lambda
	root  *Unit
	ops   []*Op

	*locals
	assignments int  // to locals, so far
	yields      Slot // that takes the value of the innermost switch
}

// locals are what is known of the variables of one method, and of the lambdas in it.
type locals struct {
	slots       map[local]Slot
	definitions types.Locals
}

// A local is a variable as one unit sees it. A lambda has its own slot for one that it captures.
type local struct {
	unit     *Unit
	variable *jvmsource.Variable
}

var spareLocals = sync.Pool{New: func() any { return &locals{map[local]Slot{}, types.Locals{}} }}

// lowerUnit fills in a unit with what code emits.
func (g *Graph) lowerUnit(u *Unit, params []*jvmsource.Variable, code func(*lowering)) {
	l := &lowering{Graph: g, unit: u, root: u, yields: NoSlot}
	l.locals, _ = spareLocals.Get().(*locals)
	l.declareParams(params)
	code(l)
	u.Body = l.ops
	clear(l.slots)
	clear(l.definitions)
	spareLocals.Put(l.locals)
}

// translate fills in the unit of a method, and makes those of its lambdas and its proxy.
func (g *Graph) translate(u *Unit) {
	g.WithBody(u.Member, func(body *types.Expr) { g.lowerMethod(u, body) })
	if u.Traces { // Its ops point into the body, so they need one that lasts.
		u.Params, u.Slots, u.Used, u.Effects, u.callees = 0, 0, 0, 0, nil
		g.lowerMethod(u, g.Body(u.Member))
	}
}

func (g *Graph) lowerMethod(u *Unit, body *types.Expr) {
	g.lowerUnit(u, types.Parameters(u.Method), func(l *lowering) {
		l.method(body)
		u.Proxy = l.proxy()
	})
}

// lowerLambda is lowerMethod for a lambda that a field or a bean holds.
func (g *Graph) lowerLambda(u *Unit, lambda *types.Expr) {
	g.lowerUnit(u, lambda.Vars, func(l *lowering) { l.lambdaBody(lambda) })
}

func (l *lowering) declareParams(params []*jvmsource.Variable) {
	l.unit.Params, l.unit.Slots = len(params), len(params)
	for i, param := range params {
		l.bind(param, Slot(i))
	}
}

func (l *lowering) bind(v *jvmsource.Variable, slot Slot) {
	l.slots[local{l.unit, v}] = slot
	for _, part := range v.Parts {
		l.bind(part, slot)
	}
}

func (l *lowering) method(body *types.Expr) {
	m := l.unit.Member
	if body == nil {
		body = l.Delegation(m)
	}
	switch {
	case body == nil && m.Method.Constructor:
	case body == nil:
		l.generated()
	case m.Method.Is(jvmsource.Synchronized) || len(m.Method.Annotations) > 0 &&
		m.Annotations().Has(catalog.Synchronized):
		l.holding(m.Method.Text, Acquire{Resource: catalog.Monitor}, func() { l.expr(body) })
	default:
		l.expr(body)
	}
}

func (l *lowering) newSlot() Slot {
	l.unit.Slots++
	return Slot(l.unit.Slots - 1)
}

// slotOf returns where a variable's value is, and captures one of the code around a lambda.
func (l *lowering) slotOf(v *jvmsource.Variable) (Slot, bool) {
	slot, found := l.slots[local{l.unit, v}]
	if !found && l.outer != nil {
		from, captured := l.outer.slotOf(v)
		if !captured {
			return NoSlot, false
		}
		slot, found = l.newSlot(), true
		l.bind(v, slot)
		l.unit.Captures = append(l.unit.Captures, Capture{from, slot})
	}
	if found && int(slot) < min(l.unit.Params, 64) {
		l.unit.Used |= 1 << slot
	}
	return slot, found
}

func (l *lowering) emit(at model.Text, action Action) *Op {
	op := &Op{At: at, Unit: l.unit, Action: action, Result: NoSlot}
	l.ops = append(l.ops, op)
	l.unit.Effects |= action.effects()
	return op
}

// result emits an op and returns the slot of its result.
func (l *lowering) result(at model.Text, action Action) Slot {
	op := l.emit(at, action)
	op.Result = l.newSlot()
	return op.Result
}

func (l *lowering) set(slot Slot, v Value) { l.emit(model.Text{}, Set{v}).Result = slot }

// capture returns the ops that code emits, and does not emit them.
func (l *lowering) capture(code func()) []*Op {
	outer := l.ops
	l.ops = nil
	code()
	captured := l.ops
	l.ops = outer
	return captured
}

// when runs code where a test holds.
func (l *lowering) when(at model.Text, test Value, code func()) {
	if ops := l.capture(code); len(ops) > 0 {
		l.emit(at, Branch{Test: test, Then: ops})
	}
}

// holding runs code with a resource that a library gives back afterwards.
func (l *lowering) holding(at model.Text, acquire Acquire, code func()) {
	body := l.capture(code)
	if len(body) == 0 && acquire.Resource == catalog.Monitor {
		return
	}
	acquire.Managed = true
	held := l.result(at, acquire)
	l.emit(at, Try{Body: body, Finally: l.capture(func() { l.emit(at, Release{held}) })})
}

// closure makes a unit of what code emits.
func (l *lowering) closure(u *Unit, params []*jvmsource.Variable, code func(*lowering)) Value {
	u.Member = l.unit.Member
	inner := &lowering{Graph: l.Graph, unit: u, outer: l, root: l.root, locals: l.locals, yields: NoSlot}
	inner.declareParams(params)
	code(inner)
	u.Body = inner.ops
	l.unit.callees = append(l.unit.callees, u)
	return Closure{u}
}

func (l *lowering) lambda(e *types.Expr) Value {
	return l.closure(&Unit{IsLambda: true, Name: e.Name}, e.Vars, func(inner *lowering) { inner.lambdaBody(e) })
}

func (l *lowering) lambdaBody(e *types.Expr) {
	if last := l.block(e.Args); last != nil {
		l.emit(e.At, Exit{Kind: jvmsource.Return, Value: last})
	}
}

// block returns the value of its last statement.
func (l *lowering) block(statements []*types.Expr) Value {
	var last Value
	for i, statement := range statements {
		last = l.expr(statement)
		if statement.Kind == jvmsource.Declare && l.isCleanedUp(statement.Var) {
			l.closing([]*types.Expr{statement}, func() { l.block(statements[i+1:]) })
			return nil
		}
	}
	return last
}

func (l *lowering) isCleanedUp(v *jvmsource.Variable) bool {
	return len(v.Annotations) > 0 && l.unit.Owner().AnnotationsOn(&v.Declaration).Has(catalog.LombokCleanup)
}

// expr emits what running an expression does, and returns its value.
func (l *lowering) expr(e *types.Expr) Value {
	if e == nil {
		return nil
	}
	switch e.Kind {
	case jvmsource.Block, jvmsource.Finally, jvmsource.Catch:
		return l.block(e.Args)
	case jvmsource.If:
		return l.choice(e.At, l.expr(e.On), e.Arg(0), e.Arg(1))
	case jvmsource.Switch:
		return l.arms(e)
	case jvmsource.Loop:
		l.loop(e)
	case jvmsource.Try:
		return l.try(e)
	case jvmsource.Monitor:
		l.holding(e.At, Acquire{Resource: catalog.Monitor}, func() { l.block(e.Args) })
	case jvmsource.Return, jvmsource.Throw, jvmsource.Break, jvmsource.Continue:
		l.exit(e)
	case jvmsource.Declare:
		return l.declare(e)
	case jvmsource.Assign:
		return l.assign(e)
	case jvmsource.Lambda:
		return l.lambda(e)
	case jvmsource.Call:
		return l.call(e)
	case jvmsource.New:
		return l.creation(e)
	case jvmsource.Operation:
		return l.operation(e)
	default:
		return l.operand(e)
	}
	return nil
}

func (l *lowering) exprs(exprs []*types.Expr) []Value {
	values := make([]Value, len(exprs))
	for i, e := range exprs {
		values[i] = l.expr(e)
	}
	return values
}

func (l *lowering) exit(e *types.Expr) {
	v := l.passed(e.On)
	if e.Kind == jvmsource.Break && l.yields != NoSlot && v != nil {
		l.set(l.yields, v)
	}
	l.emit(e.At, Exit{Kind: e.Kind, Value: v})
}

// into returns the ops of an expression, which leave its value in a slot. The slot is made for the first that has one.
func (l *lowering) into(slot *Slot, code func() Value) []*Op {
	return l.capture(func() {
		v := code()
		if v == nil {
			return
		}
		if *slot == NoSlot {
			*slot = l.newSlot()
		}
		l.set(*slot, v)
	})
}

func valueIn(slot Slot) Value {
	if slot == NoSlot {
		return nil
	}
	return slot
}

// valued returns the value of a branch's expression. One that is a statement has none.
func (l *lowering) valued(e *types.Expr) Value {
	v := l.expr(e)
	if e == nil || e.Kind == jvmsource.Block && !l.unit.Owner().Kotlin() {
		return nil
	}
	return v
}

func (l *lowering) choice(at model.Text, test Value, then, otherwise *types.Expr) Value {
	result := NoSlot
	b := Branch{Test: test}
	b.Then = l.afterFailure(then, l.into(&result, func() Value { return l.valued(then) }))
	b.Else = l.afterFailure(otherwise, l.into(&result, func() Value { return l.valued(otherwise) }))
	if len(b.Then)+len(b.Else) > 0 {
		l.emit(at, b)
	}
	return valueIn(result)
}

// afterFailure gives the ops of a branch the doubt of a catch block, if the branch logs an error or ends in a throw.
func (l *lowering) afterFailure(branch *types.Expr, ops []*Op) []*Op {
	isPlainGuard := len(ops) == 0 || len(ops) == 1 && isExit(ops[0])
	if isPlainGuard || branch.Kind != jvmsource.Block || len(branch.Args) == 0 {
		return ops
	}
	throws := branch.Args[len(branch.Args)-1].Kind == jvmsource.Throw &&
		!slices.ContainsFunc(ops, func(op *Op) bool { return op.has(leavesNormally) })
	if !throws && !slices.ContainsFunc(branch.Args, logsError) {
		return ops
	}
	failed := Chance{Yes: model.AfterFailure, No: model.Impossible}
	return l.capture(func() { l.emit(branch.At, Branch{Test: failed, Then: ops}) })
}

func logsError(e *types.Expr) bool {
	return e.Kind == jvmsource.Call && slices.Contains(catalog.ErrorLevels, e.Name) && e.Owner != nil &&
		e.Owner.Row == catalog.Find(catalog.LoggerType)
}

func (l *lowering) arms(e *types.Expr) Value {
	if e.On == nil || e.On.Type.Class != nil && e.On.Type.Row == catalog.Find(catalog.BooleanType) {
		return l.conditions(l.expr(e.On), e.On != nil, e.Args)
	}
	s, result := Switch{Subject: l.expr(e.On)}, l.newSlot()
	outer := l.yields
	l.yields = result
	hasOps := false
	for _, written := range e.Args {
		arm := Arm{Default: written.On == nil, Falls: written.Falls}
		if written.On != nil {
			arm.Labels = l.labels(written.On.Args)
		}
		arm.Body = l.into(&result, func() Value { return l.block(written.Args) })
		hasOps = hasOps || len(arm.Body) > 0
		s.Arms = append(s.Arms, arm)
	}
	l.yields = outer
	if !hasOps {
		return nil
	}
	l.emit(e.At, s)
	return result
}

func (l *lowering) labels(written []*types.Expr) []string {
	var labels []string
	for _, label := range written {
		switch label.Kind {
		case types.Constant, types.TypeName:
			labels = append(labels, label.Name)
		case jvmsource.String:
			labels = append(labels, label.At.String())
		default:
			return nil
		}
	}
	return labels
}

// conditions lowers a when with no subject, or one on a boolean, as a chain of ifs.
func (l *lowering) conditions(subject Value, hasSubject bool, arms []*types.Expr) Value {
	if len(arms) == 0 {
		return nil
	}
	arm := arms[0]
	if arm.On == nil {
		return l.block(arm.Args)
	}
	test := l.expr(arm.On.Arg(0))
	if hasSubject {
		test = equal(subject, test)
	}
	result := NoSlot
	b := Branch{Test: test}
	b.Then = l.into(&result, func() Value { return l.block(arm.Args) })
	b.Else = l.into(&result, func() Value { return l.conditions(subject, hasSubject, arms[1:]) })
	if len(b.Then)+len(b.Else) > 0 {
		l.emit(arm.At, b)
	}
	return valueIn(result)
}

func (l *lowering) loop(e *types.Expr) {
	before := l.assignments
	if e.Var == nil {
		body := l.capture(func() {
			l.expr(e.On)
			l.block(e.Args)
		})
		l.repeat(e.At, Loop{Body: body, Assigns: l.assignments > before}, NoSlot)
		return
	}
	over := l.expr(e.On)
	l.touch(e.On, over)
	element := l.newSlot()
	l.bind(e.Var, element)
	loop := Loop{Over: over, Selects: selects(e.Args, e.Var), Once: e.On.HasOneElement()}
	loop.Body = l.capture(func() { l.block(e.Args) })
	loop.Assigns = l.assignments > before
	l.repeat(e.At, loop, element)
}

func (l *lowering) repeat(at model.Text, loop Loop, element Slot) {
	if len(loop.Body) > 0 {
		l.emit(at, loop).Result = element
	}
}

// selects reports whether code tests the element of a loop, and so may pass over some.
func selects(body []*types.Expr, element *jvmsource.Variable) bool {
	found := false
	for _, statement := range body {
		statement.Walk(func(e *types.Expr) {
			if e.Kind == jvmsource.If || e.Kind == jvmsource.Switch {
				e.On.Walk(func(operand *types.Expr) { found = found || operand.Var == element })
			}
		})
	}
	return found
}

func (l *lowering) try(e *types.Expr) Value {
	result := NoSlot
	var t Try
	t.Body = l.into(&result, func() (v Value) {
		var resources []*types.Expr
		if e.On != nil {
			resources = e.On.Args
		}
		l.withResources(resources, func() { v = l.valued(e.Args[0]) })
		return v
	})
	for _, part := range e.Args[1:] {
		ops := l.capture(func() { l.expr(part) })
		if part.Kind == jvmsource.Catch {
			t.Catches = append(t.Catches, ops)
		} else {
			t.Finally = ops
		}
	}
	if len(t.Body)+len(t.Finally) > 0 || slices.ContainsFunc(t.Catches, func(ops []*Op) bool { return len(ops) > 0 }) {
		l.emit(e.At, t)
	}
	return valueIn(result)
}

func (l *lowering) withResources(resources []*types.Expr, code func()) {
	if len(resources) == 0 {
		code()
		return
	}
	l.expr(resources[0])
	l.closing(resources[:1], func() { l.withResources(resources[1:], code) })
}

// closing runs code, and then closes the variable that a declaration or a name stands for.
func (l *lowering) closing(resource []*types.Expr, code func()) {
	variable := *resource[0]
	variable.Kind = types.Local
	body := l.capture(code)
	l.emit(variable.At, Try{Body: body, Finally: l.capture(func() { l.close(&variable, l.operand(&variable)) })})
}

// close gives back what a value stands for, and calls the close method of an own class.
func (l *lowering) close(e *types.Expr, v Value) {
	if methods := e.Type.Methods(catalog.CloseMethod); len(methods) > 0 {
		l.ownCall(&types.Expr{Kind: jvmsource.Call, Name: catalog.CloseMethod, At: e.At, On: e, Owner: e.Type.Class,
			Methods: methods[:1]}, v)
	}
	if v != nil && !l.isStatement(e) {
		l.emit(e.At, Release{v})
	}
}

func (l *lowering) declare(e *types.Expr) Value {
	v := l.expr(e.On)
	if !e.Var.Reassigned && e.On != nil {
		l.definitions[e.Var] = e.On
	}
	if from, isSlot := v.(Slot); isSlot && !e.Var.Reassigned && !e.Type.Is(catalog.Container) &&
		e.On.Kind != types.Local {
		l.bind(e.Var, from)
		return v
	}
	if v != nil || e.Var.Reassigned || e.Type.Is(catalog.Container) {
		l.bind(e.Var, l.result(e.At, Set{v}))
	}
	return v
}

func (l *lowering) assign(e *types.Expr) Value {
	v := l.expr(e.Arg(0))
	if e.On.Kind != types.Local {
		l.expr(e.On.On)
		l.escape(e.At, v, l.storeOf(e.On))
		return v
	}
	if e.Name != "=" {
		v = nil
	}
	if slot, known := l.slots[local{l.unit, e.On.Var}]; known {
		l.set(slot, v)
		l.assignments++
	}
	// What a lambda assigns to a local of the code around it is not followed.
	for outer := l.outer; outer != nil; outer = outer.outer {
		if slot, known := l.slots[local{outer.unit, e.On.Var}]; known {
			outer.set(slot, nil)
			l.escape(e.At, v, Elsewhere)
		}
	}
	return v
}

// storeOf tells a field of a bean, which outlives every request, from that of an object that somebody may close.
func (l *lowering) storeOf(target *types.Expr) Store {
	field := target.Field()
	if field.Found() && (field.Static() || target.On.Kind == types.This && isSingleton(l.unit.Self)) {
		return InSingleton
	}
	return Elsewhere
}

func (l *lowering) escape(at model.Text, v Value, into Store) {
	switch v.(type) {
	case Slot, Union, Either, Derived:
		l.emit(at, Escape{Value: v, Into: into})
	}
}
