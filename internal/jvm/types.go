package jvm

import (
	"slices"
	"strings"

	"poolcheck/parsers/jvmsource"
)

// typed is the type of an expression. Its Name is empty where we cannot tell.
type typed struct {
	jvmsource.Type
	in      *jvmsource.Class // where the name is written
	static  bool             // the expression names the class, not an object
	derived bool             // it is whatever a library's object of this type returned
}

func typeOfClass(class *jvmsource.Class) typed {
	return typed{Type: jvmsource.Type{Name: class.Name}, in: class}
}

// root is the outermost class in the name: "RestClient" for RestClient.Builder.
func (t typed) root() string {
	for part := range strings.SplitSeq(t.Name, ".") {
		if part != "" && part[0] < 'a' {
			return part
		}
	}
	return t.Name
}

// from reports whether the type may come from a package whose name holds the word.
func (t typed) from(word string) bool {
	if t.in == nil {
		return false
	}
	if imported := importOf(t.in.File, t.root()); imported != "" {
		return strings.Contains(imported, word)
	}
	return strings.Contains(t.Name, word) || slices.ContainsFunc(t.in.File.Imports, func(i jvmsource.Import) bool {
		return i.Name == "*" && strings.Contains(i.Path+".", word)
	})
}

// element is the type that a collection, an Optional or a provider holds.
func (t typed) element() typed {
	if len(t.Args) == 0 {
		return typed{}
	}
	return typed{Type: t.Args[len(t.Args)-1], in: t.in}
}

func (s scope) classOf(t typed) *jvmsource.Class {
	switch {
	case t.in == nil || t.derived:
		return nil
	case t.Name == t.in.Name:
		return t.in
	}
	return s.Class(t.Name, t.in)
}

// written returns a type as declared in a class, with a type parameter replaced by what self makes of it.
func (s scope) written(t jvmsource.Type, in, self *jvmsource.Class) typed {
	for range maxDefinitions {
		position := slices.IndexFunc(in.TypeParams, func(param jvmsource.Type) bool { return param.Name == t.Name })
		if position < 0 {
			break
		}
		super, found := s.ancestor(self, func(name string) bool { return name == in.Name })
		if !found || position >= len(super.Args) {
			return typed{Type: in.TypeParams[position], in: in}.element() // its bound
		}
		t, in = super.Args[position], super.in
	}
	return typed{Type: t, in: in}
}

func (s scope) typeOf(n *jvmsource.Node) typed {
	if n == nil || s.depth > maxDefinitions {
		return typed{}
	}
	var receiver typed
	if n.Kind == jvmsource.Name || n.Kind == jvmsource.Call {
		receiver = s.typeOf(n.On)
	}
	return s.typeOn(receiver, n)
}

// typeOn is typeOf for a caller that already has the type of n.On.
func (s scope) typeOn(receiver typed, n *jvmsource.Node) typed {
	switch n.Kind {
	case jvmsource.String, jvmsource.Template:
		return typed{Type: jvmsource.Type{Name: "String"}, in: s.class}
	case jvmsource.New, jvmsource.Cast:
		return s.written(*n.Type, s.class, s.self)
	case jvmsource.Name:
		return s.typeOfName(receiver, n)
	case jvmsource.Call:
		return s.typeOfCall(receiver, n)
	case jvmsource.Operation:
		switch {
		case len(n.Args) == 0:
		case n.Name == "[]":
			return s.typeOf(n.Args[0]).element()
		case n.Name == "?:":
			return s.typeOf(n.Args[0])
		}
	}
	return typed{}
}

func (s scope) typeOfName(receiver typed, n *jvmsource.Node) typed {
	switch {
	case n.Name == "this" && n.On == nil:
		return typeOfClass(s.self)
	case n.Name == "this" || n.Name == "class" || n.Name == "java":
		return typed{Type: receiver.Type, in: receiver.in}
	case n.Var != nil:
		return s.typeOfVariable(variable{Variable: n.Var, in: s.class}, s.self)
	case n.On == nil:
		if field := s.bareField(n.Name); field.Variable != nil {
			return s.typeOfVariable(field, s.self)
		}
		return typed{Type: jvmsource.Type{Name: n.Name}, in: s.class, static: true}
	}
	owner := s.classOf(receiver)
	if field := s.field(owner, n.Name); field.Variable != nil {
		return s.typeOfVariable(field, owner)
	}
	if receiver.static {
		receiver.Name += "." + n.Name
		return receiver
	}
	return typed{}
}

