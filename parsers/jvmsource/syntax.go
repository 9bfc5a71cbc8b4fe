// Package jvmsource reads the declarations and calls of Java and Kotlin files. It is no compiler: it
// passes over what it does not understand, and refuses only a file whose brackets, strings or
// comments never end, or that nests too deeply.
package jvmsource

import (
	"slices"
	"strings"
	"sync"

	"poolcheck/internal/arena"
	"poolcheck/internal/model"
)

// File is one source file.
type File struct {
	Text    model.Text
	Kotlin  bool
	Package string
	Imports []Import
	Classes []*Class // at every depth, but not those inside a method's body

	named byName[*Class]
}

// Import is one import. Name is what the file calls it, or "*".
type Import struct{ Name, Path string }

// Declaration is what classes, methods and variables share.
type Declaration struct {
	Name        string
	Text        model.Text // the name, where it is written
	Annotations []*Node    // each a Call
	Modifiers   Modifiers
}

// Modifiers is a set of the modifiers that matter to calls.
type Modifiers uint16

// The modifiers. Final is also a Kotlin val.
const (
	Private Modifiers = 1 << iota
	Public
	Protected
	Static
	Final
	Abstract
	Synchronized
	Variadic
	Override  // Kotlin's; Java has an annotation for it
	Delegated // a Kotlin property whose Value follows "by"
	Suspend
)

// Is reports whether d has any of the modifiers.
func (d *Declaration) Is(m Modifiers) bool { return d.Modifiers&m != 0 }

// ClassKind is a kind of type declaration.
type ClassKind uint8

// The kinds of class. Records are Plain.
const (
	Plain ClassKind = iota
	Interface
	AnnotationType
	Enum
	Alias    // a Kotlin typealias of its one supertype
	Object   // a Kotlin object or companion
	TopLevel // what a Kotlin file declares outside any class
)

// Class is a type declaration.
type Class struct {
	Declaration
	Kind       ClassKind
	File       *File
	Outer      *Class
	TypeParams []Type // each with its bound, if any, as its one argument
	Supers     []Type
	Fields     []*Variable // with record components and the properties of a primary constructor
	Methods    []*Method   // with constructors and initializer blocks
	SuperCall  *Node       // the New by which a Kotlin header calls the constructor of its superclass
	Delegates  []*Variable // the supertypes that a Kotlin header implements "by" a Value

	fields  byName[*Variable]
	methods byName[*Method]

	findAssigners sync.Once
	assigners     map[string][]*Method
}

// The names of the types that have no name in the source.
const (
	ArrayType     = "[]"  // its one argument is the element
	FunctionType  = "->"  // Kotlin's; its arguments are the parameters and then the result
	ExtensionType = ".->" // a FunctionType whose first parameter is its receiver
)

// Type is a type as it is written. The Name of an inferred type is empty.
type Type struct {
	Name string // with its qualifiers, if it has any
	Args []Type
}

// Simple is the name without its qualifiers.
func (t Type) Simple() string { return t.Name[strings.LastIndexByte(t.Name, '.')+1:] }

// Variable is a field, a parameter or a local.
type Variable struct {
	Declaration
	Type  Type
	Value *Node // its initializer or default, or nil

	Getter *Method     // of a Kotlin property that computes its value
	Parts  []*Variable // into which Kotlin destructures it

	Reassigned bool // a local that may no longer hold Value
}

// Method is a method, a constructor or an initializer block.
type Method struct {
	Declaration
	Class       *Class
	Constructor bool // or an initializer block, which has no name
	TypeParams  []Type
	Receiver    *Variable // of a Kotlin extension
	Params      []*Variable
	Returns     Type
	Source      model.Text // the body; absent where there is none

	expression bool
	mu         sync.Mutex
	body       *Node
	err        error
}

// Body returns the method's statements as a Block, or nil. It reads them on first use.
func (m *Method) Body() *Node {
	body, _ := m.Draft(Scratch{})
	return body
}

// Scratch is memory for the nodes of one body at a time. What is put into the zero Scratch lasts.
type Scratch struct {
	nodes     *arena.Arena[Node]
	lists     *arena.Arena[*Node]
	variables *arena.Arena[Variable]
}

