package jvm

import (
	"slices"

	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// scope is the place where an expression is read.
type scope struct {
	*Program
	class    *jvmsource.Class // that holds the code
	self     *jvmsource.Class // of the object that runs it: class, or a descendant
	depth    int              // of the definitions followed to get here
	followed *int             // all that were followed since depth 0

	inferred  map[*jvmsource.Variable]typed  // the types of lambdas' parameters
	arguments map[*jvmsource.Variable]scoped // what a helper's parameters stand for
}

// How many variables and calls are followed to a value, which may be a cycle: in a row, and in all.
const (
	maxDefinitions = 12
	maxFollowed    = 500
)

func (p *Program) scope(class *jvmsource.Class) scope {
	return scope{Program: p, class: class, self: class}
}

// inside returns the scope of a definition that s refers to.
func (s scope) inside(class *jvmsource.Class) scope {
	if class != s.class {
		s.class, s.self = class, class
	}
	if s.depth++; s.followed == nil {
		s.followed = new(int)
	}
	if *s.followed++; *s.followed > maxFollowed {
		s.depth = maxDefinitions + 1
	}
	return s
}

// scoped is an annotation, a call or an argument, with the scope that it is read in. Its Node is nil where none was found.
type scoped struct {
	*jvmsource.Node
	scope scope
}

func (a scoped) found() bool { return a.Node != nil }

func (a scoped) text(names ...string) model.Text { return a.scope.evaluate(a.Arg(names...)) }

// texts reads an array, which Kotlin also writes as several unnamed arguments.
func (a scoped) texts(names ...string) []model.Text {
	var texts []model.Text
	for _, element := range a.elements(names...) {
		texts = append(texts, a.scope.evaluate(element))
	}
	return texts
}

func (a scoped) elements(names ...string) []*jvmsource.Node {
	arg := a.Arg(names...)
	if arg != nil && arg.Label == "" && len(a.Args) > 1 {
		return slices.DeleteFunc(slices.Clone(a.Args), func(n *jvmsource.Node) bool { return n.Label != "" })
	}
	return arg.Elements()
}

// constant is the last word of an argument such as Propagation.REQUIRES_NEW, or "".
func (a scoped) constant(names ...string) string {
	if arg := a.Arg(names...); arg != nil {
		return arg.Name
	}
	return ""
}

// argument evaluates an argument by position. It is absent where there is none.
func (a scoped) argument(i int) model.Text {
	if !a.found() || i >= len(a.Args) {
		return model.Text{}
	}
	return a.scope.evaluate(a.Args[i])
}

// from reports whether an annotation or a constructed class comes from a package whose name holds the word.
func (a scoped) from(word string) bool {
	name := a.Name
	for qualifier := a.On; qualifier != nil; qualifier = qualifier.On {
		name = qualifier.Name + "." + name
	}
	return typed{Type: jvmsource.Type{Name: name}, in: a.scope.class}.from(word)
}
