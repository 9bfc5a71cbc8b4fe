package lower

import (
	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// lowering turns a method's syntax into ops.
type lowering struct {
	*Graph
	in      jvm.Scope
	current *flow.Unit
	ops     []*flow.Op
	locks   bool                               // the method takes a Lock
	blocks  map[*jvmsource.Variable][]*flow.Op // the lambdas that locals hold
	futures map[*jvmsource.Node]*flow.Op       // the last op of each call whose result is kept
	clients map[*jvmsource.Variable]flow.Client
}

func (g *Graph) translate(u *flow.Unit) {
	l := &lowering{Graph: g, current: u, blocks: map[*jvmsource.Variable][]*flow.Op{}, futures: map[*jvmsource.Node]*flow.Op{}, clients: map[*jvmsource.Variable]flow.Client{}}
	l.in = jvm.Scope{Program: g.Program, Class: u.Method.Class, Self: u.Self, Inferred: map[*jvmsource.Variable]jvm.Typed{}}
	u.Code = flow.Code{}
	u.Advice = l.capture(l.advise)
	if IsRouter(u.Method) {
		u.Body = l.capture(l.readRoutes)
	} else {
		u.Body = l.capture(func() { l.read(u.Method.Body()) })
	}
	if err := u.Method.Err(); err != nil {
		g.GiveUp(jvm.PathOf(u.Method.Class), err)
	}
	switch {
	case !u.Method.Source.Present():
		u.Body = l.capture(l.generated)
	case u.Method.Is(jvmsource.Synchronized) || u.Method.Annotation("Synchronized") != nil && l.in.Class.File.Kotlin:
		u.Body = l.capture(func() { l.emit(u.Method.Text, flow.Exclusive{Monitor: true}, u.Body...) })
	case l.locks && len(u.Body) > 0:
		u.Body = l.capture(func() { l.emit(u.Method.Text, flow.Exclusive{}, u.Body...) })
	}
}

func (l *lowering) emit(at model.Text, action flow.Action, body ...*flow.Op) {
	l.ops = append(l.ops, &flow.Op{At: at, Unit: l.current, Action: action, Body: body})
	switch action := action.(type) {
	case flow.Call:
		l.current.Callees = append(l.current.Callees, action.Targets...)
	case flow.Intercept:
		l.current.Callees = append(l.current.Callees, action.Advice)
	case flow.Transaction:
		l.current.Starts = l.current.Starts || action.Suspends() || action.Timeout.Present()
	case flow.Statement:
		l.current.Starts = l.current.Starts || action.Raw
		l.current.UsesJDBC = l.current.UsesJDBC || action.Bare
	case flow.Spawn:
		l.current.Starts = l.current.Starts || action.Workers.Own || action.Workers.Sizing != flow.ByCode || action.Workers.Displaced.Valid()
	case flow.Repeat:
		l.current.Starts, l.current.Retries = true, append(l.current.Retries, action.Retry)
	case flow.Remote:
		l.current.Starts = true
	}
}

func (l *lowering) capture(read func()) []*flow.Op {
	outer := l.ops
	l.ops = nil
	read()
	captured := l.ops
	l.ops = outer
	return captured
}

func (l *lowering) readAll(nodes []*jvmsource.Node) []*flow.Op {
	return l.capture(func() { l.readStatements(nodes) })
}

// read emits what running n does, and returns the type that it is called on, if it is a call.
func (l *lowering) read(n *jvmsource.Node) (receiver jvm.Typed) {
	if n == nil {
		return receiver
	}
	switch n.Kind {
	case jvmsource.Lambda, jvmsource.Reference: // only what they are passed to runs them
	case jvmsource.Declare:
		l.readLocal(n.Var)
	case jvmsource.Block:
		l.readBlock(n)
	case jvmsource.Branch:
		l.readBranch(n)
	case jvmsource.Call:
		receiver = l.readTyped(n.On)
		l.readEach(n.Args)
		before := len(l.ops)
		if l.readCall(receiver, n); len(l.ops) > before {
			l.futures[n] = l.ops[len(l.ops)-1]
		}
		l.readWait(n)
	default:
		l.read(n.On)
		l.readEach(n.Args)
	}
	return receiver
}

// readTyped is read for an expression whose own type is needed.
func (l *lowering) readTyped(n *jvmsource.Node) jvm.Typed {
	switch {
	case n == nil:
		return jvm.Typed{}
	case n.Kind == jvmsource.Name:
		return l.in.TypeOn(l.readTyped(n.On), n)
	}
	return l.in.TypeOn(l.read(n), n)
}

func (l *lowering) readLocal(v *jvmsource.Variable) {
	if v.Type.Name == "" && v.Value != nil {
		l.in.Inferred[v] = l.readTyped(v.Value)
	} else {
		l.read(v.Value)
	}
	if v.Value != nil && v.Value.Var == nil {
		if ops := l.block(v.Value); len(ops) > 0 {
			l.blocks[v] = ops
		}
	}
}

func (l *lowering) readEach(nodes []*jvmsource.Node) {
	for _, n := range nodes {
		l.read(n)
	}
}

func (l *lowering) readBlock(n *jvmsource.Node) {
	switch n.Name {
	case "synchronized":
		l.emit(n.Text, flow.Exclusive{Monitor: true}, l.readAll(n.Args)...)
	case "catch":
		if ops := l.readAll(n.Args); len(ops) > 0 {
			l.emit(n.Text, flow.Branch{Ways: []flow.Way{{Ops: ops, Leaves: true}}})
		}
	default:
		l.readStatements(n.Args)
	}
}
