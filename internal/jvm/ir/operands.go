package ir

import (
	"strings"

	"poolcheck/internal/jvm/beans"
	"poolcheck/internal/jvm/catalog"
	"poolcheck/internal/jvm/types"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

func isSingleton(class *types.Class) bool {
	return beans.IsComponent(class) && !class.Annotations().Has(catalog.Scope)
}

// isKeptField reports whether e reads a field that lives as long as the application, and that Spring does not set.
func isKeptField(e *types.Expr) bool {
	field := e.Field()
	if !field.Found() || len(field.Annotations()) > 0 {
		return false
	}
	return field.Static() || e.On != nil && e.On.Kind == types.This && isSingleton(field.Owner)
}

// isFilledLater reports whether e reads such a field in a method that also sets it.
func (l *lowering) isFilledLater(e *types.Expr) bool {
	if !isKeptField(e) || e.Field().Is(jvmsource.Final) || l.unit.Method == nil {
		return false
	}
	isSet := false
	l.WithBody(l.unit.Member, func(body *types.Expr) {
		body.Walk(func(inner *types.Expr) {
			isSet = isSet || inner.Kind == jvmsource.Assign && inner.On.Field().Variable == e.Var
		})
	})
	return isSet
}

// operand lowers the expressions that do nothing themselves.
func (l *lowering) operand(e *types.Expr) Value {
	switch e.Kind {
	case types.Local:
		slot, found := l.slotOf(e.Var)
		if !found {
			return nil
		}
		return slot
	case types.This:
		return Instance{Class: e.Type.Class, Exact: true}
	case types.Read:
		return l.read(e, l.expr(e.On))
	case types.Literal:
		return Constant(e.Name)
	case types.Constant:
		if e.ClassLiteral().Class != nil {
			return nil
		}
		return Constant(e.Name)
	case jvmsource.String, jvmsource.Template:
		return l.text(e)
	case jvmsource.Cast:
		return l.expr(e.On)
	case jvmsource.Is:
		if v := l.expr(e.On); v != nil && e.Var != nil {
			l.bind(e.Var, l.result(e.At, Set{v}))
		}
		return nil
	}
	return union(l.exprs(e.Args)...)
}

// text keeps a string only if it is SQL that takes or frees a lock.
func (l *lowering) text(e *types.Expr) Value {
	parts := l.exprs(e.Args)
	if s := e.At.String(); strings.Contains(s, "_lock") || strings.Contains(s, "_LOCK") ||
		strings.Contains(s, "_unlock") {
		return Statement{Lock: lockIn(strings.ToLower(s))}
	}
	return partOf(types.Field{}, parts...)
}

func (l *lowering) built(e *types.Expr) Value {
	if e == nil {
		return nil
	}
	l.root.Traces = true
	return Built{Expr: e}
}

// receiverOf returns the objects that a call is made on, with what that call itself sets.
func (l *lowering) receiverOf(call *types.Expr) Value {
	l.root.Traces = true
	return Built{Expr: call, OfCall: true}
}

// passed lowers an expression whose value goes to other code, which may need to know how its object was built.
func (l *lowering) passed(e *types.Expr) Value {
	v := l.expr(e)
	if e != nil && e.Type.Is(catalog.Built) && !e.Type.Is(catalog.BareJDBC|catalog.Reactive) && !l.unit.Wraps {
		return l.built(e)
	}
	return v
}

func isBoolean(t types.Type) bool {
	return t.Class != nil && t.Row == catalog.Find(catalog.BooleanType)
}

// isFunction tells the types that only a lambda or a bean can stand for.
func (l *lowering) isFunction(t types.Type) bool {
	if t.Is(catalog.Container) {
		t = t.Last()
	}
	return t.Is(catalog.Function) && !t.Own() || t.FunctionalMethod() != nil && len(l.Candidates(t.Class)) == 0
}

// read lowers the reading of a field from the object on.
func (l *lowering) read(e *types.Expr, on Value) Value {
	field := e.Field()
	switch {
	case l.isFunction(e.Type):
		return l.built(e)
	case field.Owner.Annotations().Has(catalog.Entity):
		if !field.Annotations().Has(catalog.ID) {
			l.touch(e.On, on)
		}
		return partOf(field, on)
	case isBoolean(e.Type) || e.Type.Is(catalog.Text) || e.Type.Kind(jvmsource.Enum):
		if setting := l.setting(e); setting != nil {
			return setting
		}
	case e.Type.Is(catalog.Container) && e.Type.Last().Own() && field.Value == nil && isSingleton(l.unit.Self):
		return AllBeans{}
	case e.Type.Own() && e.On != nil && e.On.Kind == types.This || e.On == nil:
		if made := l.madeByHand(field); made != nil {
			return made
		}
	}
	return partOf(types.Field{}, on)
}

// setting returns the value of a field that is a constant or holds a property, and nil for any other.
func (l *lowering) setting(e *types.Expr) Value {
	field := e.Field()
	if field.Found() && !field.Static() && !field.Owner.Annotations().Has(catalog.Component,
		catalog.ConfigurationProperties) &&
		field.Owner.Outer == nil {
		return nil
	}
	text := l.EvaluateWith(e, l.definitions)
	isProperty := strings.HasPrefix(text.String(), "${")
	switch {
	case isProperty:
		l.unit.Effects |= Decides
		return Text{text}
	case !field.Found() || !field.Is(jvmsource.Final) && !field.Static() || !text.Known():
		return nil
	case isBoolean(e.Type):
		return Constant(text.String())
	}
	if lock := lockIn(strings.ToLower(text.String())); lock != NoLock {
		return Statement{Lock: lock}
	}
	return nil
}

// madeByHand returns the object in a field that the code builds itself, so that it has no proxy. It is nil for any
// other.
func (l *lowering) madeByHand(field types.Field) Value {
	if field.Value == nil && !field.Is(jvmsource.Final) {
		return nil
	}
	definition := l.Definition(field)
	if definition != nil && definition.Kind == jvmsource.New && definition.Type.Own() && definition.Anonymous() == nil {
		return Instance{Class: definition.Type.Class, Exact: true}
	}
	return nil
}

// touch notes the use of an expression that may be a lazy association.
func (l *lowering) touch(e *types.Expr, v Value) {
	if v == nil || e == nil || e.Kind == types.This {
		return
	}
	entity := e.Type
	if entity.Is(catalog.Container) {
		entity = entity.Last()
	}
	_, isPart := v.(Part)
	if isPart || entity.Annotations().Has(catalog.Entity) && e.Kind == types.Local {
		l.emit(e.At, Touch{v})
	}
}

func (l *lowering) operation(e *types.Expr) Value {
	switch {
	case e.Name == "!":
		return not(l.expr(e.Arg(0)))
	case e.Name == "&&" || e.Name == "||":
		return l.logic(e)
	case e.Name == "?:" && len(e.Args) > 1:
		return l.elvis(e.At, e.Args)
	case len(e.Args) == 2 && (e.Name == "==" || e.Name == "<="):
		return l.comparison(e.Args[0], e.Args[1])
	case len(e.Args) == 2 && (e.Name == "!=" || e.Name == ">"):
		return not(l.comparison(e.Args[0], e.Args[1]))
	}
	values := l.exprs(e.Args)
	for _, v := range values {
		if statement, is := v.(Statement); is {
			return statement
		}
	}
	return partOf(types.Field{}, values...)
}

// logic runs each operand of && and || only where those before it have not settled the result.
func (l *lowering) logic(e *types.Expr) Value {
	var all All
	known := false
	for i, operand := range e.Args {
		var v Value
		if i == 0 {
			v = l.expr(operand)
		} else {
			l.when(e.At, all, func() { v = l.expr(operand) })
		}
		if e.Name == "||" {
			v = not(v)
		}
		known = known || v != nil
		all = append(all[:len(all):len(all)], v)
	}
	switch {
	case !known:
		return nil
	case e.Name == "||":
		return Not{all}
	}
	return all
}

func (l *lowering) elvis(at model.Text, operands []*types.Expr) Value {
	first := l.expr(operands[0])
	if len(operands) == 1 {
		return first
	}
	result := l.result(at, Set{first})
	l.when(at, equal(first, Constant("null")), func() { l.set(result, l.elvis(at, operands[1:])) })
	return result
}

// comparison lowers == and the like. A number is compared only with 0 and 1, which stand for false and true.
func (l *lowering) comparison(left, right *types.Expr) Value {
	if right.Kind == types.Literal && right.Name == "null" && l.isFilledLater(left) {
		return Chance{Yes: model.FirstUse}
	}
	sides := [2]Value{}
	for i, side := range []*types.Expr{left, right} {
		switch sides[i] = l.expr(side); {
		case side.Kind == jvmsource.String:
			sides[i] = Text{side.At}
		case side.Kind == jvmsource.Number && strings.TrimSuffix(side.Name, "L") == "0":
			sides[i] = Constant("0")
		}
	}
	return equal(sides[0], sides[1])
}

func equal(left, right Value) Value {
	if left == nil || right == nil {
		return nil
	}
	return Equal{left, right}
}
