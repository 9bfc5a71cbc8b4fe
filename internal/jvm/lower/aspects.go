package lower

import (
	"slices"
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
	"poolcheck/parsers/jvmsource"
)

// Aspect is advice of the application's own that starts a transaction, for the methods with an annotation.
// The usual one takes a distributed lock and then proceeds under REQUIRES_NEW.
type Aspect struct {
	Unit       *flow.Unit
	Annotation string
	outside    bool // it runs before the method's own transaction begins
}

var adviceKinds = []string{"Around", "Before", "After", "AfterReturning", "AfterThrowing"}

func (g *Graph) findAspects() {
	isAdvice := func(m *jvmsource.Method) bool {
		return m.Class.Annotation("Aspect") != nil && m.Annotation(adviceKinds...) != nil
	}
	var found []Aspect
	for _, u := range g.UnitsOf(g.Classes(jvm.AboutAspects), isAdvice) {
		if name := g.advisedAnnotation(u.Method); name != "" && g.search(u, beginsTransaction) != nil {
			found = append(found, Aspect{u, name, g.precedesTransactions(u.Self)})
		}
	}
	g.Aspects = found
}

func beginsTransaction(o *flow.Op) bool {
	_, begins := o.Action.(flow.Transaction)
	return begins
}

// advisedAnnotation returns the X of a pointcut that is just @annotation(X), or "".
func (g *Graph) advisedAnnotation(advice *jvmsource.Method) string {
	class := advice.Class
	pointcut := g.Scope(class).Evaluate(advice.Annotation(adviceKinds...).Arg("value", "pointcut")).String()
	name, _, _ := strings.Cut(pointcut, "(")
	if named := class.MethodsNamed(strings.TrimSpace(name)); len(named) > 0 {
		pointcut = g.Scope(class).Evaluate(named[0].Annotation("Pointcut").Arg("value")).String()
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
func (g *Graph) precedesTransactions(class *jvmsource.Class) bool {
	order := class.Annotation("Order").Arg("value")
	if order == nil {
		return g.Extends(class, "Ordered", "PriorityOrdered")
	}
	return order.Name != "LOWEST_PRECEDENCE" && order.Name != "MAX_VALUE"
}

// applyAspects emits the aspects of the current method that lie outside its transaction, or those inside it.
func (l *lowering) applyAspects(outside bool) {
	for _, found := range l.Aspects {
		if applied := l.current.Method.Annotation(found.Annotation); applied != nil && found.outside == outside {
			l.emit(applied.Text, flow.Intercept{Advice: found.Unit})
		}
	}
}
