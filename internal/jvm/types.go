package jvm

import (
	"slices"
	"strings"

	"poolcheck/parsers/jvmsource"
)

// Typed is the type of an expression. Its Name is empty where we cannot tell.
type Typed struct {
	jvmsource.Type
	In      *jvmsource.Class // where the name is written
	Static  bool             // the expression names the class, not an object
	Derived bool             // it is whatever a library's object of this type returned
}

func typeOfClass(class *jvmsource.Class) Typed {
	return Typed{Type: jvmsource.Type{Name: class.Name}, In: class}
}

// Root is the outermost class in the name: "RestClient" for RestClient.Builder.
func (t Typed) Root() string {
	for part := range strings.SplitSeq(t.Name, ".") {
		if part != "" && part[0] < 'a' {
			return part
		}
	}
	return t.Name
}

// From reports whether the type may come from a package whose name holds the word.
func (t Typed) From(word string) bool {
	if t.In == nil {
		return false
	}
	if imported := ImportOf(t.In.File, t.Root()); imported != "" {
		return strings.Contains(imported, word)
	}
	return strings.Contains(t.Name, word) || slices.ContainsFunc(t.In.File.Imports, func(i jvmsource.Import) bool {
		return i.Name == "*" && strings.Contains(i.Path+".", word)
	})
}

// Element is the type that a collection, an Optional or a provider holds.
func (t Typed) Element() Typed {
	if len(t.Args) == 0 {
		return Typed{}
	}
	return Typed{Type: t.Args[len(t.Args)-1], In: t.In}
}

// ClassOf returns the program's class of a type, or nil.
func (s Scope) ClassOf(t Typed) *jvmsource.Class {
	switch {
	case t.In == nil || t.Derived:
		return nil
	case t.Name == t.In.Name:
		return t.In
	}
	return s.FindClass(t.Name, t.In)
}

// Written returns a type as declared in a class, with a type parameter replaced by what self makes of it.
func (s Scope) Written(t jvmsource.Type, in, self *jvmsource.Class) Typed {
	for range maxDefinitions {
		position := slices.IndexFunc(in.TypeParams, func(param jvmsource.Type) bool { return param.Name == t.Name })
		if position < 0 {
			break
		}
		super, found := s.Ancestor(self, func(name string) bool { return name == in.Name })
		if !found || position >= len(super.Args) {
			return Typed{Type: in.TypeParams[position], In: in}.Element() // its bound
		}
		t, in = super.Args[position], super.In
	}
	return Typed{Type: t, In: in}
}

// TypeOf returns the type of an expression.
func (s Scope) TypeOf(n *jvmsource.Node) Typed {
	if n == nil || s.Depth > maxDefinitions {
		return Typed{}
	}
	var receiver Typed
	if n.Kind == jvmsource.Name || n.Kind == jvmsource.Call {
		receiver = s.TypeOf(n.On)
	}
	return s.TypeOn(receiver, n)
}

// TypeOn is typeOf for a caller that already has the type of n.On.
func (s Scope) TypeOn(receiver Typed, n *jvmsource.Node) Typed {
	switch n.Kind {
	case jvmsource.String, jvmsource.Template:
		return Typed{Type: jvmsource.Type{Name: "String"}, In: s.Class}
	case jvmsource.New, jvmsource.Cast:
		return s.Written(*n.Type, s.Class, s.Self)
	case jvmsource.Name:
		return s.typeOfName(receiver, n)
	case jvmsource.Call:
		return s.typeOfCall(receiver, n)
	case jvmsource.Operation:
		switch {
		case len(n.Args) == 0:
		case n.Name == "[]":
			return s.TypeOf(n.Args[0]).Element()
		case n.Name == "?:":
			return s.TypeOf(n.Args[0])
		}
	}
	return Typed{}
}

func (s Scope) typeOfName(receiver Typed, n *jvmsource.Node) Typed {
	switch {
	case n.Name == "this" && n.On == nil:
		return typeOfClass(s.Self)
	case n.Name == "this" || n.Name == "class" || n.Name == "java":
		return Typed{Type: receiver.Type, In: receiver.In}
	case n.Var != nil:
		return s.typeOfVariable(Variable{Variable: n.Var, In: s.Class}, s.Self)
	case n.On == nil:
		if field := s.bareField(n.Name); field.Variable != nil {
			return s.typeOfVariable(field, s.Self)
		}
		return Typed{Type: jvmsource.Type{Name: n.Name}, In: s.Class, Static: true}
	}
	owner := s.ClassOf(receiver)
	if field := s.field(owner, n.Name); field.Variable != nil {
		return s.typeOfVariable(field, owner)
	}
	if receiver.Static {
		receiver.Name += "." + n.Name
		return receiver
	}
	return Typed{}
}

