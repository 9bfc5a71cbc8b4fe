package types

import (
	"slices"
	"strings"

	"poolcheck/internal/jvm/catalog"
	"poolcheck/parsers/jvmsource"
)

func (r *resolver) local(v *jvmsource.Variable, use *jvmsource.Node) *Expr {
	e := r.newExpr(Local, use)
	t, declared := r.locals[v]
	if !declared { // It belongs to a pattern, or to the code around a local class.
		t = r.typeOf(v.Type)
	}
	e.Var, e.Type, e.Owner = v, t, r.in
	return e
}

func (r *resolver) this(class *Class, use *jvmsource.Node) *Expr {
	e := r.newExpr(This, use)
	e.Type.Class = class
	return e
}

func (r *resolver) typeName(class *Class, use *jvmsource.Node) *Expr {
	e := r.newExpr(TypeName, use)
	e.Type.Class = class
	return e
}

// selves returns the classes of the objects that a bare name may be a member of, innermost first.
func (r *resolver) selves() []*Class {
	selves := []*Class{r.receiver.Class}
	for _, class := range slices.Backward(r.outerThis) {
		selves = append(selves, class)
	}
	for outer := r.in.Outer; outer != nil; outer = outer.Outer {
		if !slices.ContainsFunc(selves, func(self *Class) bool { return self.Extends(outer) }) {
			selves = append(selves, outer)
		}
	}
	return selves
}

func (r *resolver) name(n *jvmsource.Node) *Expr {
	if n.On != nil {
		return r.property(r.expr(n.On), n)
	}
	if n.Var != nil && n.Var.Text.Present() {
		return r.local(n.Var, n)
	}
	switch n.Name {
	case "true", "false":
		e := r.newExpr(Literal, n)
		e.Type.Class = r.boolean
		return e
	case "null":
		return r.newExpr(Literal, n)
	case "this", "super":
		return r.self(n)
	case "it":
		return r.it(n)
	}
	if e := r.bareField(n); e != nil {
		return e
	}
	return r.bareName(n)
}

func (r *resolver) self(n *jvmsource.Node) *Expr {
	if n.Type != nil {
		selves := r.selves()
		if i := slices.IndexFunc(selves, func(c *Class) bool { return c.Extends(r.in.Lookup(n.Type.Name)) }); i >= 0 {
			return r.this(selves[i], n)
		}
	}
	if len(r.receivers) == 0 || n.Name == "super" {
		return r.this(r.receiver.Class, n)
	}
	if n.Type != nil && r.method != nil && n.Type.Name == r.method.Name {
		return r.local(r.receivers[0].Var, n)
	}
	return r.local(r.receivers[len(r.receivers)-1].Var, n)
}

// bareField returns nil where no own class has a field with the name.
func (r *resolver) bareField(n *jvmsource.Node) *Expr {
	for _, receiver := range slices.Backward(r.receivers) {
		if field := receiver.Type.Field(n.Name); field.Found() {
			return r.read(receiver, field, n)
		}
		isSet := receiver.Type.method(catalog.Signature{Name: "set" + capitalize(n.Name), Arguments: 1}) != nil
		if isSet && !r.isOwnField(n.Name) {
			return nil
		}
	}
	if field := r.receiver.Field(n.Name); field.Found() {
		return r.read(r.this(r.receiver.Class, n), field, n)
	}
	for _, self := range r.selves()[1:] {
		if field := self.Field(n.Name); field.Found() {
			return r.read(r.this(self, n), field, n)
		}
	}
	if startsUpper(n.Name) && n.Name != strings.ToUpper(n.Name) && !r.in.Kotlin() {
		return nil
	}
	for _, owner := range r.in.file.staticOwners(n.Name) {
		if field := owner.Field(owner.name); field.Found() && (field.Getter == nil || field.Getter.Receiver == nil) {
			return r.read(nil, field, n)
		}
	}
	return nil
}

func (r *resolver) isOwnField(name string) bool { return r.receiver.Field(name).Found() }

