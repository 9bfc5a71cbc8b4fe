package lower

import (
	"slices"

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

// translate fills in a unit's Code.
func (g *Graph) translate(u *flow.Unit) {
	l := &lowering{
		Graph: g, current: u,
		in:     jvm.Scope{Program: g.Program, Class: u.Method.Class, Self: u.Self, Inferred: map[*jvmsource.Variable]jvm.Typed{}},
		blocks: map[*jvmsource.Variable][]*flow.Op{}, futures: map[*jvmsource.Node]*flow.Op{}, clients: map[*jvmsource.Variable]flow.Client{},
	}
	u.Code = flow.Code{}
	u.Advice = l.capture(l.advise)
	u.Body = l.capture(l.readMethod)
	if err := u.Method.Err(); err != nil {
		g.GiveUp(jvm.PathOf(u.Method.Class), err)
	}
}

func (l *lowering) readMethod() {
	method := l.current.Method
	switch {
	case !method.Source.Present():
		l.generated()
		return
	case IsRouter(method):
		l.readRoutes()
		return
	}
	switch body := l.capture(func() { l.read(method.Body()) }); {
	case method.Is(jvmsource.Synchronized) || method.Annotation("Synchronized") != nil && method.Class.File.Kotlin:
		l.emit(method.Text, flow.Exclusive{Monitor: true}, body...)
	case l.locks && len(body) > 0:
		l.emit(method.Text, flow.Exclusive{}, body...)
	default:
		l.ops = body
	}
}

func (l *lowering) emit(at model.Text, action flow.Action, body ...*flow.Op) {
	l.ops = append(l.ops, &flow.Op{At: at, Unit: l.current, Action: action, Body: body})
	l.current.Note(action)
}

// wrap puts the ops from start on, if there are any, inside an action.
func (l *lowering) wrap(start int, action flow.Action) {
	if body := slices.Clone(l.ops[start:]); len(body) > 0 {
		l.ops = l.ops[:start]
		l.emit(model.Text{}, action, body...)
	}
}

// capture returns the ops that read emits, and does not emit them.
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
	case "try":
		l.readTry(n.Args)
	default:
		l.readStatements(n.Args)
	}
}
