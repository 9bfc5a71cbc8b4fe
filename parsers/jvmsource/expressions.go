package jvmsource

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
	case p.at("="):
		assign := p.node(Assign)
		if assign.On = left; left.Kind == Name && left.Var != nil {
			left.Var.Reassigned = true
		}
		return assign.add(p.expression())
	case p.at("?") && !p.file.Kotlin:
		branch := p.node(Branch)
		branch.On = left
		branch.add(p.expression())
		p.accept(":")
		return branch.add(p.expression())
	}
	return left
}

func (p *parser) operatorLevel() int {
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
		p.accept("!")
		operator := p.node(Operation)
		for p.accept("=") || p.accept("<") || p.accept(">") {
			operator.Name += "="
		}
		if left.Kind != Operation || left.Name != operator.Name || len(left.Args) < 2 {
			p.descend()
			left = operator.add(left)
		}
		if operator.Name == "is" || operator.Name == "instanceof" {
			left.add(p.pattern())
		} else {
			left.add(p.operation(found + 1))
		}
	}
	return left
}

// pattern reads the type that a value is tested for, and declares the variable that Java binds to it.
func (p *parser) pattern() *Node {
	d, t := p.modifiers(), p.typeName()
	if p.file.Kotlin || !p.isWord(0) {
		return nil
	}
	return p.declare([]*Variable{{Declaration: p.declared(d), Type: t}})
}

func (p *parser) unary() *Node {
	defer p.ascend(p.descend())
	switch p.peek(0) {
	case "-", "+", "!", "~", "*":
		return p.node(Operation).add(p.unary())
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
	case word == "::":
		return p.reference(n)
	case word == "[":
		index := &Node{Kind: Operation, Name: "[]", Text: n.Text, Args: []*Node{n}}
		p.arguments(index, false)
		return index
	case word == "(" && p.file.Kotlin:
		call := &Node{Kind: Call, Name: "invoke", Text: n.Text, On: n}
		p.arguments(call, true)
		return call
	}
	return nil
}

func (p *parser) reference(on *Node) *Node {
	p.i++
	reference := p.node(Reference)
	if reference.On = on; reference.Name == "class" {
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
	if n.On = on; on == nil && (p.file.Kotlin || !p.at("(")) {
		n.Var = p.locals[n.Name]
	}
	if p.file.Kotlin {
		if args := p.typeArguments(); len(args) > 0 {
			n.Type = &args[0]
		}
		if p.at("@") && p.continues() && (n.Name == "this" || n.Name == "super") {
			p.i += 2
		}
	}
	if p.at("(") && p.continues() {
		n.Kind = Call
		p.arguments(n, p.file.Kotlin)
	}
	if p.file.Kotlin && !p.header {
		if p.isWord(0) && p.continues() && p.peek(1) == "@" && p.peek(2) == "{" { // a label
			p.i += 2
		}
		if p.at("{") {
			n.Kind = Call
			n.add(p.kotlinLambda())
		}
	}
	return n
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
			call.add(arg)
		}
	})
}
