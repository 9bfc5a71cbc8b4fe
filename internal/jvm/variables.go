package jvm

import (
	"cmp"

	"poolcheck/parsers/jvmsource"
)

// Variable is a field, parameter or local, with the class whose code declares it.
type Variable struct {
	*jvmsource.Variable
	In    *jvmsource.Class
	Field bool
}

// IsThis tells the expression this.
func IsThis(n *jvmsource.Node) bool {
	return n != nil && n.Kind == jvmsource.Name && n.Name == "this"
}

// Variable returns the local, parameter or field that an expression names. A getter names its field.
func (s Scope) Variable(n *jvmsource.Node) Variable {
	if n == nil || s.Depth > maxDefinitions || n.Kind != jvmsource.Name && (n.Kind != jvmsource.Call || len(n.Args) > 0) {
		return Variable{}
	}
	var owner *jvmsource.Class
	switch {
	case n.Var != nil:
		return Variable{Variable: n.Var, In: s.Class}
	case n.On == nil && n.Kind == jvmsource.Name:
		return s.bareField(n.Name)
	case n.On == nil || IsThis(n.On):
		owner = s.Class
	default:
		owner = s.ClassOf(s.TypeOf(n.On))
	}
	return s.memberField(owner, n)
}

// memberField returns the field that n reads on an object of a class.
func (s Scope) memberField(owner *jvmsource.Class, n *jvmsource.Node) Variable {
	if field := s.field(owner, n.Name); field.Variable != nil || n.Kind == jvmsource.Name {
		return field
	}
	return s.field(owner, cmp.Or(propertyOf(n.Name, "get"), propertyOf(n.Name, "is")))
}

func (p *Program) field(owner *jvmsource.Class, name string) Variable {
	for _, class := range p.Lineage(owner) {
		if field := class.Field(name); field != nil {
			return Variable{field, class, true}
		}
		if companion := companionOf(class); companion != nil && companion.Field(name) != nil {
			return Variable{companion.Field(name), companion, true}
		}
	}
	return Variable{}
}

func companionOf(class *jvmsource.Class) *jvmsource.Class {
	if !class.File.Kotlin {
		return nil
	}
	return nested(class, "Companion")
}

func (s Scope) bareField(name string) Variable {
	for class := s.Class; class != nil; class = class.Outer {
		if field := s.field(class, name); field.Variable != nil {
			return field
		}
	}
	if name == "log" || name == "null" || name == "true" || name == "false" {
		return Variable{}
	}
	for _, owner := range s.staticOwners(name, s.Class) {
		if field := s.field(owner, name); field.Variable != nil {
			return field
		}
	}
	return Variable{}
}

// Definition returns the one expression that gives a variable its value, or nil.
func (p *Program) Definition(v Variable) *jvmsource.Node {
	switch {
	case v.Variable == nil || v.Reassigned:
		return nil
	case !v.Field || v.Value != nil && v.Is(jvmsource.Final):
		return v.Value
	}
	values := p.Assignments(v)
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

// Assignments lists what is assigned to a field. A final one spares the reading of ordinary methods.
func (p *Program) Assignments(field Variable) []*jvmsource.Node {
	final := field.Is(jvmsource.Final)
	return p.assigned.Get(assigners{field.In, final}, func() map[string][]*jvmsource.Node {
		values := map[string][]*jvmsource.Node{}
		for _, method := range field.In.Methods {
			if final && !method.Constructor {
				continue
			}
			method.Body().Walk(func(n *jvmsource.Node) {
				if n.Kind == jvmsource.Assign && len(n.Args) == 1 && n.On.Var == nil && (n.On.On == nil || IsThis(n.On.On)) {
					values[n.On.Name] = append(values[n.On.Name], n.Args[0])
				}
			})
		}
		return values
	})[field.Name]
}
