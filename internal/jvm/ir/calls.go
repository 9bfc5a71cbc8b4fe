package ir

import (
	"slices"

	"poolcheck/internal/jvm/beans"
	"poolcheck/internal/jvm/catalog"
	"poolcheck/internal/jvm/types"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

func (l *lowering) call(e *types.Expr) Value {
	result := l.plainCall(e)
	if isCacheLookup(e) && !l.isFunction(e.Type) && !e.Type.Is(catalog.Built) {
		return Cached{}
	}
	return result
}

func (l *lowering) plainCall(e *types.Expr) Value {
	var on Value
	if e.On != nil && e.On.Kind != types.TypeName {
		on = l.expr(e.On)
	}
	if l.remoteTypes[e.Owner.QualifiedName()] || isRemoteReference(e.On) {
		l.exprs(e.Args)
		l.emit(e.At, Remote{What: e.Owner.Simple() + " call", Class: e.Owner})
		return nil
	}
	if len(e.Methods) == 0 {
		return l.libraryCall(e, on)
	}
	if read := l.getter(e); read != nil {
		return l.read(read, on)
	}
	return l.ownCall(e, on)
}

// getter returns the Read that a call stands for, or nil if its method does more than return a field.
func (l *lowering) getter(e *types.Expr) *types.Expr {
	method := e.Methods[0]
	const longest = 100
	if len(e.Args) > 0 || e.On == nil || method.Source.Len() > longest ||
		len(method.Annotations) > 0 && !isEntity(e.Owner) {
		return nil
	}
	returned := l.getters.Get(method, func() typedField { return l.returnedBy(method) })
	if !returned.Found() || returned.is.Own() && !isEntity(e.Owner) {
		return nil
	}
	return &types.Expr{
		Kind: types.Read, Name: returned.Name, At: e.At, Type: returned.is, On: e.On,
		Var: returned.Variable, Owner: returned.Owner,
	}
}

// typedField is a field with the type that a method sees it as.
type typedField struct {
	types.Field
	is types.Type
}

// returnedBy returns the field of its own object that a method does nothing but return, if that is plain data.
func (g *Graph) returnedBy(method *jvmsource.Method) typedField {
	var field typedField
	g.WithBody(types.Member{Method: method, Self: g.ClassOf(method.Class)}, func(body *types.Expr) {
		if body == nil || len(body.Args) != 1 || body.Args[0].Kind != jvmsource.Return {
			return
		}
		returned := body.Args[0].On
		if isOwnField(returned) && !beans.IsTracked(returned.Type) {
			field = typedField{returned.Field(), returned.Type}
		}
	})
	return field
}

// isOwnField reports whether e reads a field of the object that the code runs on.
func isOwnField(e *types.Expr) bool {
	return e.Field().Found() && e.On != nil && e.On.Kind == types.This
}

func isEntity(class *types.Class) bool { return class.Annotations().Has(catalog.Entity) }

func (l *lowering) ownCall(e *types.Expr, on Value) Value {
	c := Call{Name: e.Methods[0].Name, Methods: e.Methods, Args: l.arguments(e), Wanted: l.wanted(e)}
	switch {
	case e.On == nil:
		c.Fixed = l.targets(e.Methods, e.Owner, false)
	case e.On.Kind == types.This && !l.IsGenerated(e.On.Type.Class) && !l.woven():
		c.Fixed = l.targets(e.Methods, e.On.Type.Class, !e.Super)
	default:
		c.Receiver, c.Static = on, l.staticReceiver(e.On)
		if e.On.Kind == types.This {
			c.Receiver = nil
		}
		if isEntity(e.Owner) && e.Name != catalog.IDGetter {
			l.touch(e.On, on)
			l.touchInside(e, on)
		}
		if _, isPart := on.(Part); isPart {
			c.Receiver = nil
		}
		first := len(l.unit.callees)
		for _, class := range l.Candidates(c.Static.Type.Class) {
			l.targets(e.Methods, class, true)
		}
		c.Candidates = slices.Clip(l.unit.callees[first:])
	}
	if e.Type.Class != nil && e.Type.Name == "void" {
		l.emit(e.At, c)
		return nil
	}
	result := l.result(e.At, c)
	if isEntity(e.Owner) && on != nil {
		return union(result, partOf(types.Field{}, on))
	}
	return result
}

// wanted returns the effects for which a call is followed though they touch no thread and no connection.
func (l *lowering) wanted(e *types.Expr) Effects {
	switch isVoid := e.Type.Class == nil || e.Type.Name == "void"; {
	case l.isFunction(e.Type):
		return Anything
	// The last may be a guard that throws.
	case isBoolean(e.Type), e.Type.Kind(jvmsource.Enum), isVoid && len(e.Args) == 0:
		return Decides
	}
	return 0
}

// isCacheLookup tells a call that asks a cache, by its own name or that of its receiver.
func isCacheLookup(e *types.Expr) bool {
	if e.On == nil || !model.HasAnyPrefix(e.Name, catalog.LookupPrefixes...) || len(e.Args) == 0 {
		return false
	}
	return model.ContainsAny(e.Name+" "+e.On.Name, catalog.CacheWords...)
}

// targets returns the units of methods on objects of a class, and notes that the current unit may call them.
func (l *lowering) targets(methods []*jvmsource.Method, self *types.Class, virtual bool) []*Unit {
	first := len(l.unit.callees)
	for _, method := range methods {
		member := types.Member{Method: method, Self: self}
		if virtual {
			member = self.Implementation(method)
		}
		l.unit.callees = append(l.unit.callees, l.Unit(member))
	}
	return slices.Clip(l.unit.callees[first:])
}

// staticReceiver describes a receiver by its type, and by the field or the name through which Spring gives it.
func (l *lowering) staticReceiver(on *types.Expr) beans.Receiver {
	r := beans.Receiver{Type: on.Type, Caller: l.unit.Self}
	for range maxAliases {
		switch on = on.Bare(); {
		case on == nil:
			return r
		case on.Kind == types.Read && !on.Type.Is(catalog.Container):
			r.Field = on.Field()
			return r
		case on.Kind == types.Local:
			on = l.definitions[on.Var]
		case on.Gives() == catalog.Bean:
			r.Wanted.Name = types.Decapitalize(on.Type.Simple())
			if name := l.Evaluate(on.Arg(0)); name.Known() {
				r.Wanted.Qualifier = name.String()
			}
			return r
		default:
			return r
		}
	}
	return r
}

// maxAliases is how many locals are followed to the field that a receiver comes from.
const maxAliases = 4

// arguments lowers those of an own method. Where a parameter's type is wider, the argument's own class goes with it.
func (l *lowering) arguments(e *types.Expr) []Value {
	values := make([]Value, len(e.Args))
	params := types.Parameters(e.Methods[0])
	for i, arg := range e.Args {
		values[i] = l.passed(arg)
		if arg != nil && arg.Type.Is(catalog.Reactive) && !l.unit.Wraps && !e.Type.Is(catalog.Reactive) {
			values[i] = l.built(arg) // A helper that returns no publisher may block on this one.
		}
		if l.isStatement(arg) && params[i].Type.Simple() != arg.Type.Simple() { // As in closeQuietly(AutoCloseable).
			values[i] = nil
		}
		if params[i].Is(jvmsource.Variadic) { // A loop over it, as in closeAll(rows, connection), is not followed.
			l.escape(e.At, values[i], Elsewhere)
		}
		if arg == nil || !arg.Type.Own() || arg.Kind == jvmsource.Lambda ||
			params[i].Type.Simple() == arg.Type.Simple() {
			continue
		}
		if _, known := values[i].(Instance); !known && !isEntity(arg.Type.Class) && arg.Type.FunctionalMethod() == nil {
			values[i] = Derived{By: catalog.Bean, Of: Union{values[i], Instance{Class: arg.Type.Class}}}
		}
	}
	return values
}

func (l *lowering) creation(e *types.Expr) Value {
	if methods := e.Anonymous(); methods != nil {
		l.escape(e.At, union(l.exprs(e.Args)...), Elsewhere)
		return l.anonymous(methods)
	}
	if !e.Type.Own() {
		args := l.exprs(e.Args)
		l.readURL(e)
		if e.Type.Is(catalog.Container) && len(args) == 1 && e.Args[0].Type.Is(catalog.Container) { // It copies them.
			l.touch(e.Args[0], args[0])
		}
		if e.Gives() == catalog.Arguments {
			return union(l.tasks(e, args)...)
		}
		l.hand(e, args)
		return nil
	}
	if len(e.Methods) > 0 && e.Methods[0].Source.Present() {
		l.emit(e.At, Call{Fixed: l.targets(e.Methods, e.Type.Class, false), Args: l.arguments(e)})
	} else {
		l.hand(e, l.exprs(e.Args))
	}
	if initializers := e.Type.Initializers(); len(initializers) > 0 && e.On == nil {
		for _, block := range initializers {
			if !types.IsStatic(block) {
				l.emit(e.At, Call{Fixed: l.targets([]*jvmsource.Method{block}, e.Type.Class, false)})
			}
		}
	}
	if e.Type.Is(catalog.Function) || e.Type.Is(catalog.Synchronization) {
		l.offer(e.Type.Class)
	}
	return Instance{Class: e.Type.Class, Exact: true}
}

// anonymous returns the methods of an anonymous class as closures, and runs its initializer blocks.
func (l *lowering) anonymous(methods []*types.Expr) Value {
	var closures []Value
	for _, method := range methods {
		if method.Name == "" {
			l.block(method.Args)
		} else {
			closures = append(closures, l.lambda(method))
		}
	}
	return union(closures...)
}

// hand gives values to code that we do not follow. It may keep the resources, and run the lambdas at any time.
func (l *lowering) hand(e *types.Expr, args []Value) {
	var lambdas, others []Value
	for i, v := range args {
		if arg := e.Args[i].Bare(); arg != nil && (arg.Kind == jvmsource.Lambda || arg.Anonymous() != nil ||
			arg.Type.Is(catalog.Function|catalog.JoinPoint)) {
			lambdas = append(lambdas, v)
		} else if arg != nil && !arg.Type.Is(catalog.Number|catalog.Text|catalog.Plain) && !arg.Type.Own() &&
			!l.isStatement(arg) {
			others = append(others, v)
		}
	}
	if v := union(lambdas...); v != nil {
		l.emit(e.At, Unknown{Reason: "a lambda is given to " + e.Name, Lambdas: v, Later: e.Row != nil ||
			e.Owner.Catalogued() || e.Owner.Own()})
	}
	if e.Row == nil || e.Kind == jvmsource.New || e.Does() == catalog.Keep {
		l.escape(e.At, union(others...), Elsewhere)
	}
}

// tasks returns the arguments of a call that are code to run. A bean or an object of an own class may be one.
func (l *lowering) tasks(e *types.Expr, args []Value) []Value {
	values := slices.Clone(args)
	for i, arg := range e.Args {
		if arg != nil && values[i] == nil && arg.Type.Own() && arg.Type.Is(catalog.Function) {
			values[i] = Instance{Class: arg.Type.Class}
			for _, class := range l.Candidates(arg.Type.Class) {
				l.offer(class)
			}
		}
	}
	return values
}

// offer notes that whoever gets an object of a class may call its methods.
func (l *lowering) offer(class *types.Class) {
	for _, m := range class.Members() {
		l.unit.callees, l.unit.offered = append(l.unit.callees, l.Unit(m)), append(l.unit.offered, l.Unit(m))
	}
}

// invoke runs a function.
func (l *lowering) invoke(at model.Text, function Value, args ...Value) Value {
	if function == nil {
		return nil
	}
	return l.result(at, Call{Receiver: function, Args: args})
}
