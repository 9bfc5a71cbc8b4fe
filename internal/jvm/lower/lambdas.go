package lower

import (
	"slices"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// block returns what running an argument does: a lambda, a method reference, a task or a variable that holds one.
func (l *lowering) block(n *jvmsource.Node) []*flow.Op {
	return l.capture(func() {
		switch {
		case n.Kind == jvmsource.Lambda:
			l.ops = l.readAll(n.Args)
		case n.Kind == jvmsource.Reference:
			l.readCall(l.in.TypeOf(n.On), n)
			l.readWait(n)
		case n.Kind == jvmsource.Cast && n.On != nil:
			l.ops = l.block(n.On)
		case n.Class != nil:
			l.ops = l.methodsOf(n.Class, func(m *jvmsource.Method) bool { return !m.Constructor })
		case n.Kind == jvmsource.Name && n.Var != nil:
			l.run(n.Var, n.Text)
		case n.Kind == jvmsource.Call && len(n.Args) == 1 && n.Args[0].Kind == jvmsource.Lambda && isFunctionType(n.Name):
			l.ops = l.block(n.Args[0])
		case jvm.IsConstruction(n):
			if task := l.FindClass(n.Name, l.in.Class); l.Extends(task, "Runnable", "Callable", "Thread", "TimerTask") {
				l.emit(n.Text, flow.Call{Targets: l.unitsNamed(task, "run", "call")})
			}
		}
	})
}

func (l *lowering) unitsNamed(self *jvmsource.Class, names ...string) []*flow.Unit {
	var units []*flow.Unit
	for _, name := range names {
		for _, method := range l.in.Methods(self, &jvmsource.Node{Name: name}) {
			units = append(units, l.unit(method, self))
		}
	}
	return units
}

// methodsOf reads methods of an anonymous class as if they were lambdas.
func (l *lowering) methodsOf(class *jvmsource.Class, wanted func(*jvmsource.Method) bool) []*flow.Op {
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
		l.emit(at, flow.Invoke{}, ops...)
		return true
	}
	holdsCode := slices.Contains(l.current.Method.Params, v) && (isFunctionType(v.Type.Simple()) || flow.IsJoinPoint(v) || l.isOwnFunctionType(v.Type))
	if holdsCode {
		l.emit(at, flow.Invoke{Parameter: v})
	}
	return holdsCode
}

func isFunctionType(name string) bool {
	return model.HasAnySuffix(name, "Runnable", "Callable", "Supplier", "Function", "Consumer", "Callback", "Operator", "Predicate", "Action", "Work", "Executable")
}

// isOwnFunctionType tells an interface of the program that only lambdas implement.
func (l *lowering) isOwnFunctionType(t jvmsource.Type) bool {
	class := l.FindClass(t.Name, l.in.Class)
	return class != nil && class.Kind == jvmsource.Interface && len(class.Methods) == 1 && len(class.Supers) == 0 && len(l.Concrete(class)) == 0
}
