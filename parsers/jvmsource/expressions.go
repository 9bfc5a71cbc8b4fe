package jvmsource

import "strings"

// How tightly operators bind. Only arithmetic and logic are ever evaluated, so the rest share one level.
const (
	noOperator = iota
	disjunctive
	conjunctive
	comparing
	additive
	multiplicative
)

// expression returns nil, and takes nothing, where none comes next.
func (p *parser) expression() *Node {
	defer p.ascend(p.descend())
	left := p.operation(disjunctive)
	switch {
	case left == nil:
	case p.at("="), p.atCompoundAssignment():
		assign := p.node(Assign)
		if assign.Name != "=" {
			p.accept("=")
			assign.Name += "="
		}
		assign.On = reassigned(left)
		return p.add(assign, p.expression())
	case p.at("?") && !p.file.Kotlin:
		choice := p.node(If)
		choice.On = left
		p.add(choice, p.orEmpty(p.expression()))
		p.accept(":")
		return p.add(choice, p.expression())
	}
	return left
}

// compoundOperators may stand before the = of an assignment.
const compoundOperators = "+-*/%&|^"

func (p *parser) atCompoundAssignment() bool {
	operator := p.peek(0)
	return len(operator) == 1 && p.peek(1) == "=" && strings.Contains(compoundOperators, operator)
}

func reassigned(n *Node) *Node {
	// A parameter is marked only once, since others may be reading it when its body is read again.
	if n != nil && n.Kind == Name && n.Var != nil && !n.Var.Reassigned {
		n.Var.Reassigned = true
	}
	return n
}

func (p *parser) operatorLevel() int {
	if p.atCompoundAssignment() {
		return noOperator
	}
	level := noOperator
	switch word := p.peek(0); word {
	case "||":
		return disjunctive
	case "&&":
		return conjunctive
	case "&", "|", "?:":
		return comparing
	case "*", "/", "%":
		level = multiplicative
	case "+", "-":
		level = additive
	case "<", ">", "==", "!=", "^", "..", "instanceof":
		level = comparing
	case "else", "catch", "finally", "while", "by", "where", "get", "set":
	default:
		if p.file.Kotlin && (p.isWord(0) || word == "!") { // an infix function, is, !in
			level = comparing
		}
	}
	if !p.continues() {
		return noOperator
	}
	return level
}

func (p *parser) operation(level int) *Node {
	defer p.ascend(p.depth)
	left := p.unary()
	for found := p.operatorLevel(); left != nil && found >= level; found = p.operatorLevel() {
		negated := p.accept("!")
		switch word := p.peek(0); {
		case word == "is" || word == "instanceof":
			left = p.pattern(left, p.node(Is))
		case p.isWord(0) && word != "in": // It is an infix function.
			call := p.node(Call)
			call.On = left
			left = p.add(call, p.operation(found+1))
		default:
			left = p.add(p.operator(left), p.operation(found+1))
			p.ascend(p.depth - min(1, max(0, len(left.Args)-2))) // A long sum is one node, not a deep one.
		}
		if negated {
			left = p.add(p.keep(Node{Kind: Operation, Name: "!", Text: left.Text}), left)
		}
		p.descend()
	}
	return left
}

// operator takes an operator, and returns the Operation that its right side belongs in.
func (p *parser) operator(left *Node) *Node {
	operator := p.node(Operation)
	for p.accept("=") || p.accept("<") || p.accept(">") {
		operator.Name += "="
	}
	if left.Kind == Operation && left.Name == operator.Name && len(left.Args) >= 2 {
		return left
	}
	return p.add(operator, left)
}

// pattern reads the type that a value is tested for, and declares the variables that Java binds to it.
func (p *parser) pattern(value, test *Node) *Node {
	d := p.modifiers()
	test.On, test.Type = value, new(p.typeName())
	if p.file.Kotlin {
		return test
	}
	p.enter(p.parameters())
	if p.isWord(0) {
		test.Var = &Variable{Declaration: p.declared(d), Type: *test.Type}
		p.enter([]*Variable{test.Var})
	}
	return test
}

func (p *parser) unary() *Node {
	defer p.ascend(p.descend())
	switch p.peek(0) {
	case "-", "+", "!", "~", "*":
		return p.add(p.node(Operation), p.unary())
	case "++", "--":
		return p.add(p.node(Operation), reassigned(p.unary()))
	}
	n := p.primary()
	for n != nil {
		next := p.suffix(n)
		if next == nil {
			break
		}
		n = next
		p.descend()
	}
	return n
}

// suffix reads what follows an operand, or returns nil.
func (p *parser) suffix(n *Node) *Node {
	switch word := p.peek(0); {
	case word == "." || word == "?.":
		p.i++
		p.typeArguments()
		return p.member(n)
	case word == "as" && p.file.Kotlin:
		cast := p.node(Cast)
		p.accept("?")
		cast.On, cast.Type = n, new(p.typeName())
		return cast
	case !p.continues():
	case word == "++" || word == "--":
		return p.add(p.node(Operation), reassigned(n))
	case word == "::":
		return p.reference(n)
	case word == "[":
		index := p.keep(Node{Kind: Index, Text: n.Text, On: n})
		p.arguments(index, false)
		return index
	case word == "(" && p.file.Kotlin:
		call := p.keep(Node{Kind: Call, Name: "invoke", Text: n.Text, On: n})
		p.arguments(call, true)
		p.trailingLambda(call)
		return call
	}
	return nil
}

func (p *parser) reference(on *Node) *Node {
	p.i++
	reference := p.node(Reference)
	reference.On = on
	if reference.Name == "class" {
		reference.Kind = Name
	}
	return reference
}

// member reads a name or a call.
func (p *parser) member(on *Node) *Node {
	if !p.isWord(0) {
		return nil
	}
	n := p.node(Name)
	n.On = on
	if on == nil && (p.file.Kotlin || !p.at("(")) {
		n.Var = p.locals[n.Name]
	}
	if p.file.Kotlin {
		if args := p.typeArguments(); len(args) > 0 {
			n.Type = &args[0]
		}
		if p.at("@") && p.continues() && (n.Name == "this" || n.Name == "super") {
			p.i++
			n.Type = &Type{Name: p.name().String()}
		}
	}
	if p.at("(") && p.continues() {
		n.Kind = Call
		p.arguments(n, p.file.Kotlin)
	}
	p.trailingLambda(n)
	return n
}

func (p *parser) trailingLambda(call *Node) {
	if !p.file.Kotlin || p.header {
		return
	}
	if p.isWord(0) && p.continues() && p.peek(1) == "@" && p.peek(2) == "{" { // The lambda has a label.
		p.i += 2
	}
	if p.at("{") {
		call.Kind = Call
		p.add(call, p.kotlinLambda())
	}
}

func (p *parser) arguments(call *Node, named bool) {
	p.within(func() {
		label := ""
		if named && p.isWord(0) && p.peek(1) == "=" {
			label = p.name().String()
			p.i++
		}
		if arg := p.expression(); arg != nil {
			arg.Label = label
			p.add(call, arg)
		}
	})
}
