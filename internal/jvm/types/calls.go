package types

import (
	"cmp"
	"slices"

	"poolcheck/internal/jvm/catalog"
	"poolcheck/parsers/jvmsource"
)

// call is one that is being resolved. Its lambdas are read last, since their types depend on its target.
type call struct {
	*jvmsource.Node
	args []*Expr // nil for a function that is not read yet
	open bool    // it comes from a method reference, which fits any number of parameters
	made *Class  // by a constructor
}

func isFunction(n *jvmsource.Node) bool {
	return n.Kind == jvmsource.Lambda || n.Kind == jvmsource.Reference
}

func (r *resolver) start(n *jvmsource.Node) *call {
	c := r.calls.New()
	c.Node, c.args = n, r.lists.Slice(len(n.Args))
	for i, arg := range n.Args {
		if !isFunction(arg) {
			c.args[i] = r.expr(arg)
		}
	}
	return c
}

func (c *call) signature(name string) catalog.Signature {
	s := catalog.Signature{Name: name, Arguments: len(c.args)}
	if last := len(c.args) - 1; last >= 0 {
		arg := c.args[last]
		s.Function = arg == nil || arg.Type.Is(catalog.Function) || arg.Kind == jvmsource.New && arg.Type.Own()
	}
	return s
}

func (r *resolver) call(n *jvmsource.Node) *Expr {
	switch {
	case n.On != nil:
		return r.callOn(r.expr(n.On), n)
	case n.Var != nil && r.isCallable(r.locals[n.Var]):
		return r.invoke(r.name(n), r.start(n))
	case n.Name == "this" || n.Name == "super":
		return r.delegation(n)
	}
	return r.bareCall(r.start(n))
}

// isCallable tells a variable that Kotlin can call from one that only shares a function's name.
func (r *resolver) isCallable(t Type) bool {
	return t.Class == nil || t.Is(catalog.Function) || len(t.Methods("invoke")) > 0
}

func (r *resolver) invoke(on *Expr, c *call) *Expr {
	renamed := *c.Node
	renamed.Name = "invoke"
	c.Node = &renamed
	return r.member(on, c)
}

// delegation resolves this(…) and super(…) in a constructor, as a New whose On is the object.
func (r *resolver) delegation(n *jvmsource.Node) *Expr {
	class := r.in
	if n.Name == "super" && len(class.Supers()) > 0 {
		class = class.Supers()[0]
	}
	e := r.creation(n, Type{Class: class})
	e.On = r.this(r.receiver.Class, n)
	return e
}

func (r *resolver) callOn(on *Expr, n *jvmsource.Node) *Expr {
	isQualifier := on.Kind == TypeName || on.Kind == Unknown
	if r.in.Kotlin() && startsUpper(n.Name) && isQualifier && len(on.Type.Methods(n.Name)) == 0 {
		return r.creation(n, r.property(on, n).Type)
	}
	return r.member(on, r.start(n))
}

// member resolves a call on an object or a class.
func (r *resolver) member(on *Expr, c *call) *Expr {
	if e := r.declaredMember(on, c); e != nil {
		return e
	}
	for _, t := range r.narrowed[on.Var] {
		narrowed := *on
		narrowed.Type = t
		if e := r.declaredMember(&narrowed, c); e != nil {
			return e
		}
	}
	if e := r.extension(on, c); e != nil {
		return e
	}
	return r.libraryCall(c, on, on.Type.otherMethod())
}

// declaredMember returns nil unless the receiver's own class or its rows have the method.
func (r *resolver) declaredMember(on *Expr, c *call) *Expr {
	class := on.Type.Class
	isSuper := on.Kind == This && on.Name == "super"
	if class.Own() {
		if methods := r.choose(r.candidates(class, c.Name, isSuper), c, nil); len(methods) > 0 {
			e := r.ownCall(c, class, on, nil, methods)
			e.Super = isSuper
			return e
		}
		if e := r.generatedMember(on, c); e != nil {
			return e
		}
	}
	row := cmp.Or(class, r.unknown).method(c.signature(c.Name))
	if row == nil || r.in.Kotlin() && !class.Catalogued() && r.hasExtension(on, c) {
		return nil
	}
	return r.libraryCall(c, on, row)
}

