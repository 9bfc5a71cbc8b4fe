package jvmsource

// cases reads the head of a switch or a when, and calls read for what its braces hold.
func (p *parser) cases(read func(choice *Node, cases *parser)) *Node {
	defer p.leave(p.enter(nil))
	choice := p.node(Switch)
	choice.On = p.parenthesis()
	if p.at("{") {
		cases := p.open(p.inside())
		cases.each(func() { read(choice, cases) })
	}
	return choice
}

func (p *parser) when() *Node {
	return p.cases(func(choice *Node, cases *parser) {
		if cases.at(";") {
			return
		}
		arm := cases.arm()
		cases.accept("->")
		p.add(choice, p.add(arm, cases.statement()))
	})
}

func (p *parser) javaSwitch() *Node {
	arm := p.keep(Node{})
	return p.cases(func(choice *Node, cases *parser) {
		if !cases.accept("case") && !cases.at("default") {
			p.add(arm, cases.statement())
			return
		}
		arm = cases.arm()
		arm.Falls = cases.accept(":")
		cases.accept("->")
		p.add(choice, arm)
	})
}

// arm reads the labels of an arm, up to its arrow or its colon.
func (p *parser) arm() *Node {
	start := int(p.token(0).start)
	arm := p.keep(Node{Kind: Arm, Text: p.text.Slice(start, start)})
	labels, isDefault := p.keep(Node{Kind: List}), false
	p.inLabel = true
	for p.more() && !p.at("->") && !p.at(":") {
		before := p.i
		if p.accept("default") || p.accept("else") {
			isDefault = true
			continue
		}
		p.add(labels, p.label())
		if p.i == before {
			p.skip()
		}
	}
	p.inLabel = false
	if !isDefault {
		arm.On = labels
	}
	return arm
}

func (p *parser) label() *Node {
	if p.file.Kotlin {
		if p.at("!") && (p.peek(1) == "is" || p.peek(1) == "in") {
			p.i++
		}
		if p.at("is") {
			return p.pattern(nil, p.node(Is))
		}
		if p.at("in") {
			return p.add(p.node(Operation), p.expression())
		}
		return p.expression()
	}
	start := p.i
	t := p.typeName()
	isPattern := t.Name != "" && (p.isWord(0) || p.at("("))
	p.i = start
	if !isPattern {
		return p.operation(disjunctive)
	}
	test := p.pattern(nil, p.keep(Node{Kind: Is}))
	if p.accept("when") {
		p.add(test, p.expression())
	}
	return test
}
