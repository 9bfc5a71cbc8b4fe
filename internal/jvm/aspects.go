package jvm

import (
	"slices"
	"strings"

	"poolcheck/parsers/jvmsource"
)

// aspect is advice of the application's own that starts a transaction, for the methods with an annotation.
// The usual one takes a distributed lock and then proceeds under REQUIRES_NEW.
type aspect struct {
	unit       *unit
	annotation string
	outside    bool // it runs before the method's own transaction begins
}

var adviceKinds = []string{"Around", "Before", "After", "AfterReturning", "AfterThrowing"}

func (a *analysis) findAspects() {
	isAdvice := func(m *jvmsource.Method) bool {
		return m.Class.Annotation("Aspect") != nil && m.Annotation(adviceKinds...) != nil
	}
	var found []aspect
	for _, u := range a.unitsOf(a.Classes(aboutAspects), isAdvice) {
		if name := a.advisedAnnotation(u.method); name != "" && a.search(u, beginsTransaction) != nil {
			found = append(found, aspect{u, name, a.precedesTransactions(u.self)})
		}
	}
	a.aspects = found
}

func beginsTransaction(o *op) bool {
	_, begins := o.action.(transaction)
	return begins
}

// advisedAnnotation returns the X of a pointcut that is just @annotation(X), or "".
func (a *analysis) advisedAnnotation(advice *jvmsource.Method) string {
	class := advice.Class
	pointcut := a.Evaluate(advice.Annotation(adviceKinds...).Arg("value", "pointcut"), class).String()
	name, _, _ := strings.Cut(pointcut, "(")
	if named := class.MethodsNamed(strings.TrimSpace(name)); len(named) > 0 {
		pointcut = a.Evaluate(named[0].Annotation("Pointcut").Arg("value"), class).String()
	}
	_, name, _ = strings.Cut(pointcut, "@annotation(")
	name, _, _ = strings.Cut(name, ")")
	if strings.Contains(pointcut, "!") {
		return ""
	}
	name = strings.TrimSpace(name)
	if i := slices.IndexFunc(advice.Params, func(p *jvmsource.Variable) bool { return p.Name == name }); i >= 0 {
		return advice.Params[i].Type.Simple()
	}
	return jvmsource.Type{Name: name}.Simple()
}

// precedesTransactions reports whether an aspect asks for an early place. Spring puts one that does not inside the transaction.
func (a *analysis) precedesTransactions(class *jvmsource.Class) bool {
	order := class.Annotation("Order").Arg("value")
	if order == nil {
		return a.Extends(class, "Ordered", "PriorityOrdered")
	}
	return order.Name != "LOWEST_PRECEDENCE" && order.Name != "MAX_VALUE"
}

// applyAspects emits the aspects of the current method that lie outside its transaction, or those inside it.
func (l *lowering) applyAspects(outside bool) {
	for _, found := range l.aspects {
		if applied := l.current.method.Annotation(found.annotation); applied != nil && found.outside == outside {
			l.emit(applied.Text, intercept{found.unit})
		}
	}
}

func isJoinPoint(v *jvmsource.Variable) bool { return v.Type.Simple() == "ProceedingJoinPoint" }

// intercept runs advice, and the method wherever the advice proceeds. If it does so nowhere for sure, the method runs after it.
func (w *walker) intercept(o *op, advice *unit, t thread, at place, method code) progress {
	proceeded := false
	inside := place{trail: at.trail.to(o, "")}
	if i := slices.IndexFunc(advice.method.Params, isJoinPoint); i >= 0 {
		inside.lambdas = lambdas{advice.method.Params[i]: func(there thread, way *trail) progress {
			proceeded = proceeded || there.unsure == t.unsure
			return method(there, place{way, at.lambdas})
		}}
	}
	if after := w.enter(advice, false, t, inside); proceeded {
		return after
	}
	return method(t, at)
}
