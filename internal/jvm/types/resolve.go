package types

import (
	"slices"
	"strings"

	"poolcheck/internal/jvm/catalog"
	"poolcheck/parsers/jvmsource"
)

// resolver turns the syntax of one method or initializer into Exprs.
type resolver struct {
	*Program
	context
	depth int // of the bodies that are being read to infer a type

	locals    map[*jvmsource.Variable]Type
	narrowed  map[*jvmsource.Variable][]Type // the further types that Kotlin's "is" has tested a variable for
	receivers []*Expr                        // of the Kotlin lambdas and the extension around the code, innermost last
	its       []*jvmsource.Variable          // the implicit parameters of those lambdas, innermost last
	classes   []*Class                       // those that the body declares
	outerThis []*Class                       // the objects around an anonymous class, innermost last

	*draft // where the Exprs are put
}

// maxInference is how many bodies in a row are read to find a type that Kotlin leaves unwritten.
const maxInference = 24

func (p *Program) resolverIn(in, self *Class, depth int) *resolver {
	return &resolver{Program: p, context: context{in: in, receiver: Type{Class: self}}, depth: depth, draft: &lasting}
}

// Body returns the statements of a method as a Block, or nil if it has none.
func (p *Program) Body(m Member) *Expr { return p.body(m, 0) }

func (p *Program) body(m Member, depth int) *Expr {
	if !m.Method.Source.Present() || depth > maxInference {
		return nil
	}
	return p.bodies.Get(m, func() *Expr { return p.resolverIn(m.Owner(), m.Self, depth).methodBody(m.Method) })
}

func (r *resolver) methodBody(method *jvmsource.Method) *Expr {
	scratch := r.syntax
	if r.in != r.receiver.Class { // An inherited body is read again for each descendant, so its syntax is kept.
		scratch = lasting.syntax
	}
	syntax, err := method.Draft(scratch)
	if err != nil {
		r.GiveUp(r.in.File(), err)
	}
	r.method = method
	for _, param := range Parameters(method) {
		r.declare(param, r.parameter(param))
	}
	if method.Receiver != nil {
		r.receivers = append(r.receivers, r.local(method.Receiver, syntax))
	}
	return r.expr(syntax)
}

// Initial returns the initializer of a field, or nil.
func (p *Program) Initial(f Field) *Expr { return p.initial(f, 0) }

func (p *Program) initial(f Field, depth int) *Expr {
	if f.Value == nil || depth > maxInference {
		return nil
	}
	return p.initials.Get(f.Variable, func() *Expr {
		return p.resolverIn(f.Owner, f.Owner, depth).expecting(f.Value, f.Type)
	})
}

// SuperCall returns the New by which a Kotlin class's header calls the constructor of its superclass, or nil.
func (c *Class) SuperCall() *Expr { return c.resolveAlone(c.Source.SuperCall) }

// ImplicitSuperCall returns the New of a library's class that a constructor calls without saying so, or nil.
func (c *Class) ImplicitSuperCall() *Expr {
	if len(c.Source.Supers) == 0 || !c.Supers()[0].Is(catalog.Built) || c.Supers()[0].Own() {
		return nil
	}
	return c.resolveAlone(&jvmsource.Node{Kind: jvmsource.New, Text: c.Source.Text, Type: &c.Source.Supers[0]})
}

// resolveAlone resolves an expression that stands in no method.
func (c *Class) resolveAlone(n *jvmsource.Node) *Expr { return c.program.resolverIn(c, c, 0).expr(n) }

func (r *resolver) newExpr(kind jvmsource.Kind, n *jvmsource.Node) *Expr {
	e := r.exprArena.New()
	e.Kind = kind
	if n != nil {
		e.Name, e.At = n.Name, n.Text
	}
	return e
}

func (r *resolver) typeOf(written jvmsource.Type) Type {
	if i := slices.IndexFunc(r.classes, func(c *Class) bool { return c.Source.Name == written.Name }); i >= 0 {
		return Type{Class: r.classes[i]}
	}
	return r.resolve(written, 0)
}

