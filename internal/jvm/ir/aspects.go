package ir

import (
	"slices"
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/beans"
	"poolcheck/internal/jvm/catalog"
	"poolcheck/internal/jvm/types"
	"poolcheck/parsers/jvmsource"
)

// aspect is advice of the application's own, for the methods with an annotation.
// The usual one takes a distributed lock and then proceeds under REQUIRES_NEW.
type aspect struct {
	types.Member
	annotation string // its simple name
	place      aspectPlace
}

// aspectPlace is where an aspect runs. Spring puts one that asks for no early place inside the transaction.
type aspectPlace uint8

const (
	insideTransactions aspectPlace = iota
	beforeTransactions
)

func (g *Graph) findAspects() []aspect {
	var found []aspect
	for _, class := range g.Classes(jvm.AboutAnything) {
		if !class.Annotations().Has(catalog.Aspect) {
			continue
		}
		for _, m := range class.Members() {
			if name := advisedAnnotation(m); name != "" {
				found = append(found, aspect{m, name, placeOf(class)})
			}
		}
	}
	return found
}

// Advises reports whether advice is followed into the methods that it applies to.
func (g *Graph) Advises(advice types.Member) bool {
	return slices.ContainsFunc(g.aspects(), func(a aspect) bool { return a.Member == advice })
}

// advisedAnnotation returns the X of a pointcut that is just @annotation(X), or "".
func advisedAnnotation(advice types.Member) string {
	pointcut := advice.Annotations().Find(catalog.Advice).Value("value", "pointcut").String()
	name, _, _ := strings.Cut(pointcut, "(")
	if named := advice.Self.Methods(strings.TrimSpace(name)); len(named) > 0 && name != "" {
		pointcut = types.Member{
			Method: named[0],
			Self:   advice.Self,
		}.Annotations().
			Find(catalog.Pointcut).
			Value("value").
			String()
	}
	if strings.Contains(pointcut, "!") {
		return ""
	}
	_, name, _ = strings.Cut(pointcut, "@annotation(")
	name, _, _ = strings.Cut(name, ")")
	name = strings.TrimSpace(name)
	params := advice.Method.Params
	if i := slices.IndexFunc(params, func(p *jvmsource.Variable) bool { return p.Name == name }); i >= 0 {
		return params[i].Type.Simple()
	}
	return jvmsource.Type{Name: name}.Simple()
}

func placeOf(class *types.Class) aspectPlace {
	order := class.Annotations().Find(catalog.Order).Value("value")
	isLast := types.ConstantName(order) == "LOWEST_PRECEDENCE" || order.String() == catalog.Unlimited
	if order.Present() && !isLast || !order.Present() && class.Is(catalog.Ordered) {
		return beforeTransactions
	}
	return insideTransactions
}

func (l *lowering) aspectsFor(annotations types.Annotations, place aspectPlace) []advice {
	var chain []advice
	for _, found := range l.aspects() {
		i := slices.IndexFunc(annotations, func(a *types.Annotation) bool { return a.Simple() == found.annotation })
		if i < 0 || found.place != place || !slices.Contains(l.unit.Annotations(), annotations[i]) {
			continue
		}
		at := annotations[i].At
		chain = append(chain, func(l *lowering, rest func(*lowering)) {
			l.either(at, Holds(beans.Conditions(found.Self, nil)), rest, func(task Value) {
				unit := l.Unit(found.Member)
				l.unit.callees = append(l.unit.callees, unit)
				l.emit(at, Exit{Kind: jvmsource.Return, Value: l.result(at, Intercept{Advice: unit, Rest: task})})
			})
		})
	}
	return chain
}