func (s scope) typeOfVariable(v variable, self *jvmsource.Class) typed {
	if t, found := s.inferred[v.Variable]; found {
		return t
	}
	if v.Type.Name == "" {
		return s.inside(v.in).typeOf(v.Value)
	}
	return s.written(v.Type, v.in, self)
}

func isConstruction(n *jvmsource.Node) bool {
	return n.Kind == jvmsource.New || n.Kind == jvmsource.Call && n.Name != "" && n.Name[0] >= 'A' && n.Name[0] <= 'Z'
}

func (s scope) typeOfCall(receiver typed, n *jvmsource.Node) typed {
	switch {
	case isConstruction(n):
		return typed{Type: jvmsource.Type{Name: strings.TrimPrefix(receiver.Name+"."+n.Name, ".")}, in: s.class}
	case n.Name == "getBean" && n.Type != nil:
		return typed{Type: *n.Type, in: s.class}
	case (n.Name == "getBean" || n.Name == "getAopProxy") && len(n.Args) > 0:
		return s.typeOf(n.Args[len(n.Args)-1])
	}
	owner, methods := s.methodsFor(receiver, n)
	if len(methods) > 0 {
		if method := methods[0]; method.Returns.Name == "" && method.Source.Present() {
			return s.inside(method.Class).typeOf(result(method))
		}
		return s.written(methods[0].Returns, methods[0].Class, owner)
	}
	if field := s.memberField(owner, n); field.Variable != nil && len(n.Args) == 0 {
		return s.typeOfVariable(field, owner)
	}
	return s.typeFromLibrary(receiver, owner, n)
}

func (s scope) typeFromLibrary(receiver typed, owner *jvmsource.Class, n *jvmsource.Node) typed {
	if repository, found := s.ancestor(owner, endingIn("Repository")); found && len(repository.Args) > 0 {
		return typeFromRepository(repository, n.Name)
	}
	switch n.Name {
	case "apply", "also", "takeIf", "stream", "asSequence", "filter", "filterNot", "sorted", "sortedBy", "distinct", "toList", "values", "findFirst", "findAny":
		return receiver
	case "get", "getObject", "getIfAvailable", "orElseThrow", "orElse", "orElseGet", "getOrNull", "getOrDefault", "getValue", "getFirst", "first", "firstOrNull", "find", "single":
		if len(receiver.Args) > 0 && !receiver.derived {
			return receiver.element()
		}
	case "builder", "build", "of": // Lombok's
		if owner != nil {
			return typed{Type: receiver.Type, in: receiver.in, derived: true}
		}
	}
	if owner != nil || receiver.in == nil {
		return typed{}
	}
	return typed{Type: jvmsource.Type{Name: receiver.Name}, in: receiver.in, derived: n.Name != "build"}
}

// typeFromRepository is what an inherited method of a Spring Data repository returns.
func typeFromRepository(repository typed, method string) typed {
	switch method {
	case "save", "saveAndFlush", "findByIdOrNull", "getReferenceById":
		return typed{Type: repository.Args[0], in: repository.in}
	case "findById", "findAll", "findAllById", "saveAll":
		return typed{Type: jvmsource.Type{Name: "Iterable", Args: repository.Args[:1]}, in: repository.in}
	}
	return typed{}
}

// differ reports whether two types are surely unrelated.
func differ(s scope, a, b typed) bool {
	classA, classB := s.classOf(a), s.classOf(b)
	switch {
	case classA != nil && classB != nil:
		return !slices.Contains(s.lineage(classA), classB) && !slices.Contains(s.lineage(classB), classA)
	case classA != nil:
		return isValueType(b.Name)
	case classB != nil:
		return isValueType(a.Name)
	}
	return isValueType(a.Name) && isValueType(b.Name) && isNumeric(a.Name) != isNumeric(b.Name)
}

func isValueType(name string) bool {
	return isNumeric(name) || slices.Contains([]string{"String", "UUID", "List", "Set", "Map", "Collection", "boolean", "Boolean"}, name)
}

func isNumeric(name string) bool {
	return slices.Contains([]string{"int", "long", "short", "Int", "Integer", "Long", "Short", "BigInteger"}, name)
}
