package jvm

import (
	"slices"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// lowering turns a method's syntax into ops.
type lowering struct {
	*analysis
	in      scope
	current *unit
	ops     []*op
	blocks  map[*jvmsource.Variable][]*op // the lambdas that locals hold
	futures map[*jvmsource.Node]*op       // the last op of each call
}

func (a *analysis) lower(u *unit) {
	if u.lowered {
		return
	}
	u.lowered = true
	l := &lowering{analysis: a, current: u, blocks: map[*jvmsource.Variable][]*op{}, futures: map[*jvmsource.Node]*op{}}
	l.in = scope{Program: a.Program, class: u.method.Class, self: u.self, inferred: map[*jvmsource.Variable]typed{}}
	u.advice = l.capture(l.advise)
	u.body = l.capture(func() { l.read(u.method.Body()) })
	if err := u.method.Err(); err != nil {
		a.giveUp(u.method.Text.Pos().File, err)
	}
	switch {
	case !u.method.Source.Present():
		u.body = l.capture(l.generated)
	case u.method.Is(jvmsource.Synchronized) || u.method.Annotation("Synchronized") != nil && l.in.class.File.Kotlin:
		u.body = l.capture(func() { l.emit(u.method.Text, monitor{}, u.body...) })
	}
}

func (l *lowering) emit(at model.Text, action action, body ...*op) {
	l.ops = append(l.ops, &op{at: at, unit: l.current, action: action, body: body})
	switch action := action.(type) {
	case call:
		for _, target := range action.targets {
			target.callers = append(target.callers, l.current)
		}
	case transaction:
		l.current.starts = l.current.starts || action.suspends() || action.timeout.Present()
	case statement:
		l.current.starts = l.current.starts || action.raw
	case spawn:
		l.current.starts = l.current.starts || action.workers.Own || action.workers.Sizing != ByCode || action.workers.Displaced.Valid()
	case remote, repeat:
		l.current.starts = true
	}
}

func (l *lowering) capture(read func()) []*op {
	outer := l.ops
	l.ops = nil
	read()
	captured := l.ops
	l.ops = outer
	return captured
}

func (l *lowering) readAll(nodes []*jvmsource.Node) []*op {
	return l.capture(func() {
		for _, n := range nodes {
			l.read(n)
		}
	})
}

// read emits what running n does, and returns its type.
func (l *lowering) read(n *jvmsource.Node) typed {
	if n == nil {
		return typed{}
	}
	switch n.Kind {
	case jvmsource.Lambda, jvmsource.Reference: // only what they are passed to runs them
		return typed{}
	case jvmsource.Declare:
		if l.read(n.Var.Value); n.Var.Value != nil && n.Var.Value.Var == nil {
			l.blocks[n.Var] = l.block(n.Var.Value)
		}
		return typed{}
	case jvmsource.Block:
		l.readBlock(n)
		return typed{}
	case jvmsource.Branch:
		l.read(n.On)
		l.readWays(n.Args...)
		return typed{}
	}
	receiver := l.read(n.On)
	for _, arg := range n.Args {
		l.readArgument(arg)
	}
	if n.Kind == jvmsource.Call {
		before := len(l.ops)
		if l.readCall(receiver, n); len(l.ops) > before {
			l.futures[n] = l.ops[len(l.ops)-1]
		}
		l.readWait(n)
	}
	return l.in.typeOn(receiver, n)
}

// readWait marks the call whose future is waited for with no deadline.
func (l *lowering) readWait(n *jvmsource.Node) {
	future := n.On
	if future == nil || len(n.Args) > 0 || n.Name != "get" && n.Name != "join" {
		return
	}
	if future.Var != nil {
		future = future.Var.Value
	}
	if o := l.futures[future]; o != nil {
		o.awaited = true
	}
}

// readArgument spares the look-up of names whose type nobody asks for.
func (l *lowering) readArgument(n *jvmsource.Node) {
	for n != nil && n.Kind == jvmsource.Name {
		n = n.On
	}
	l.read(n)
}

func (l *lowering) readBlock(n *jvmsource.Node) {
	switch n.Name {
	case "synchronized":
		l.emit(n.Text, monitor{}, l.readAll(n.Args)...)
	case "catch":
		if ops := l.readAll(n.Args); len(ops) > 0 {
			l.emit(n.Text, branch{[]way{{ops, true}}})
		}
	default:
		l.ops = append(l.ops, l.readAll(n.Args)...)
	}
}

func (l *lowering) readWays(nodes ...*jvmsource.Node) {
	var ways []way
	for i, n := range nodes {
		if ops := l.readAll(nodes[i : i+1]); len(ops) > 0 {
			ways = append(ways, way{ops, leaves(n)})
		}
	}
	if len(ways) > 0 {
		l.emit(model.Text{}, branch{ways})
	}
}

func leaves(n *jvmsource.Node) bool {
	if n.Kind == jvmsource.Block && n.Name == "" && len(n.Args) > 0 {
		return leaves(n.Args[len(n.Args)-1])
	}
	return n.Kind == jvmsource.Block && n.Name == "throw"
}

// block returns what running an argument does: a lambda, a method reference, a task or a variable that holds one.
func (l *lowering) block(n *jvmsource.Node) []*op {
	return l.capture(func() {
		switch {
		case n.Kind == jvmsource.Lambda:
			l.ops = l.readAll(n.Args)
		case n.Kind == jvmsource.Reference:
			l.readCall(l.in.typeOf(n.On), n)
		case n.Kind == jvmsource.Cast && n.On != nil:
			l.ops = l.block(n.On)
		case n.Class != nil:
			l.ops = l.methodsOf(n.Class, func(m *jvmsource.Method) bool { return !m.Constructor })
		case n.Kind == jvmsource.Name && n.Var != nil:
			l.run(n.Var, n.Text)
		case n.Kind == jvmsource.Call && len(n.Args) == 1 && n.Args[0].Kind == jvmsource.Lambda && isFunctionType(n.Name):
			l.ops = l.block(n.Args[0])
		case isConstruction(n):
			if task := l.Class(n.Name, l.in.class); l.Extends(task, "Runnable", "Callable", "Thread", "TimerTask") {
				l.emit(n.Text, call{targets: l.unitsNamed(task, "run", "call")})
			}
		}
	})
}

func (l *lowering) unitsNamed(self *jvmsource.Class, names ...string) []*unit {
	var units []*unit
	for _, name := range names {
		for _, method := range l.in.methods(self, &jvmsource.Node{Name: name}) {
			units = append(units, l.unit(method, self))
		}
	}
	return units
}

// methodsOf reads methods of an anonymous class as if they were lambdas.
func (l *lowering) methodsOf(class *jvmsource.Class, wanted func(*jvmsource.Method) bool) []*op {
	return l.capture(func() {
		for _, method := range class.Methods {
			if wanted(method) {
				l.read(method.Body())
			}
		}
	})
}

// run emits the run of the lambda that a local or a parameter holds, and reports whether it may hold one.
func (l *lowering) run(v *jvmsource.Variable, at model.Text) bool {
	if ops := l.blocks[v]; len(ops) > 0 {
		l.emit(at, invoke{}, ops...)
		return true
	}
	holdsCode := isFunctionType(v.Type.Simple()) && slices.Contains(l.current.method.Params, v)
	if holdsCode {
		l.emit(at, invoke{v})
	}
	return holdsCode
}

func isFunctionType(name string) bool {
	return endingIn("Runnable", "Callable", "Supplier", "Function", "Consumer", "Callback", "Operator", "Predicate", "Action", "Work", "Executable")(name)
}

func (l *lowering) readCall(receiver typed, n *jvmsource.Node) {
	held := n.Var
	if n.On != nil && n.On.Kind == jvmsource.Name {
		held = n.On.Var
	}
	if held != nil && l.run(held, n.Text) {
		return
	}
	owner, methods := l.in.methodsFor(receiver, n)
	if len(methods) == 0 || isConstruction(n) {
		l.libraryCall(receiver, owner, n)
		return
	}
	if c := l.resolve(receiver, owner, l.overloads(methods, n), n); len(c.targets) > 0 {
		for i, arg := range n.Args {
			ops := l.block(arg)
			if len(ops) == 0 && publishes(c.targets[0].method, parameterFor(c.targets[0].method, n, i)) {
				ops = l.capture(func() { l.publish(n.Text, l.in.typeOf(arg)) })
			}
			if len(ops) > 0 || arg.Kind == jvmsource.Lambda {
				c.passes = append(c.passes, passed{n, i, ops})
			}
		}
		l.emit(n.Text, c)
	}
}

// overloads keeps the methods whose parameters fit the arguments best.
func (l *lowering) overloads(methods []*jvmsource.Method, n *jvmsource.Node) []*jvmsource.Method {
	if len(methods) == 1 {
		return methods
	}
	var best []*jvmsource.Method
	top := 0
	for _, method := range methods {
		switch score := l.fit(method, n); {
		case best == nil || score > top:
			best, top = []*jvmsource.Method{method}, score
		case score == top:
			best = append(best, method)
		}
	}
	return best
}

func (l *lowering) fit(method *jvmsource.Method, n *jvmsource.Node) int {
	score := 0
	if len(method.Params) == len(n.Args) {
		score++
	}
	for i, arg := range n.Args {
		param := parameterFor(method, n, i)
		if param == nil {
			return -len(n.Args) * 4
		}
		switch given := l.in.typeOf(arg); {
		case given.derived:
		case strings.EqualFold(given.Simple(), param.Type.Simple()):
			score += 2
		case differ(l.in, given, typed{Type: param.Type, in: method.Class}):
			score -= 4
		}
	}
	return score
}

// resolve finds what a call runs, and whether it goes through Spring's proxy.
func (l *lowering) resolve(receiver typed, owner *jvmsource.Class, methods []*jvmsource.Method, n *jvmsource.Node) call {
	var c call
	objects := []*jvmsource.Class{owner}
	switch {
	case isStatic(methods[0]):
		objects[0] = methods[0].Class
	case n.On == nil || isThis(n.On) || n.On.Name == "super" || methods[0].Receiver.Name != "":
		c.proxied = l.switches["EnableTransactionManagement"].constant("mode") == "ASPECTJ"
	case !l.isBuilt(n.On):
		objects, c.proxied = l.objectsOf(l.in, receiver, n.On), true
	}
	for _, self := range objects {
		for _, method := range methods {
			if n.On == nil || n.On.Name != "super" {
				method = l.implementation(method, self)
			}
			c.targets = append(c.targets, l.unit(method, self))
		}
	}
	c.unsure = len(c.targets) > 1
	return c
}

// isBuilt reports whether the code makes the object itself, so that it has no proxy.
func (l *lowering) isBuilt(n *jvmsource.Node) bool {
	if v := l.in.variable(n); v.Variable != nil {
		n = v.Value
	}
	return n != nil && isConstruction(n) && !isAbstractOrMissing(l.Class(n.Name, l.in.class))
}

func isAbstractOrMissing(class *jvmsource.Class) bool { return class == nil || isAbstract(class) }