func (s Scope) typeOfVariable(v Variable, self *jvmsource.Class) Typed {
	if t, found := s.Inferred[v.Variable]; found {
		return t
	}
	if v.Type.Name == "" {
		return s.Inside(v.In).TypeOf(v.Value)
	}
	return s.Written(v.Type, v.In, self)
}

// IsConstruction tells Java's new and Kotlin's call of a constructor.
func IsConstruction(n *jvmsource.Node) bool {
	return n.Kind == jvmsource.New || n.Kind == jvmsource.Call && n.Name != "" && n.Name[0] >= 'A' && n.Name[0] <= 'Z'
}

func (s Scope) typeOfCall(receiver Typed, n *jvmsource.Node) Typed {
	switch {
	case IsConstruction(n):
		return Typed{Type: jvmsource.Type{Name: strings.TrimPrefix(receiver.Name+"."+n.Name, ".")}, In: s.Class}
	case n.Name == "getBean" && n.Type != nil:
		return Typed{Type: *n.Type, In: s.Class}
	case (n.Name == "getBean" || n.Name == "getAopProxy") && len(n.Args) > 0:
		return s.TypeOf(n.Args[len(n.Args)-1])
	}
	owner, methods := s.MethodsFor(receiver, n)
	if len(methods) > 0 {
		if method := methods[0]; method.Returns.Name == "" && method.Source.Present() {
			return s.Inside(method.Class).TypeOf(Result(method))
		}
		return s.Written(methods[0].Returns, methods[0].Class, owner)
	}
	if field := s.memberField(owner, n); field.Variable != nil && len(n.Args) == 0 {
		return s.typeOfVariable(field, owner)
	}
	return s.typeFromLibrary(receiver, owner, n)
}

func (s Scope) typeFromLibrary(receiver Typed, owner *jvmsource.Class, n *jvmsource.Node) Typed {
	if repository, found := s.Ancestor(owner, EndingIn("Repository")); found && len(repository.Args) > 0 {
		return typeFromRepository(repository, n.Name)
	}
	switch n.Name {
	case "apply", "also", "takeIf", "stream", "asSequence", "filter", "filterNot", "sorted", "sortedBy", "distinct", "toList", "values", "findFirst", "findAny":
		return receiver
	case "get", "getObject", "getIfAvailable", "orElseThrow", "orElse", "orElseGet", "getOrNull", "getOrDefault", "getValue", "getFirst", "first", "firstOrNull", "find", "single":
		if len(receiver.Args) > 0 && !receiver.Derived {
			return receiver.Element()
		}
	case "builder", "build", "of": // Lombok's
		if owner != nil {
			return Typed{Type: receiver.Type, In: receiver.In, Derived: true}
		}
	}
	if owner != nil || receiver.In == nil {
		return Typed{}
	}
	return Typed{Type: jvmsource.Type{Name: receiver.Name}, In: receiver.In, Derived: n.Name != "build"}
}

// typeFromRepository is what an inherited method of a Spring Data repository returns.
func typeFromRepository(repository Typed, method string) Typed {
	switch method {
	case "save", "saveAndFlush", "findByIdOrNull", "getReferenceById":
		return Typed{Type: repository.Args[0], In: repository.In}
	case "findById", "findAll", "findAllById", "saveAll":
		return Typed{Type: jvmsource.Type{Name: "Iterable", Args: repository.Args[:1]}, In: repository.In}
	}
	return Typed{}
}

// Differ reports whether two types are surely unrelated.
func Differ(s Scope, a, b Typed) bool {
	classA, classB := s.ClassOf(a), s.ClassOf(b)
	switch {
	case classA != nil && classB != nil:
		return !slices.Contains(s.Lineage(classA), classB) && !slices.Contains(s.Lineage(classB), classA)
	case classA != nil:
		return isValueType(b.Name)
	case classB != nil:
		return isValueType(a.Name)
	}
	return isValueType(a.Name) && isValueType(b.Name) && IsNumeric(a.Name) != IsNumeric(b.Name)
}

func isValueType(name string) bool {
	return IsNumeric(name) || slices.Contains([]string{"String", "UUID", "List", "Set", "Map", "Collection", "boolean", "Boolean"}, name)
}

// IsNumeric tells the types of whole numbers.
func IsNumeric(name string) bool {
	return slices.Contains([]string{"int", "long", "short", "Int", "Integer", "Long", "Short", "BigInteger"}, name)
}