// bareName resolves a name that is no variable: a class, a package, a constant or a property of a library's object.
func (r *resolver) bareName(n *jvmsource.Node) *Expr {
	imported := r.importedMember(n.Name)
	if imported.Class != nil && (isConstantName(n.Name) || !startsUpper(n.Name)) {
		e := r.newExpr(Constant, n)
		e.Type = imported
		return e
	}
	switch {
	case isConstantName(n.Name) && !r.namesClass(n.Name):
		e := r.newExpr(Constant, n)
		if owner, _ := splitName(r.in.file.imported(n.Name)); owner == catalog.TimeUnitType {
			e.Type.Class = r.Library(owner)
		}
		return e
	case startsUpper(n.Name):
		return r.typeName(r.typeOf(jvmsource.Type{Name: n.Name}).Class, n)
	case n.Name == catalog.LoggerField && r.in.InheritedAnnotations().Has(catalog.LombokLogger):
		e := r.newExpr(Unknown, n)
		e.Type.Class = r.Library(catalog.LoggerType)
		return e
	case !r.in.Kotlin() || isPackage(n.Name):
	case n.Name == catalog.EnumEntries && r.in.Outer.Kind(jvmsource.Enum): // The code is in the enum's companion.
		return r.property(r.typeName(r.in.Outer, n), n)
	case r.in.companion().signature("get"+capitalize(n.Name)).Returns != "":
		return r.property(r.this(r.in.companion(), n), n)
	case len(r.receivers) > 0:
		return r.property(r.receivers[len(r.receivers)-1], n)
	case len(r.receiver.Lineage()) > 1:
		return r.property(r.this(r.receiver.Class, n), n)
	}
	e := r.newExpr(Unknown, n)
	if r.receiver.ExtendsUnknown() || r.in.file.imported(n.Name) != "" {
		e.Type.Class = r.unknown
	}
	return e
}

// isPackage tells the usual first words of a qualified name.
func isPackage(name string) bool {
	return slices.Contains([]string{"java", "javax", "jakarta", "kotlin", "kotlinx", "org", "com", "io", "net"}, name)
}

func isConstantName(name string) bool { return startsUpper(name) && name == strings.ToUpper(name) }

// namesClass tells a class in capitals, such as UUID, from a constant.
func (r *resolver) namesClass(name string) bool {
	class := r.in.Lookup(name)
	owner, _ := splitName(class.Name)
	_, last := splitName(owner)
	return class.Own() || class.Catalogued() || owner != "" && !startsUpper(last)
}

// property resolves on.name.
func (r *resolver) property(on *Expr, n *jvmsource.Node) *Expr {
	switch {
	case n.Name == "class":
		e := r.newExpr(Constant, n)
		e.Name = on.Type.Simple()
		e.Type = Type{Class: r.Library(catalog.ClassType), Args: []Type{on.Type}}
		return e
	case n.Name == "this":
		selves := r.selves()
		i := slices.IndexFunc(selves, func(self *Class) bool { return self.Extends(on.Type.Class) })
		return r.this(selves[max(i, 0)], n)
	case on.Kind == Unknown && on.Type.Class == nil:
		return r.inPackage(on, n)
	}
	if field := r.fieldOf(on, n.Name); field.Found() {
		return r.read(on, field, n)
	}
	if on.Kind == TypeName && startsUpper(n.Name) {
		return r.staticMember(on, n)
	}
	if extension := r.extensionProperty(on, n); extension != nil {
		return extension
	}
	if on.Kind == TypeName && n.Name == catalog.EnumEntries && !on.Type.Own() {
		e := r.newExpr(Constant, n)
		e.Type = Type{Class: r.list, Args: []Type{on.Type}}
		return e
	}
	getter := &jvmsource.Node{Kind: jvmsource.Call, Name: "get" + capitalize(n.Name), Text: n.Text}
	if strings.HasPrefix(n.Name, "is") && startsUpper(n.Name[2:]) || strings.HasPrefix(n.Name, "inWhole") {
		getter.Name = n.Name
	}
	return r.callOn(on, getter)
}

// fieldOf also looks at the types that a test has narrowed a variable to.
func (r *resolver) fieldOf(on *Expr, name string) Field {
	field := on.Type.Field(name)
	for _, t := range r.narrowed[on.Var] {
		if !field.Found() {
			field = t.Field(name)
		}
	}
	return field
}

// inPackage goes on with a qualified name, up to its first capital.
func (r *resolver) inPackage(on *Expr, n *jvmsource.Node) *Expr {
	if startsUpper(n.Name) {
		return r.typeName(r.qualified(on.Name+"."+n.Name), n)
	}
	e := r.newExpr(Unknown, n)
	e.Name = on.Name + "." + n.Name
	return e
}

