package lower

import (
	"slices"
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
	"poolcheck/parsers/jvmsource"
)

func (l *lowering) readCall(receiver jvm.Typed, n *jvmsource.Node) {
	held := n.Var
	if n.On != nil && n.On.Kind == jvmsource.Name {
		held = n.On.Var
	}
	if held != nil && (n.Name == "proceed" || !flow.IsJoinPoint(held)) && l.run(held, n.Text) {
		return
	}
	owner, methods := l.in.MethodsFor(receiver, n)
	if len(methods) == 0 || jvm.IsConstruction(n) {
		l.libraryCall(receiver, owner, n)
		return
	}
	if c := l.resolve(receiver, owner, l.overloads(methods, n), n); len(c.Targets) > 0 {
		c.Site, c.Passes = n, l.passes(n, c.Targets[0].Method)
		l.emit(n.Text, c)
	}
}

// passes returns the lambdas among a call's arguments, and the events that the method publishes for its caller.
func (l *lowering) passes(n *jvmsource.Node, method *jvmsource.Method) []flow.Passed {
	var passes []flow.Passed
	for i, arg := range n.Args {
		ops := l.block(arg)
		if len(ops) == 0 && l.Mentions(jvm.AboutEvents) && publishes(method, jvm.ParameterFor(method, n, i)) {
			ops = l.capture(func() { l.publish(n.Text, l.in.TypeOf(arg)) })
		}
		if len(ops) > 0 || arg.Kind == jvmsource.Lambda {
			passes = append(passes, flow.Passed{Call: n, Index: i, Ops: ops})
		}
	}
	return passes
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
	if len(best) > 1 { // an overload hands on to another, not to itself
		best = slices.DeleteFunc(best, func(m *jvmsource.Method) bool { return m == l.current.Method })
	}
	return best
}

func (l *lowering) fit(method *jvmsource.Method, n *jvmsource.Node) int {
	score := 0
	if len(method.Params) == len(n.Args) {
		score++
	}
	for i, arg := range n.Args {
		param := jvm.ParameterFor(method, n, i)
		if param == nil {
			return -len(n.Args) * 4
		}
		switch given := l.in.TypeOf(arg); {
		case given.Derived:
		case strings.EqualFold(given.Simple(), param.Type.Simple()):
			score += 2
		case jvm.Differ(l.in, given, jvm.Typed{Type: param.Type, In: method.Class}):
			score -= 4
		}
	}
	return score
}

// resolve finds what a call runs, and whether it goes through Spring's proxy.
func (l *lowering) resolve(receiver jvm.Typed, owner *jvmsource.Class, methods []*jvmsource.Method, n *jvmsource.Node) flow.Call {
	var c flow.Call
	objects := []*jvmsource.Class{owner}
	switch {
	case jvm.IsStatic(methods[0]):
		objects[0] = methods[0].Class
	case n.On == nil || jvm.IsThis(n.On) || n.On.Name == "super" || methods[0].Receiver.Name != "":
		c.Proxied = l.Switch("EnableTransactionManagement").Constant("mode") == "ASPECTJ" // woven, so there is no proxy to skip
	case !l.isBuilt(n.On, owner):
		objects, c.Proxied = l.ObjectsOf(l.in, receiver, n.On), true
	}
	for _, self := range objects {
		for _, method := range methods {
			if n.On == nil || n.On.Name != "super" {
				method = l.Implementation(method, self)
			}
			c.Targets = append(c.Targets, l.unit(method, self))
		}
	}
	c.Unsure = len(c.Targets) > 1
	return c
}

// isBuilt reports whether the code makes the object itself, so that it has no proxy.
func (l *lowering) isBuilt(n *jvmsource.Node, class *jvmsource.Class) bool {
	if v := l.in.Variable(n); v.Field && v.Value == nil && v.Is(jvmsource.Final) && !jvm.IsAbstract(class) {
		n = l.Definition(v) // a constructor sets it
	} else if v.Variable != nil {
		n = v.Value
	}
	return n != nil && jvm.IsConstruction(n) && !isAbstractOrMissing(l.FindClass(n.Name, l.in.Class))
}

func isAbstractOrMissing(class *jvmsource.Class) bool { return class == nil || jvm.IsAbstract(class) }