func (r *resolver) candidates(class *Class, name string, ofAncestors bool) []*jvmsource.Method {
	if !ofAncestors {
		methods := class.Methods(name)
		if len(methods) > 0 && methods[0].Constructor { // Kotlin creates an object with no "new".
			return nil
		}
		return methods
	}
	var methods []*jvmsource.Method
	for _, super := range r.in.Supers() {
		methods = append(methods, super.Methods(name)...)
	}
	return methods
}

// bareCall resolves a call with no receiver, from the innermost scope outwards.
func (r *resolver) bareCall(c *call) *Expr {
	var implicit []*Expr
	for _, receiver := range slices.Backward(r.receivers) {
		implicit = r.lists.Append(implicit, receiver)
	}
	for _, self := range r.selves() {
		implicit = r.lists.Append(implicit, r.this(self, c.Node))
		implicit[len(implicit)-1].Name = "this"
	}
	for _, on := range implicit {
		if e := r.declaredMember(on, c); e != nil {
			return e
		}
	}
	if e := r.importedCall(c); e != nil {
		return e
	}
	if !r.in.Kotlin() {
		return r.libraryCall(c, implicit[0], implicit[0].Type.otherMethod())
	}
	if startsUpper(c.Name) {
		return r.kotlinCreation(c)
	}
	if field := r.bareField(c.Node); field != nil {
		return r.invoke(field, c)
	}
	for _, on := range implicit {
		if e := r.extension(on, c); e != nil {
			return e
		}
	}
	return r.libraryCall(c, implicit[0], implicit[0].Type.otherMethod())
}

// importedCall returns nil unless the call is of a static method or of a function at Kotlin's top level.
func (r *resolver) importedCall(c *call) *Expr {
	for _, owner := range r.in.file.staticOwners(c.Name) {
		if owner.Own() {
			if methods := r.choose(owner.Methods(owner.name), c, nil); len(methods) > 0 {
				return r.ownCall(c, owner.Class, nil, nil, methods)
			}
		} else if row := owner.method(c.signature(owner.name)); row != nil && owner.Catalogued() {
			return r.libraryCall(c, r.typeName(owner.Class, c.Node), row)
		} else if owner.hasSignature(c.Name) {
			return r.libraryCall(c, r.typeName(owner.Class, c.Node), nil)
		}
	}
	return nil
}

// extensionOwners returns the classes whose Kotlin extensions are in scope.
func (r *resolver) extensionOwners(name string) []staticOwner {
	var owners []staticOwner
	for _, self := range r.selves() {
		owners = append(owners, staticOwner{self, name})
	}
	return append(owners, r.in.file.staticOwners(name)...)
}

func (r *resolver) hasExtension(on *Expr, c *call) bool {
	return slices.ContainsFunc(r.extensionOwners(c.Name), func(owner staticOwner) bool {
		return len(r.choose(owner.Methods(owner.name), c, on)) > 0
	})
}

// extension returns nil unless the call is of a Kotlin extension, the program's own or the language's.
func (r *resolver) extension(on *Expr, c *call) *Expr {
	if !r.in.Kotlin() {
		return nil
	}
	for _, owner := range r.extensionOwners(c.Name) {
		if methods := r.choose(owner.Methods(owner.name), c, on); len(methods) > 0 {
			return r.ownCall(c, owner.Class, nil, on, methods)
		}
	}
	if row := catalog.Find(catalog.AnyType).Method(c.signature(c.Name)); row != nil {
		return r.libraryCall(c, on, row)
	}
	if field := on.Type.Field(c.Name); field.Found() {
		return r.invoke(r.read(on, field, c.Node), c)
	}
	return nil
}

