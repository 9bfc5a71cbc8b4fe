package jvmsource

// How tightly operators bind. Only arithmetic is ever evaluated, so the rest share one level.
const (
	noOperator = iota
	logical
	additive
	multiplicative
)

// expression returns nil, and takes nothing, where none comes next.
func (p *parser) expression() *Node {
	defer p.ascend(p.descend())
	left := p.operation(logical)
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
	case "&", "|", "?:":
		return logical
	case "*", "/", "%":
		level = multiplicative
	case "+", "-":
		level = additive
	case "<", ">", "==", "!=", "^", "..", "instanceof":
		level = logical
	case "else", "catch", "finally", "while", "by", "where", "get", "set":
	default:
		if p.file.Kotlin && (p.isWord(0) || word == "!") { // an infix function, is, !in
			level = logical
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
		for p.accept("=") || p.accept("&") || p.accept("|") || p.accept("<") || p.accept(">") {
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

func (p *parser) primary() *Node {
	switch p.token(0).kind {
	case numberToken:
		return p.node(Number)
	case stringToken:
		return p.stringLiteral()
	case wordToken:
		return p.word()
	}
	switch word, kotlin := p.peek(0), p.file.Kotlin; {
	case word == "(":
		return p.parenthesized()
	case word == "{" && kotlin:
		return p.kotlinLambda()
	case word == "{":
		list, elements := &Node{Kind: List}, p.open(p.inside())
		elements.each(func() { list.add(elements.expression()) })
		return list
	case word == "[":
		list := &Node{Kind: List}
		p.arguments(list, false)
		return list
	case word == "::":
		return p.reference(nil)
	case word == "@":
		if annotations := p.annotations(); len(annotations) > 0 {
			return annotations[0]
		}
	}
	return nil
}

func (p *parser) word() *Node {
	if n := p.control(); n != nil {
		return n
	}
	switch word, kotlin := p.peek(0), p.file.Kotlin; {
	case word == "else":
		return nil
	case word == "new" && !kotlin, word == "object" && kotlin:
		return p.creation()
	case p.peek(1) == "->" && !kotlin:
		return p.javaLambda([]*Variable{{Declaration: p.declared(Declaration{})}})
	case word == "$$" && p.token(1).kind == stringToken:
		p.i++
		return p.stringLiteral()
	}
	return p.member(nil)
}

func (p *parser) creation() *Node {
	n := p.node(New)
	class := p.newClass(Declaration{Text: n.Text}, Plain)
	if p.file.Kotlin {
		p.kotlinSupers(class)
	} else {
		class.Supers = []Type{p.typeName()}
		p.arguments(n, false)
	}
	if n.Type = new(Type); len(class.Supers) > 0 {
		n.Type = &class.Supers[0]
	}
	switch n.Name = n.Type.Simple(); {
	case n.Name == "Array" && p.at("{"):
		return p.primary()
	case p.at("{"):
		local := p.local
		p.local, n.Class = true, class
		p.classBody(class, false)
		for _, method := range class.Methods { // now, while the locals around it are in scope
			if method.Source.Present() {
				method.body = p.body(method)
			}
		}
		p.local = local
	}
	return n
}

func (p *parser) parenthesized() *Node {
	if !p.file.Kotlin {
		after := int(p.token(0).closer) + 1 - p.i
		if p.peek(after) == "->" {
			return p.javaLambda(p.parameters())
		}
		if cast := p.cast(after); cast != nil {
			return cast
		}
	}
	group := &Node{Kind: List}
	if p.arguments(group, false); len(group.Args) == 1 {
		return group.Args[0]
	}
	return group
}

func (p *parser) cast(after int) *Node {
	if kind := p.token(after).kind; kind == endToken || kind == bracesToken || kind == symbolToken && p.peek(after) != "(" ||
		p.peek(after) == "instanceof" || !p.isWord(1) {
		return nil
	}
	start := p.i
	cast := p.node(Cast)
	if cast.Type = new(p.typeName()); p.i != start+after-1 {
		p.i = start
		return nil
	}
	p.i++
	cast.On = p.unary()
	return cast
}

func (p *parser) javaLambda(params []*Variable) *Node {
	defer p.leave(p.enter(params))
	lambda := p.node(Lambda)
	if lambda.Params = params; p.at("{") {
		return lambda.add(p.braces("").Args...)
	}
	return lambda.add(p.expression())
}

func (p *parser) kotlinLambda() *Node {
	text := p.inside()
	lambda, body := &Node{Kind: Lambda, Text: text.Slice(0, 0)}, p.open(text)
	if arrow := body.arrow(); arrow >= 0 {
		limit := body.limit
		body.limit = arrow
		body.each(func() {
			if param := body.parameter(); param != nil {
				lambda.Params = append(lambda.Params, param)
			}
		})
		body.i, body.limit = arrow+1, limit
	} else {
		lambda.Params = []*Variable{{Declaration: Declaration{Name: "it"}}}
	}
	defer p.leave(p.enter(lambda.Params))
	return lambda.add(body.block("").Args...)
}

// arrow finds the end of a Kotlin lambda's parameters, or returns -1.
func (p *parser) arrow() int {
	for i := 0; i < maxLookahead; i++ {
		switch p.peek(i) {
		case "->":
			return i
		case "(":
			i = int(p.token(i).closer)
		case "val", "var", "fun":
			return -1
		case ",", ":", ".", "<", ">", "?", "*":
		default:
			if !p.isWord(i) {
				return -1
			}
		}
	}
	return -1
}