func (r *resolver) exprs(nodes []*jvmsource.Node) []*Expr {
	if len(nodes) == 0 {
		return nil
	}
	exprs := r.lists.Slice(len(nodes))
	for i, n := range nodes {
		exprs[i] = r.expr(n)
	}
	return exprs
}

// expr returns nil for a nil node.
func (r *resolver) expr(n *jvmsource.Node) *Expr {
	if n == nil {
		return nil
	}
	switch n.Kind {
	case jvmsource.Name:
		return r.name(n)
	case jvmsource.Call:
		return r.call(n)
	case jvmsource.New:
		return r.creation(n, r.typeOf(*n.Type))
	case jvmsource.Lambda, jvmsource.Reference:
		return r.function(n, shape{})
	case jvmsource.Declare:
		return r.declaration(n)
	case jvmsource.Assign:
		return r.assignment(n)
	case jvmsource.Index:
		return r.callOn(r.expr(n.On), &jvmsource.Node{Kind: jvmsource.Call, Name: "get", Text: n.Text, Args: n.Args})
	case jvmsource.Switch:
		return r.choice(n)
	}
	e := r.newExpr(n.Kind, n)
	e.Var = n.Var
	switch n.Kind {
	case jvmsource.Cast:
		e.On = r.expecting(n.On, *n.Type)
	case jvmsource.Return:
		e.On = r.returned(n.On)
	default:
		e.On = r.expr(n.On)
	}
	r.bind(n, e)
	e.Args = r.exprs(n.Args)
	e.Type = r.resultOf(n, e)
	return e
}

func (r *resolver) returned(n *jvmsource.Node) *Expr {
	if r.method == nil {
		return r.expr(n)
	}
	return r.expecting(n, r.method.Returns)
}

// bind declares the variable of a loop, a catch or a pattern, before the code that uses it is read.
func (r *resolver) bind(n *jvmsource.Node, e *Expr) {
	if n.Kind == jvmsource.Is {
		r.narrow(e.On, r.typeOf(*n.Type))
		e.Owner = r.typeOf(*n.Type).Class
	}
	if n.Var == nil {
		return
	}
	t := r.typeOf(n.Var.Type)
	if t.Class == nil && e.On != nil {
		t = e.On.Type.Element()
	}
	r.declare(n.Var, t)
}

func (r *resolver) narrow(e *Expr, t Type) {
	if e == nil || e.Var == nil || !r.in.Kotlin() {
		return
	}
	if r.narrowed == nil {
		r.narrowed = map[*jvmsource.Variable][]Type{}
	}
	r.narrowed[e.Var] = append(r.narrowed[e.Var], t)
}

func (r *resolver) resultOf(n *jvmsource.Node, e *Expr) Type {
	switch n.Kind {
	case jvmsource.String, jvmsource.Template:
		return Type{Class: r.text}
	case jvmsource.Number:
		return r.numberType(n.Name)
	case jvmsource.Cast:
		return r.typeOf(*n.Type)
	case jvmsource.Is:
		return Type{Class: r.boolean}
	case jvmsource.List:
		return Type{Class: r.list, Args: []Type{firstType(e.Args)}}
	case jvmsource.Operation:
		return r.operationType(e)
	case jvmsource.Break:
		return firstType([]*Expr{e.On})
	case jvmsource.Block, jvmsource.Arm, jvmsource.Catch:
		return firstType(e.Args[max(0, len(e.Args)-1):])
	case jvmsource.If, jvmsource.Try, jvmsource.Monitor:
		return firstType(e.Args)
	}
	return Type{}
}

// firstType returns the first type that is known.
func firstType(exprs []*Expr) Type {
	for _, e := range exprs {
		if e != nil && e.Type.Class != nil {
			return e.Type
		}
	}
	return Type{}
}

func (r *resolver) numberType(literal string) Type {
	switch {
	case strings.Contains(literal, "."):
		return Type{Class: r.Library("double")}
	case strings.HasSuffix(literal, "L") || strings.HasSuffix(literal, "l"):
		return Type{Class: r.Library("long")}
	}
	return Type{Class: r.integer}
}

