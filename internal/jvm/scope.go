package jvm

import (
	"slices"

	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// Scope is the place where an expression is read.
type Scope struct {
	*Program
	Class    *jvmsource.Class // that holds the code
	Self     *jvmsource.Class // of the object that runs it: Class, or a descendant
	Depth    int              // of the definitions followed to get here
	followed *int             // all that were followed since depth 0

	Inferred  map[*jvmsource.Variable]Typed  // the types of lambdas' parameters and of locals that leave theirs unwritten
	arguments map[*jvmsource.Variable]Scoped // what a helper's parameters stand for
}

// How many variables and calls are followed to a value, which may be a cycle: in a row, and in all.
const (
	maxDefinitions = 12
	maxFollowed    = 500
)

// Scope returns the scope inside a class.
func (p *Program) Scope(class *jvmsource.Class) Scope {
	return Scope{Program: p, Class: class, Self: class}
}

// Inside returns the scope of a definition that s refers to.
func (s Scope) Inside(class *jvmsource.Class) Scope {
	if class != s.Class {
		s.Class, s.Self = class, class
	}
	if s.Depth++; s.followed == nil {
		s.followed = new(int)
	}
	if *s.followed++; *s.followed > maxFollowed {
		s.Depth = maxDefinitions + 1
	}
	return s
}

// Called returns the scope inside a method that s calls, where its parameters stand for the call's arguments.
func (s Scope) Called(method *jvmsource.Method, call *jvmsource.Node) Scope {
	inner := s.Inside(method.Class)
	inner.arguments = map[*jvmsource.Variable]Scoped{}
	for i, arg := range call.Args {
		inner.arguments[ParameterFor(method, call, i)] = Scoped{arg, s}
	}
	return inner
}

// Scoped is an annotation, a call or an argument, with the scope that it is read in. Its Node is nil where none was found.
type Scoped struct {
	*jvmsource.Node
	Scope Scope
}

// Found reports whether there is a node.
func (a Scoped) Found() bool { return a.Node != nil }

// Value evaluates the argument passed by any of the names. It is absent where there is none.
func (a Scoped) Value(names ...string) model.Text { return a.Scope.Evaluate(a.Arg(names...)) }

// Values reads an array, which Kotlin also writes as several unnamed arguments.
func (a Scoped) Values(names ...string) []model.Text {
	var texts []model.Text
	for _, element := range a.Elements(names...) {
		texts = append(texts, a.Scope.Evaluate(element))
	}
	return texts
}

// Elements returns the nodes that Values evaluates.
func (a Scoped) Elements(names ...string) []*jvmsource.Node {
	arg := a.Arg(names...)
	if arg != nil && arg.Label == "" && len(a.Args) > 1 {
		return slices.DeleteFunc(slices.Clone(a.Args), func(n *jvmsource.Node) bool { return n.Label != "" })
	}
	return arg.Elements()
}

// Constant is the last word of an argument such as Propagation.REQUIRES_NEW, or "".
func (a Scoped) Constant(names ...string) string {
	if arg := a.Arg(names...); arg != nil {
		return arg.Name
	}
	return ""
}

// Argument evaluates an argument by position. It is absent where there is none.
func (a Scoped) Argument(i int) model.Text {
	if !a.Found() || i >= len(a.Args) {
		return model.Text{}
	}
	return a.Scope.Evaluate(a.Args[i])
}

// From reports whether an annotation or a constructed class comes from a package whose name holds the word.
func (a Scoped) From(word string) bool {
	name := a.Name
	for qualifier := a.On; qualifier != nil; qualifier = qualifier.On {
		name = qualifier.Name + "." + name
	}
	return Typed{Type: jvmsource.Type{Name: name}, In: a.Scope.Class}.From(word)
}