func (r *resolver) staticMember(on *Expr, n *jvmsource.Node) *Expr {
	if n.Name == "INSTANCE" && on.Type.Kind(jvmsource.Object) {
		return on
	}
	member := on.Type.member(n.Name)
	if !isConstantName(n.Name) || member.Own() {
		return r.typeName(member, n)
	}
	e := r.newExpr(Constant, n)
	e.On, e.Type = on, on.Type
	if on.Type.Is(catalog.Text|catalog.Number) && !on.Type.Is(catalog.Plain) || !on.Type.Catalogued() {
		e.Type = Type{Class: r.unknown}
	}
	if row := on.Type.signatures; row != nil && row.Constants != "" {
		e.Type = r.signed(row.Constants, callTypes{receiver: on.Type})
	}
	return e
}

// read resolves a field. A Kotlin getter is a call, and so is a property that descendants implement.
func (r *resolver) read(on *Expr, field Field, n *jvmsource.Node) *Expr {
	receiver := Type{Class: field.Owner}
	if on != nil && !field.Static() {
		receiver = on.Type
	} else {
		on = nil
	}
	e := r.newExpr(Read, n)
	e.On, e.Var, e.Owner, e.Type = on, field.Variable, field.Owner, r.fieldType(field, receiver)
	switch {
	case field.Getter != nil && field.Getter != r.method:
		e.Kind, e.Var, e.Methods, e.Owner = jvmsource.Call, nil, []*jvmsource.Method{field.Getter}, receiver.Class
	case field.Owner.Kind(jvmsource.Enum) && field.Static() && field.Type.Name == field.Owner.Source.Name:
		e.Kind = Constant
		if field.Value != nil && field.Value.Class != nil {
			e.Type = Type{Class: r.ClassOf(field.Value.Class)}
		}
	}
	return e
}

func (r *resolver) fieldType(field Field, receiver Type) Type {
	switch {
	case field.Type.Name != "":
		return context{in: field.Owner, receiver: receiver}.resolve(field.Type, 0)
	case field.Getter != nil:
		return r.returnType(field.Getter, receiver, nil, r.depth+1)
	}
	return firstType([]*Expr{r.initial(field, r.depth+1)})
}

// TypeOn returns the type of the field on an object of a class.
func (f Field) TypeOn(self *Class) Type {
	return f.Owner.program.resolverIn(f.Owner, self, 0).fieldType(f, Type{Class: self})
}

// extensionProperty returns nil where the program declares none that fits.
func (r *resolver) extensionProperty(on *Expr, n *jvmsource.Node) *Expr {
	if !r.in.Kotlin() {
		return nil
	}
	for _, owner := range r.extensionOwners(n.Name) {
		if field := owner.Field(owner.name); field.Found() && field.Getter != nil && field.Getter.Receiver != nil {
			c := &call{Node: n, args: []*Expr{}}
			return r.ownCall(c, owner.Class, nil, on, []*jvmsource.Method{field.Getter})
		}
	}
	return nil
}

// Definition returns the one expression that gives a field its value, or nil.
func (p *Program) Definition(f Field) *Expr {
	if f.Value != nil && f.Is(jvmsource.Final) {
		return p.Initial(f)
	}
	values := p.Assignments(f)
	switch {
	case len(values) == 0:
		return p.Initial(f)
	case len(values) == 1 && f.Value == nil:
		return values[0]
	}
	return nil
}

// Assignments lists what the methods of a field's own class assign to it.
func (p *Program) Assignments(f Field) []*Expr {
	var values []*Expr
	for _, method := range f.Owner.Source.Assigners(f.Name) {
		if method.Constructor || !f.Is(jvmsource.Final) {
			values = append(values, p.assignedBy(Member{method, f.Owner})[f.Variable]...)
		}
	}
	return values
}

// Assigns reports whether a method of a field's own class assigns to it.
func (p *Program) Assigns(method *jvmsource.Method, f Field) bool {
	return len(p.assignedBy(Member{method, f.Owner})[f.Variable]) > 0
}

func (p *Program) assignedBy(m Member) map[*jvmsource.Variable][]*Expr {
	return p.assigned.Get(m, func() map[*jvmsource.Variable][]*Expr {
		values := map[*jvmsource.Variable][]*Expr{}
		p.Body(m).Walk(func(e *Expr) {
			if e.Kind == jvmsource.Assign && e.On.Kind == Read && len(e.Args) == 1 {
				values[e.On.Var] = append(values[e.On.Var], e.Args[0])
			}
		})
		return values
	})
}
