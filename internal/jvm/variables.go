package jvm

import "poolcheck/parsers/jvmsource"

// variable is a field, parameter or local, with the class whose code declares it.
type variable struct {
	*jvmsource.Variable
	in    *jvmsource.Class
	field bool
}

func isThis(n *jvmsource.Node) bool {
	return n != nil && n.Kind == jvmsource.Name && n.Name == "this"
}

// Variable returns the local, parameter or field that an expression inside a class names, or nil,
// and the class that declares it. A getter names its field.
func (p *Program) Variable(n *jvmsource.Node, in *jvmsource.Class) (*jvmsource.Variable, *jvmsource.Class) {
	v := p.scope(in).variable(n)
	return v.Variable, v.in
}

func (s scope) variable(n *jvmsource.Node) variable {
	if n == nil || s.depth > maxDefinitions || n.Kind != jvmsource.Name && (n.Kind != jvmsource.Call || len(n.Args) > 0) {
		return variable{}
	}
	var owner *jvmsource.Class
	switch {
	case n.Var != nil:
		return variable{Variable: n.Var, in: s.class}
	case n.On == nil && n.Kind == jvmsource.Name:
		return s.bareField(n.Name)
	case n.On == nil || isThis(n.On):
		owner = s.class
	default:
		owner = s.classOf(s.typeOf(n.On))
	}
	return s.memberField(owner, n)
}

// memberField returns the field that n reads on an object of a class.
func (s scope) memberField(owner *jvmsource.Class, n *jvmsource.Node) variable {
	if field := s.field(owner, n.Name); field.Variable != nil || n.Kind == jvmsource.Name {
		return field
	}
	return s.field(owner, propertyOf(n.Name, "get"))
}

func (p *Program) field(owner *jvmsource.Class, name string) variable {
	for _, class := range p.lineage(owner) {
		if field := class.Field(name); field != nil {
			return variable{field, class, true}
		}
		if companion := companionOf(class); companion != nil && companion.Field(name) != nil {
			return variable{companion.Field(name), companion, true}
		}
	}
	return variable{}
}

func companionOf(class *jvmsource.Class) *jvmsource.Class {
	if !class.File.Kotlin {
		return nil
	}
	return nested(class, "Companion")
}

func (s scope) bareField(name string) variable {
	for class := s.class; class != nil; class = class.Outer {
		if field := s.field(class, name); field.Variable != nil {
			return field
		}
	}
	if name == "log" || name == "null" || name == "true" || name == "false" {
		return variable{}
	}
	for _, owner := range s.staticOwners(name, s.class) {
		if field := s.field(owner, name); field.Variable != nil {
			return field
		}
	}
	return variable{}
}

// definition returns the one expression that gives a variable its value, or nil.
func (p *Program) definition(v variable) *jvmsource.Node {
	switch {
	case v.Variable == nil || v.Reassigned:
		return nil
	case !v.field || v.Value != nil && v.Is(jvmsource.Final):
		return v.Value
	}
	values := p.assignments(v)
	switch {
	case len(values) == 0:
		return v.Value
	case len(values) == 1 && v.Value == nil:
		return values[0]
	}
	return nil
}

// assigners are the methods of a class, or only its constructors and initializer blocks.
type assigners struct {
	class        *jvmsource.Class
	constructors bool
}

// assignments lists what is assigned to a field. A final one spares the reading of ordinary methods.
func (p *Program) assignments(field variable) []*jvmsource.Node {
	final := field.Is(jvmsource.Final)
	return p.assigned.get(assigners{field.in, final}, func() map[string][]*jvmsource.Node {
		values := map[string][]*jvmsource.Node{}
		for _, method := range field.in.Methods {
			if final && !method.Constructor {
				continue
			}
			method.Body().Walk(func(n *jvmsource.Node) {
				if n.Kind == jvmsource.Assign && len(n.Args) == 1 && n.On.Var == nil && (n.On.On == nil || isThis(n.On.On)) {
					values[n.On.Name] = append(values[n.On.Name], n.Args[0])
				}
			})
		}
		return values
	})[field.Name]
}