// kotlinCreation resolves Name(…): a constructor, a lambda for an interface, or the invoke of a companion.
func (r *resolver) kotlinCreation(c *call) *Expr {
	t := r.typeOf(jvmsource.Type{Name: c.Name})
	if c.Type != nil {
		t.Args = []Type{r.typeOf(*c.Type)}
	}
	if len(c.args) == 1 && c.args[0] == nil && (t.Is(catalog.Function) || t.Kind(jvmsource.Interface)) {
		e := r.function(c.Args[0], r.shapeOf(t))
		e.Type = t
		return e
	}
	invokes := t.Methods("invoke")
	if len(invokes) > 0 && IsStatic(invokes[0]) && len(r.choose(t.Constructors(), c, nil)) == 0 {
		return r.invoke(r.typeName(t.Class, c.Node), c)
	}
	return r.construct(c, t)
}

func (r *resolver) creation(n *jvmsource.Node, t Type) *Expr {
	e := r.construct(r.start(n), t)
	if n.Class != nil {
		r.anonymous(e, n.Class)
	}
	return e
}

func (r *resolver) construct(c *call, t Type) *Expr {
	var e *Expr
	if t.Own() {
		if constructors := r.choose(t.Constructors(), c, nil); len(constructors) > 0 {
			e = r.ownCall(c, t.Class, nil, nil, constructors)
		}
	}
	if e == nil {
		c.made = t.Class
		e = r.libraryCall(c, nil, t.method(c.signature("new")))
	}
	e.Kind, e.Name, e.Type, e.Owner = jvmsource.New, t.Simple(), t, t.Class
	if len(t.Args) == 0 && t.Is(catalog.Container) && len(e.Args) == 1 {
		e.Type.Args = e.Args[0].Type.Args
	}
	return e
}

// ownCall builds the call of one of the program's methods. extended is the receiver of an extension.
func (r *resolver) ownCall(c *call, owner *Class, on, extended *Expr, methods []*jvmsource.Method) *Expr {
	method := methods[0]
	e := r.newExpr(jvmsource.Call, c.Node)
	e.Methods, e.Owner = methods, owner
	declaring := owner.declaring(method)
	switch {
	case IsStatic(method) || method.Constructor:
		e.Owner = declaring
	case on == nil:
		e.On = r.this(owner, c.Node)
	default:
		e.On = on
	}
	callee := context{in: declaring, receiver: Type{Class: e.Owner}, method: method}
	if e.On != nil {
		callee.receiver = e.On.Type
	}
	callee.inferred = make([]Type, len(method.TypeParams))
	if c.Type != nil && len(callee.inferred) > 0 {
		callee.inferred[0] = r.typeOf(*c.Type)
	}
	r.pass(c, e, callee, extended)
	e.Type = r.returnType(method, callee.receiver, callee.inferred, r.depth+1)
	return e
}

// pass puts each argument at its parameter's place, and infers the callee's type parameters from them.
func (r *resolver) pass(c *call, e *Expr, callee context, extended *Expr) {
	method := callee.method
	params := Parameters(method)
	e.Args = r.lists.Slice(len(params))
	offset := len(params) - len(method.Params)
	if offset > 0 && extended != nil {
		e.Args[0] = extended
		callee.infer(method.Receiver.Type, extended.Type)
	}
	for i, arg := range c.args {
		place := placeOf(method, c, i)
		if place < 0 {
			continue
		}
		param := method.Params[place]
		if arg == nil {
			arg = r.function(c.Args[i], r.shapeIn(callee, param.Type))
		}
		callee.infer(param.Type, arg.Type)
		slot := &e.Args[offset+place]
		if !param.Is(jvmsource.Variadic) {
			*slot = arg
			continue
		}
		if *slot == nil {
			*slot = r.newExpr(jvmsource.List, c.Node)
		}
		(*slot).Args = append((*slot).Args, arg)
	}
	for i, param := range method.Params { // Only a default that is a constant can be read from here.
		isConstant := param.Value != nil && param.Value.Var == nil && len(param.Value.Args) == 0
		if e.Args[offset+i] == nil && isConstant && r.depth < maxInference {
			e.Args[offset+i] = r.resolverIn(callee.in, callee.in, r.depth+1).expr(param.Value)
		}
	}
}

