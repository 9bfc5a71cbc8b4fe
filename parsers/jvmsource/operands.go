package jvmsource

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
		list, elements := p.keep(Node{Kind: List}), p.open(p.inside())
		elements.each(func() { p.add(list, elements.expression()) })
		return list
	case word == "[":
		list := p.keep(Node{Kind: List})
		p.arguments(list, false)
		return list
	case word == "::":
		return p.reference(nil)
	case word == "@":
		annotations := p.annotations(nil)
		if len(annotations) > 0 {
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
	case word == "fun" && kotlin:
		return p.kotlinClosure(p.kotlinFunction(Declaration{}))
	case p.peek(1) == "->" && !kotlin && !p.inLabel:
		return p.javaLambda([]*Variable{p.variable(Variable{Declaration: p.declared(Declaration{})})})
	case word == "$$" && p.token(1).kind == stringToken:
		p.i++
		return p.stringLiteral()
	}
	return p.member(nil)
}

func (p *parser) creation() *Node {
	n := p.node(New)
	if p.file.Kotlin {
		return p.objectExpression(n)
	}
	n.Type = new(p.typeName())
	n.Name = n.Type.Simple()
	p.arguments(n, false)
	switch {
	case !p.at("{"):
	case n.Type.Name == ArrayType:
		return p.primary()
	default:
		class := p.newClass(Declaration{Text: n.Text}, Plain)
		class.Supers = []Type{*n.Type}
		p.anonymousBody(n, class)
	}
	return n
}

// objectExpression reads what follows Kotlin's "object".
func (p *parser) objectExpression(n *Node) *Node {
	class := p.newClass(Declaration{Text: n.Text}, Plain)
	p.kotlinSupers(class)
	if class.SuperCall != nil {
		n.Args, class.SuperCall = class.SuperCall.Args, nil
	}
	n.Type = new(Type)
	if len(class.Supers) > 0 {
		n.Type = &class.Supers[0]
	}
	n.Name = n.Type.Simple()
	if p.at("{") {
		p.anonymousBody(n, class)
	}
	return n
}

func (p *parser) anonymousBody(n *Node, class *Class) {
	local := p.local
	p.local, n.Class = true, class
	p.classBody(class)
	p.local = local
}

func (p *parser) parenthesized() *Node {
	if !p.file.Kotlin {
		after := int(p.token(0).closer) + 1 - p.i
		if p.peek(after) == "->" && !p.inLabel {
			return p.javaLambda(p.parameters())
		}
		if cast := p.cast(after); cast != nil {
			return cast
		}
	}
	group := p.keep(Node{Kind: List})
	p.arguments(group, false)
	if len(group.Args) == 1 {
		return group.Args[0]
	}
	return group
}

func (p *parser) cast(after int) *Node {
	kind := p.token(after).kind
	if kind == endToken || kind == bracesToken || kind == symbolToken && p.peek(after) != "(" ||
		p.peek(after) == "instanceof" || !p.isWord(1) {
		return nil
	}
	start := p.i
	cast := p.node(Cast)
	cast.Type = new(p.typeName())
	if p.i != start+after-1 {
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
	lambda.Params = params
	if p.at("{") {
		return p.add(lambda, p.braces(Block).Args...)
	}
	return p.add(lambda, p.expression())
}

func (p *parser) kotlinLambda() *Node {
	text := p.inside()
	lambda, body := p.keep(Node{Kind: Lambda, Text: text.Slice(0, 0)}), p.open(text)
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
		lambda.Params = []*Variable{p.variable(Variable{Declaration: Declaration{Name: "it"}})}
	}
	defer p.leave(p.enter(lambda.Params))
	return p.add(lambda, body.block(Block).Args...)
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