func (r *resolver) operationType(e *Expr) Type {
	switch e.Name {
	case "+":
		if slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Type.Is(catalog.Text) }) {
			return Type{Class: r.text}
		}
		return firstType(e.Args)
	case "-", "*", "/", "%", "?:", "++", "--", "&", "|", "^", "~":
		return firstType(e.Args)
	case "..", "..=":
		return Type{Class: r.list, Args: []Type{firstType(e.Args)}}
	}
	return Type{Class: r.boolean}
}

func (r *resolver) choice(n *jvmsource.Node) *Expr {
	e := r.newExpr(n.Kind, n)
	e.On = r.expr(n.On)
	for _, written := range n.Args {
		arm := r.newExpr(jvmsource.Arm, written)
		arm.Falls = written.Falls
		for _, label := range written.On.Elements() {
			if label.Kind == jvmsource.Is {
				r.narrow(e.On, r.typeOf(*label.Type))
			}
		}
		arm.On = r.expr(written.On)
		arm.Args = r.exprs(written.Args)
		arm.Type = r.resultOf(written, arm)
		e.Args = r.lists.Append(e.Args, arm)
	}
	e.Type = firstType(e.Args)
	return e
}

// declaration puts a variable's initializer into On.
func (r *resolver) declaration(n *jvmsource.Node) *Expr {
	if n.Class != nil {
		r.classes = append(r.classes, r.ClassOf(n.Class))
		return r.newExpr(jvmsource.Block, n)
	}
	e := r.newExpr(n.Kind, n)
	e.Var, e.On = n.Var, r.expecting(n.Var.Value, n.Var.Type)
	e.Type = r.typeOf(n.Var.Type)
	if e.Type.Class == nil && e.On != nil {
		e.Type = e.On.Type
	}
	r.declare(n.Var, e.Type)
	return e
}

func (r *resolver) declare(v *jvmsource.Variable, t Type) {
	if r.locals == nil {
		r.locals = map[*jvmsource.Variable]Type{}
	}
	r.locals[v] = t
	for i, part := range v.Parts {
		r.declare(part, r.component(t, i))
	}
}

// component returns the type of a part of what Kotlin destructures.
func (r *resolver) component(whole Type, i int) Type {
	switch {
	case whole.Own() && i < len(whole.Source.Fields):
		return r.fieldType(Field{whole.Source.Fields[i], whole.Class}, whole)
	case i < len(whole.Args):
		return whole.Args[i]
	}
	return whole.Element()
}

// assignment turns the writing of a library's property or of an element into a call.
func (r *resolver) assignment(n *jvmsource.Node) *Expr {
	target := n.On
	if target.Kind == jvmsource.Index {
		args := slices.Concat(target.Args, n.Args)
		call := &jvmsource.Node{Kind: jvmsource.Call, Name: "set", Text: target.Text, Args: args}
		return r.callOn(r.expr(target.On), call)
	}
	e := r.newExpr(n.Kind, n)
	e.On = r.expr(target)
	switch isGetter := e.On.Kind == jvmsource.Call && len(e.On.Methods) == 0 && target.Kind == jvmsource.Name; {
	case n.Name == "+=" && e.On.Type.Is(catalog.Container):
		return r.callOn(e.On, &jvmsource.Node{Kind: jvmsource.Call, Name: "plusAssign", Text: n.Text, Args: n.Args})
	case isGetter && e.On.On != nil:
		setter := "set" + capitalize(target.Name)
		if flag := PropertyOf(target.Name, "is"); flag != "" && startsUpper(target.Name[2:]) {
			setter = "set" + capitalize(flag)
		}
		return r.callOn(e.On.On, &jvmsource.Node{Kind: jvmsource.Call, Name: setter, Text: target.Text, Args: n.Args})
	}
	e.Args = r.exprs(n.Args)
	e.Type = e.On.Type
	return e
}