// infer matches a written type with the type of what is given for it.
func (c context) infer(written jvmsource.Type, given Type) {
	if len(c.inferred) == 0 || given.Class == nil {
		return
	}
	if i := indexOf(c.method.TypeParams, written.Name); i >= 0 {
		if c.inferred[i].Class == nil {
			c.inferred[i] = given
		}
		return
	}
	if ancestor := c.in.Lookup(written.Name); given.Own() && len(written.Args) > 0 && given.Extends(ancestor) {
		given = given.As(ancestor)
	}
	// The last arguments are matched, since that of a function is its result.
	for back := 1; back <= min(len(written.Args), len(given.Args)); back++ {
		c.infer(written.Args[len(written.Args)-back], given.Args[len(given.Args)-back])
	}
}

func (p *Program) returnType(method *jvmsource.Method, receiver Type, inferred []Type, depth int) Type {
	in := p.ClassOf(method.Class)
	if method.Returns.Name != "" || !in.Kotlin() {
		return context{in: in, receiver: receiver, method: method, inferred: inferred}.resolve(method.Returns, 0)
	}
	if !method.IsExpression() {
		return Type{}
	}
	t := firstType(p.body(Member{method, in}, depth).Results())
	if t.Class != nil && t.Name == catalog.ObjectType && len(inferred) > 0 { // It stands for a type parameter.
		return inferred[len(inferred)-1]
	}
	return t
}

// libraryCall builds a call whose code is not in the program. row is nil where the catalogue has none.
func (r *resolver) libraryCall(c *call, on *Expr, row *catalog.Method) *Expr {
	e := r.newExpr(jvmsource.Call, c.Node)
	e.On, e.Row, e.Args = on, row, c.args
	var types callTypes
	if on != nil {
		e.Owner, types.receiver = on.Type.Class, on.Type
	}
	if len(e.Args) > 0 && e.Args[0] != nil {
		types.first = e.Args[0].Type
	}
	if c.Type != nil && c.Kind == jvmsource.Call {
		types.literal = r.typeOf(*c.Type)
	}
	for i, arg := range e.Args {
		if arg == nil {
			e.Args[i] = r.function(c.Args[i], r.shapeOfArgument(c, row, types))
			types.result = e.Args[i].Type.Last()
		} else if literal := arg.ClassLiteral(); literal.Class != nil {
			types.literal = literal
		} else if carried := r.carriedBy(arg); carried.Class != nil {
			types.literal = carried
		} else if arg.Type.Is(catalog.Function) {
			types.result = arg.Type.AsLibrary().Last()
		}
	}
	e.Type = r.libraryResult(e, types)
	return e
}

func (r *resolver) libraryResult(e *Expr, types callTypes) Type {
	if e.Row == nil || e.Row.Returns == "" {
		return r.guess(e, types)
	}
	t := r.notationOf(r.tableOf(e.Owner), e.Row.Returns).apply(types)
	switch {
	case t.Class != nil:
		return t
	case e.Gives() == catalog.Bean && e.Arg(0) != nil && e.Args[0].Kind == This:
		return e.Args[0].Type
	case e.Gives() == catalog.Setting:
		return Type{Class: r.text}
	}
	return r.guess(e, types)
}

// guess is the result of a method that no row describes: what its Signatures say, else the class that it is asked
// for, else what its name suggests.
func (r *resolver) guess(e *Expr, types callTypes) Type {
	signed := r.signedResult(e.Owner.signature(e.Name).Returns, types)
	switch {
	case signed.Class != nil && signed.Class != r.unknown:
		return signed
	case types.literal.Class != nil:
		return types.literal
	case e.On != nil && e.Owner == nil:
		return Type{}
	}
	return r.conventionalResult(e, types)
}

// tableOf returns the row beside which the names in a class's methods are looked up.
func (r *resolver) tableOf(class *Class) *catalog.Type {
	return cmp.Or(Inherited(class, func(row *catalog.Type) *catalog.Type { return row }), r.unknown.Row)
}
