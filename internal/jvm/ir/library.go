package ir

import (
	"slices"
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/beans"
	"poolcheck/internal/jvm/catalog"
	"poolcheck/internal/jvm/types"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// site is the call of a library's method, with the values of its receiver and its arguments.
type site struct {
	*types.Expr
	on   Value
	args []Value
}

// functions returns the arguments that are code to run.
func (s site) functions() []Value {
	var functions []Value
	for i, arg := range s.Args {
		if arg = arg.Bare(); arg == nil || s.args[i] == nil {
			continue
		}
		isCollector := arg.Kind == jvmsource.Call && arg.Gives() == catalog.Arguments && s.Row.Runs == catalog.ForEach
		if arg.Kind == jvmsource.Lambda || arg.Anonymous() != nil || arg.Type.Holds(catalog.Function) || isCollector ||
			arg.Type.FunctionalMethod() != nil || arg.Kind == types.Local && !arg.Type.Catalogued() && !arg.Type.Own() {
			functions = append(functions, s.args[i])
		}
	}
	return functions
}

// libraryCall emits what a call does whose code is not in the program.
func (l *lowering) libraryCall(e *types.Expr, on Value) Value {
	s := site{Expr: e, on: on, args: l.tasks(e, l.exprs(e.Args))}
	if l.Access(e.Owner) != beans.NoAccess && e.Row == nil && e.On.Kind != types.This {
		return l.repositoryCall(s, catalog.RepositoryQuery.Does)
	}
	l.readURL(e)
	if e.Row == nil {
		return l.unknownCall(s)
	}
	if e.Owner.Is(catalog.Container) && e.Does() != catalog.Keep {
		l.touch(e.On, on)
	}
	if e.Owner.Is(catalog.Function) && e.Gives() == catalog.Nothing && e.Does() == catalog.NoEffect &&
		catalog.IsFunctionMethod(e.Name) {
		return l.functionCall(s)
	}
	switch does := e.Does(); {
	case does >= catalog.Query && does <= catalog.Prepare:
		return l.databaseCall(s)
	case does == catalog.Remote || does == catalog.Sleep:
		return l.remoteCall(s)
	case does == catalog.RemoteLater:
		return l.remoteFuture(s)
	case does == catalog.SpawnAndWait && isPlainContext(e.Arg(0)):
		return l.invoke(s.At, union(s.functions()...), s.given())
	case does == catalog.Spawn || does == catalog.SpawnAndWait:
		return l.spawn(s)
	case does == catalog.Transact || does == catalog.Guarded || does == catalog.Retry || does == catalog.CloseAfter:
		return l.wrapped(s)
	case e.Row.Opens != catalog.NoResource || does == catalog.Connect:
		return l.open(s)
	}
	l.effect(s)
	return l.give(s, l.runFunctions(s))
}

// isPlainContext reports whether a coroutine's context has no dispatcher, so that the coroutine stays on its thread.
func isPlainContext(context *types.Expr) bool {
	return context != nil && slices.Contains(catalog.PlainContexts, context.Name)
}

// functionCall lowers the call of a function's one method.
func (l *lowering) functionCall(s site) Value {
	if s.on == nil {
		return nil
	}
	return l.result(s.At, Call{Receiver: s.on, Args: s.args})
}

// effect emits the effects that need no result.
func (l *lowering) effect(s site) {
	switch s.Does() {
	case catalog.Close:
		if s.Owner.Is(catalog.Built) && !s.Owner.Is(catalog.Executor|catalog.Client) {
			s.on = l.built(s.On)
		}
		l.release(s.At, s.on)
	case catalog.CloseArgs:
		if s.Row.Runs == catalog.Never {
			l.release(s.At, l.closeables(s))
		}
	case catalog.Begin, catalog.End:
		if s.on != nil {
			l.emit(s.At, SessionStep{Session: s.on, Begins: s.Does() == catalog.Begin})
		}
	case catalog.Keep:
		l.keep(s)
	case catalog.KeepOnThread:
		l.escape(s.At, union(s.args...), InThreadLocal)
	case catalog.SelectPool:
		l.emit(s.At, Select{Pool: selectedPool(l.EvaluateWith(s.Arg(0), l.definitions))})
	case catalog.Publish:
		if len(s.args) == 1 {
			l.emit(s.At, Publish{Event: s.args[0], Class: s.Args[0].Type.Class})
		}
	case catalog.Synchronize:
		l.synchronize(s)
	case catalog.Latch, catalog.Subprocess:
		l.emit(s.At, Wait{For: s.Does(), What: s.Owner.What(), Limit: l.waitLimit(s)})
	case catalog.Await:
		if futures := union(append(s.args, s.on)...); futures != nil {
			l.emit(s.At, Await{Futures: futures, Timed: len(s.args) > 0 && s.on != nil})
		}
	case catalog.Route:
		if functions := s.functions(); len(functions) > 0 {
			l.emit(s.At, Route{Handler: functions[len(functions)-1]})
		}
	case catalog.Fail:
		l.emit(s.At, Exit{Kind: jvmsource.Throw})
	case catalog.Require:
		if len(s.args) > 0 && s.args[0] != nil {
			l.when(s.At, not(s.args[0]), func() { l.emit(s.At, Exit{Kind: jvmsource.Throw}) })
		}
	}
}

func (l *lowering) release(at model.Text, v Value) {
	if v != nil {
		l.emit(at, Release{v})
	}
}

// keep adds to a container in a local. What goes into any other is out of sight.
func (l *lowering) keep(s site) {
	on := s.On.Bare()
	slot, isOwn := l.slots[local{l.unit, on.Var}]
	if added := union(s.args...); on.Kind == types.Local && isOwn && added != nil {
		l.set(slot, Union{slot, added})
		l.escape(s.At, added, Elsewhere)
		return
	}
	l.hand(s.Expr, s.args)
}

// runFunctions runs the lambdas of a call as its row says, and returns their result.
func (l *lowering) runFunctions(s site) Value {
	functions := s.functions()
	if len(functions) == 0 || s.Does() == catalog.Route || s.Does() == catalog.Synchronize || s.Does() == catalog.Keep {
		return nil
	}
	timing := s.Row.Runs
	if timing == catalog.Maybe && s.On.IsPresent() {
		timing, functions = catalog.Now, functions[:1]
	}
	switch timing {
	case catalog.Never:
		if s.Gives() != catalog.Arguments {
			l.hand(s.Expr, s.args)
		}
		return nil
	case catalog.ForEach:
		return l.forEach(s, functions)
	case catalog.Now:
		return l.invoke(s.At, union(functions...), s.given())
	}
	result := l.newSlot()
	run := func() { l.set(result, l.invoke(s.At, functions[0], s.given())) }
	switch timing {
	case catalog.Caught:
		l.emit(s.At, Try{Body: l.capture(run), Catches: [][]*Op{nil}})
	case catalog.Maybe:
		b := Branch{Then: l.capture(run)}
		if len(functions) > 1 {
			b.Test, b.Else = Chance{No: model.WhenMissing}, l.capture(func() { l.invoke(s.At, functions[1]) })
		}
		l.emit(s.At, b)
	default:
		l.when(s.At, Chance{Yes: timingDoubt(s)}, run)
	}
	return result
}

// given is what a lambda gets as its first parameter.
func (s site) given() Value {
	if s.Row.Passes == "this:A" && len(s.args) > 0 {
		return s.args[0]
	}
	return s.on
}

func timingDoubt(s site) model.Doubt {
	switch {
	case s.Row.Runs == catalog.OnFailure:
		return model.AfterFailure
	case s.Row.Runs == catalog.Perhaps:
		return model.ByLibrary
	case s.Row.Passes != "":
		return model.PastCache
	case isEarlyAnswer(s.On):
		return model.OnCondition
	}
	return model.WhenMissing
}

// isEarlyAnswer tells the call of an own guard that may answer a request by itself. It looks nothing up.
func isEarlyAnswer(e *types.Expr) bool {
	return e != nil && len(e.Methods) > 0 && e.Type.First().QualifiedName() == catalog.ResponseType
}

// forEach returns the union of the lambdas' results.
func (l *lowering) forEach(s site, functions []Value) Value {
	element, results := l.newSlot(), l.result(s.At, Set{})
	loop := Loop{Over: s.on, Once: s.On.HasOneElement()}
	if lambda := s.Arg(len(s.Args) - 1); lambda.Kind == jvmsource.Lambda && len(lambda.Vars) > 0 {
		loop.Selects = s.Gives() == catalog.Element || selects(lambda.Args, lambda.Vars[len(lambda.Vars)-1])
	}
	loop.Body = l.capture(func() {
		for _, function := range functions {
			result := l.invoke(s.At, function, element, element)
			if s.Does() == catalog.CloseArgs { // A stream closes those that flatMap gives it.
				l.release(s.At, result)
			}
			l.set(results, result)
		}
	})
	l.repeat(s.At, loop, element)
	if !loop.Once && isParallel(s.On) {
		l.when(s.At, Chance{Yes: model.InParallel}, func() {
			l.emit(s.At, Await{Futures: l.result(s.At, Pending{Task: union(functions...)})})
		})
	}
	return results
}

func isParallel(stream *types.Expr) bool {
	for e := stream; e != nil && e.Kind == jvmsource.Call && e.Type.Is(catalog.Container); e = e.On {
		if slices.Contains(catalog.ParallelMethods, e.Name) {
			return true
		}
		if e.Type.Class != stream.Type.Class { // It has been collected since.
			return false
		}
	}
	return false
}

// give returns what the result of a call stands for.
func (l *lowering) give(s site, results Value) Value {
	if stream := l.Library(catalog.StreamType); s.Owner.Extends(stream) && !s.Type.Extends(stream) {
		s.on = derive(catalog.Converted, s.on) // What a stream is collected into does not hold its connection.
	}
	switch gives := s.Gives(); gives {
	case catalog.Receiver:
		return s.on
	case catalog.Presence:
		if len(s.args) == 1 && s.Arg(0) != nil && !s.Arg(0).Type.Is(catalog.Text) { // A text may also be blank.
			return not(equal(s.args[0], Constant("null")))
		}
	case catalog.NotReceiver:
		if len(s.args) == 1 {
			return equal(s.args[0], Constant("null"))
		}
		if isKeptField(s.On) && s.On.Type.Is(catalog.Container) && s.On.Field().Value != nil {
			return Chance{Yes: model.FirstUse}
		}
		return not(s.on)
	case catalog.Element, catalog.Subset, catalog.Limited:
		return derive(gives, s.on)
	case catalog.Arguments:
		return union(s.args...)
	case catalog.Either:
		if s.Row.Runs != catalog.Never {
			return either(s.on, results)
		}
		if len(s.args) == 0 {
			return s.on
		}
		return either(s.on, union(s.args...))
	case catalog.LambdaResult:
		return results
	case catalog.Mapped:
		return union(derive(catalog.Mapped, s.on), derive(catalog.Product, results))
	case catalog.Converted, catalog.Formatted:
		return union(append(s.args, s.on)...)
	}
	if s.Does() == catalog.Proceed {
		return l.invoke(s.At, s.on)
	}
	return l.test(s)
}

// test returns the value of a call that code may branch on.
func (l *lowering) test(s site) Value {
	var v Value
	switch s.Gives() {
	case catalog.Equality:
		return l.equality(s)
	case catalog.Failed:
		v = Chance{Yes: model.Impossible}
	case catalog.InTransaction:
		v = InTransaction{}
	case catalog.Undecided:
		v = Chance{Yes: model.BehindFlag}
	case catalog.OneThread:
		v = Chance{Yes: model.OneAtATime}
	case catalog.Countdown:
		v = Countdown{}
	case catalog.Setting:
		return l.setting(s.Expr)
	case catalog.Profile:
		v = Holds{jvm.Condition{Profiles: []model.Text{l.Evaluate(s.Arg(0))}}}
	default:
		return nil
	}
	l.unit.Effects |= Decides
	return v
}

func (l *lowering) equality(s site) Value {
	sides, values := s.Args, s.args
	if len(sides) == 1 {
		sides, values = []*types.Expr{s.On, sides[0]}, []Value{s.on, values[0]}
	}
	if len(sides) != 2 {
		return nil
	}
	for i, side := range sides {
		switch {
		case side.Kind == jvmsource.String:
			values[i] = Text{side.At}
		case side.Kind == types.Constant && side.On != nil && isBoolean(side.Type):
			values[i] = Constant(strings.ToLower(side.Name))
		}
	}
	return equal(values[0], values[1])
}

// unknownCall lowers a call that no row describes.
func (l *lowering) unknownCall(s site) Value {
	switch {
	case s.on != nil && catalog.IsFunctionMethod(s.Name) && l.mayBeFunction(s):
		return l.functionCall(s)
	case l.mayBeRemote(s):
	case s.On != nil && s.Owner == nil && len(l.byName()[s.Name]) > 0:
		l.emit(s.At, Unknown{Reason: "the type of what " + s.Name + " is called on is not known", Name: s.Name})
	}
	l.hand(s.Expr, s.args)
	if s.Name == catalog.InMethod && len(s.Args) == 1 && s.Args[0].Type.Is(catalog.Container) {
		return s.args[0] // The query that takes this condition is about all those rows.
	}
	return partOf(types.Field{}, append(s.args, s.on)...)
}

// mayBeFunction tells a receiver that a lambda may stand for though we do not know its type as a function's: an element
// of a container, or a parameter of some library's type.
func (l *lowering) mayBeFunction(s site) bool {
	if s.Owner == l.Library(catalog.ObjectType) {
		return true
	}
	isParameter := s.On.Kind == types.Local && l.definitions[s.On.Var] == nil
	return isParameter && s.Owner != nil && model.HasAnySuffix(s.Owner.Name, catalog.FunctionSuffixes...)
}

// wrapped lowers a call that runs its lambda inside something.
func (l *lowering) wrapped(s site) Value {
	functions := s.functions()
	// It decorates the function that it is called on.
	if len(functions) == 0 && s.Does() == catalog.Guarded && s.on != nil {
		return l.decorate(s)
	}
	result := l.newSlot()
	run := func() {
		if len(functions) > 0 {
			l.set(result, l.invoke(s.At, functions[0], s.given()))
		}
	}
	switch s.Does() {
	case catalog.Transact:
		transaction := &Transaction{Propagation: catalog.Required}
		if s.Owner.Is(catalog.Built) {
			transaction = &Transaction{Definition: l.built(s.On)}
		}
		l.holding(s.At, Acquire{Resource: catalog.Transaction, Transaction: transaction}, run)
	case catalog.Guarded:
		l.holding(s.At, l.guard(s), run)
	case catalog.Retry:
		layer := &Layer{Name: "RetryTemplate in " + l.unit.Label(), At: s.At.Pos(), Recovers: len(s.Args) > 1}
		l.emit(s.At, Retry{Layer: layer, Template: l.built(s.On), Body: l.capture(run)})
	default:
		l.emit(s.At, Try{Body: l.capture(run), Finally: l.capture(func() { l.close(s.On, s.on) })})
	}
	return result
}

// guard describes the lock or the permit of a call. A static method gets its holder as the first argument.
func (l *lowering) guard(s site) Acquire {
	a := Acquire{Resource: s.Row.Opens, Class: s.Owner}
	switch {
	case a.Resource == catalog.Monitor:
	case a.Resource == catalog.Permit && l.definitionOf(s.On).Gives() != catalog.Nothing &&
		l.definitionOf(s.On).Owner.Is(catalog.Container):
		// One out of a map limits only the callers with its key.
	case s.On.Kind == types.TypeName || !s.Owner.Is(catalog.Built):
		a.From = l.built(s.Arg(0))
	default:
		a.From = l.built(s.On)
	}
	if !s.Owner.Extends(l.Library(catalog.SemaphoreType)) && a.Resource == catalog.Permit {
		a.Limit = model.Literal("0")
	}
	return a
}

func (l *lowering) decorate(s site) Value {
	function := &jvmsource.Variable{}
	l.bind(function, l.result(s.At, Set{s.on}))
	return l.closure(&Unit{}, nil, func(inner *lowering) {
		slot, _ := inner.slotOf(function)
		inner.holding(s.At, inner.guard(s), func() { inner.invoke(s.At, slot) })
	})
}

// open lowers a call that takes a resource.
func (l *lowering) open(s site) Value {
	a := Acquire{
		Resource: s.Row.Opens,
		Class:    s.Owner,
		What:     s.Owner.Simple() + "." + s.Name,
		Attempt:  s.Gives() == catalog.Attempt,
	}
	switch {
	case s.Does() == catalog.Connect:
		a.Resource, a.Unpooled = catalog.Connection, true
		if len(s.Args) > 0 {
			a.Limit = l.EvaluateWith(s.Args[0], l.definitions)
		}
	case a.Resource == catalog.Transaction:
		a.Transaction, a.From = &Transaction{Definition: l.built(s.Arg(0))}, l.built(s.On)
		if s.Args[0].Kind == types.Literal {
			a.Transaction = &Transaction{Propagation: catalog.Required}
		}
	case a.Resource == catalog.Lock || a.Resource == catalog.Permit:
		guard := l.guard(s)
		a.From, a.Limit = guard.From, guard.Limit
		if a.Attempt {
			a.Limit = l.waitLimit(s)
		}
		if a.Attempt && !a.Limit.Present() {
			a.Limit = model.Literal("0")
		}
	case s.On.Kind == types.TypeName && a.Resource == catalog.Borrowed && s.Arg(0) != nil &&
		s.Args[0].Type.Is(catalog.DataSource):
		a.From = l.built(s.Args[0])
	case s.Owner.Is(catalog.Built):
		a.From = l.built(s.On)
	}
	return l.result(s.At, a)
}

// waitLimit evaluates the time that a call waits at most. It is absent where the call is given none.
func (l *lowering) waitLimit(s site) model.Text {
	if len(s.Args) < 2 {
		if len(s.Args) == 1 && !s.Args[0].Type.Is(catalog.Number) {
			return l.EvaluateWith(s.Args[0], l.definitions)
		}
		return model.Text{}
	}
	amount := s.Args[0]
	if s.Owner.Is(catalog.Throttle) { // A number of permits may come first.
		amount = s.Args[len(s.Args)-2]
	}
	unit := types.UnitOf(l.EvaluateWith(s.Args[len(s.Args)-1], l.definitions))
	if limit := types.WithUnit(l.EvaluateWith(amount, l.definitions), unit); limit.Present() {
		return limit
	}
	return types.Computed(s.At)
}

func (l *lowering) spawn(s site) Value {
	spawn := Spawn{Task: union(s.functions()...), Library: s.Row.Fixes[catalog.Name]}
	spawn.NewThread = s.Row.Fixes[catalog.Max] == catalog.Unlimited
	spawn.Owned = spawn.NewThread && s.On.Field().Found()
	switch i := slices.IndexFunc(s.Args, func(arg *types.Expr) bool { return arg.Type.Is(catalog.Executor) }); {
	case s.Owner.Is(catalog.Executor | catalog.Scheduler):
		spawn.Executor = l.built(s.On)
	case i >= 0:
		spawn.Executor = l.built(s.Args[i])
	case spawn.Task == nil && s.On.Type.Own(): // It is a subclass of Thread.
		spawn.Task = union(s.on, Instance{Class: s.On.Type.Class})
	case spawn.Task == nil:
		spawn.Task = s.on
	}
	if spawn.Task == nil && len(s.args) > 0 {
		spawn.Task = s.args[0]
	}
	future := l.result(s.At, spawn)
	if s.Does() == catalog.SpawnAndWait {
		l.emit(s.At, Await{Futures: future, Timed: s.Owner.Is(catalog.Executor) && len(s.Args) > 1})
	}
	if s.Gives() == catalog.Either {
		return union(s.on, future)
	}
	return future
}

// synchronize lowers the callbacks that the code registers with the running transaction.
func (l *lowering) synchronize(s site) {
	if len(s.args) != 1 {
		return
	}
	callback := s.args[0]
	if class := s.Args[0].Type.Class; callback == nil && class.Own() {
		callback = Instance{Class: class}
	}
	for _, phase := range []Phase{BeforeCommit, AfterCommit} {
		names := catalog.BeforeCommit
		if phase == AfterCommit {
			names = catalog.AfterCommit
		}
		l.emit(s.At, Defer{Phase: phase, Body: l.capture(func() {
			for _, name := range names {
				l.emit(s.At, Call{Receiver: callback, Name: name})
			}
		})})
	}
}

func selectedPool(name model.Text) beans.Pool {
	switch {
	case !name.Present():
		return beans.PrimaryPool
	case !name.Known() || strings.ContainsAny(name.String(), "#$"): // It is an expression.
		return beans.UnknownPool
	}
	return beans.Pool(name.String())
}
