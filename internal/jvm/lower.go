package jvm

import (
	"poolcheck/internal/model"
	"poolcheck/internal/source"
	"poolcheck/parsers/jvmsource"
)

// lowering turns a method's syntax into ops.
type lowering struct {
	*analysis
	in      scope
	current *unit
	ops     []*op
	locks   bool                          // the method takes a Lock
	blocks  map[*jvmsource.Variable][]*op // the lambdas that locals hold
	futures map[*jvmsource.Node]*op       // the last op of each call
	clients map[*jvmsource.Variable]Client
}

// lowerAll lowers units on all cores. One that names threads, a cap or a retry is lowered again in its turn,
// so that the registry does not depend on scheduling.
func (a *analysis) lowerAll(units []*unit) []*unit {
	var unread []*unit
	for _, u := range units {
		if !u.lowered {
			u.lowered, unread = true, append(unread, u)
		}
	}
	for i, done := range source.Map(unread, func(u *unit) bool {
		apart := &analysis{wiring: a.wiring}
		apart.translate(u)
		return apart.registry.empty()
	}) {
		u := unread[i]
		if !done {
			a.translate(u)
		}
		for _, callee := range u.callees {
			callee.callers = append(callee.callers, u)
		}
	}
	return units
}

func (a *analysis) lower(u *unit) {
	if !u.lowered {
		a.lowerAll([]*unit{u})
	}
}

// lowerReachable lowers all that units lead to, which the walk would do on one core.
func (a *analysis) lowerReachable(units []*unit) {
	seen := map[*unit]bool{}
	for len(units) > 0 {
		var next []*unit
		for _, u := range a.lowerAll(units) {
			if !seen[u] {
				seen[u], next = true, append(next, u.callees...)
			}
		}
		units = next
	}
}

func (a *analysis) translate(u *unit) {
	l := &lowering{analysis: a, current: u, blocks: map[*jvmsource.Variable][]*op{}, futures: map[*jvmsource.Node]*op{}, clients: map[*jvmsource.Variable]Client{}}
	l.in = scope{Program: a.Program, class: u.method.Class, self: u.self, inferred: map[*jvmsource.Variable]typed{}}
	u.callees, u.starts = nil, false
	u.advice = l.capture(l.advise)
	if isRouter(u.method) {
		u.body = l.capture(l.readRoutes)
	} else {
		u.body = l.capture(func() { l.read(u.method.Body()) })
	}
	if err := u.method.Err(); err != nil {
		a.giveUp(pathOf(u.method.Class), err)
	}
	switch {
	case !u.method.Source.Present():
		u.body = l.capture(l.generated)
	case u.method.Is(jvmsource.Synchronized) || u.method.Annotation("Synchronized") != nil && l.in.class.File.Kotlin:
		u.body = l.capture(func() { l.emit(u.method.Text, exclusive{monitor: true}, u.body...) })
	case l.locks && len(u.body) > 0:
		u.body = l.capture(func() { l.emit(u.method.Text, exclusive{}, u.body...) })
	}
}

func (l *lowering) emit(at model.Text, action action, body ...*op) {
	l.ops = append(l.ops, &op{at: at, unit: l.current, action: action, body: body})
	switch action := action.(type) {
	case call:
		l.current.callees = append(l.current.callees, action.targets...)
	case intercept:
		l.current.callees = append(l.current.callees, action.advice)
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
			if ops := l.block(n.Var.Value); len(ops) > 0 {
				l.blocks[n.Var] = ops
			}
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
		l.emit(n.Text, exclusive{monitor: true}, l.readAll(n.Args)...)
	case "catch":
		if ops := l.readAll(n.Args); len(ops) > 0 {
			l.emit(n.Text, branch{[]way{{ops, true}}})
		}
	default:
		for _, statement := range n.Args {
			l.read(statement)
		}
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
