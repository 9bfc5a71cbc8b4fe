package jvm

import (
	"strings"

	"poolcheck/parsers/jvmsource"
)

func (l *lowering) readCall(receiver typed, n *jvmsource.Node) {
	held := n.Var
	if n.On != nil && n.On.Kind == jvmsource.Name {
		held = n.On.Var
	}
	if held != nil && (n.Name == "proceed" || !isJoinPoint(held)) && l.run(held, n.Text) {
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
			if len(ops) == 0 && len(l.listeners) > 0 && publishes(c.targets[0].method, parameterFor(c.targets[0].method, n, i)) {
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
		c.proxied = l.switches["EnableTransactionManagement"].constant("mode") == "ASPECTJ" // woven, so there is no proxy to skip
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