// NewScratch returns one that can be reset.
func NewScratch() Scratch {
	return Scratch{new(arena.Arena[Node]), new(arena.Arena[*Node]), new(arena.Arena[Variable])}
}

// Reset takes back all that was put into it.
func (s Scratch) Reset() {
	s.nodes.Reset()
	s.lists.Reset()
	s.variables.Reset()
}

// Draft is Body for a caller who is done with the nodes before the scratch is reset. The error is the *model.Fault
// that cut the body short, if one did.
func (m *Method) Draft(scratch Scratch) (*Node, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.body != nil || !m.Source.Present() {
		return m.body, m.err
	}
	r := startReading(m.Class, true)
	defer r.finish()
	if scratch != (Scratch{}) {
		r.Scratch = scratch
		draft := r.body(m)
		if !r.declaresClass { // A class outlives the draft, so its nodes must last.
			return draft, r.err
		}
		r.Scratch, r.err = Scratch{}, nil
	}
	m.body = r.body(m)
	m.err = r.err
	return m.body, m.err
}

// IsExpression reports whether Kotlin gives the method's result after an equals sign.
func (m *Method) IsExpression() bool { return m.expression }

// Kind is what a Node is.
type Kind uint8

// The kinds of node, with the fields that they use.
const (
	Block     Kind = iota // Args in order
	If                    // On chooses Args[0], or else Args[1] if there is one. Also Java's ?:
	Switch                // or when: On, which may be nil, chooses among the Arms in Args
	Arm                   // its labels or conditions as a List in On, nil for the default; Args in order
	Loop                  // Args for each Var of On, or with no Var while On
	Try                   // its resources as a List in On; Args are a Block, its Catches and its Finally
	Catch                 // Args in order, with the exception in Var
	Finally               // Args in order
	Monitor               // Args while the monitor of On is held
	Return                // On, which may be nil
	Throw                 // On
	Break                 // also Java's yield, with its value in On
	Continue              //
	Declare               // Var, or a local Class
	Assign                // On = Args[0]. Name is the operator, such as = or +=
	String                // Text, without quotes or escapes
	Template              // a Kotlin string: Args joined
	Number                // Text
	Name                  // On.Name, where On may be nil; also this, null, true and X.class. Type is the X of this@X
	Call                  // On.Name(Args). A Kotlin constructor looks the same. Type is its first type argument
	New                   // new Type(Args), with Class for an anonymous one. Name is the simple name
	Lambda                // Params -> Args
	Reference             // On::Name
	Cast                  // (Type) On
	Is                    // On is a Type, and is then known as Var. In a label, On is nil
	Index                 // On[Args]
	Operation             // Args joined by the operator Name, or Name before one argument
	List                  // an array's elements as Args
)

// Node is a statement or an expression.
type Node struct {
	Kind   Kind
	Falls  bool // an Arm that goes on into the next, unless it breaks
	Name   string
	Text   model.Text // the name or the literal, where it is written
	Label  string     // the name that it is passed by, as an argument
	On     *Node
	Args   []*Node
	Type   *Type
	Var    *Variable // also the local or parameter that a bare Name or Call stands for
	Params []*Variable
	Class  *Class
}

// Arg returns the argument passed by any of the names, or nil. The first unnamed one is "value".
// It accepts a nil Node.
func (n *Node) Arg(names ...string) *Node {
	if n == nil {
		return nil
	}
	for i, arg := range n.Args {
		if slices.Contains(names, arg.Label) || i == 0 && arg.Label == "" && slices.Contains(names, "value") {
			return arg
		}
	}
	return nil
}

// Elements returns the elements of a List, any other node by itself, and nothing for nil.
func (n *Node) Elements() []*Node {
	switch {
	case n == nil:
		return nil
	case n.Kind == List || n.Kind == Call && n.Name == "arrayOf":
		return n.Args
	}
	return []*Node{n}
}

// Walk visits n and everything inside it in the order of evaluation, so a call follows its receiver
// and its arguments. It enters lambdas but not classes, and accepts a nil Node.
func (n *Node) Walk(visit func(*Node)) {
	if n == nil {
		return
	}
	n.On.Walk(visit)
	if n.Kind == Declare && n.Var != nil {
		n.Var.Value.Walk(visit)
	}
	for _, arg := range n.Args {
		arg.Walk(visit)
	}
	visit(n)
}
