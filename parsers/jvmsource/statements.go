package jvmsource

// block reads all that is left as statements.
func (p *parser) block(kind Kind) *Node {
	defer p.leave(p.enter(nil))
	block := p.keep(Node{Kind: kind})
	p.each(func() { p.add(block, p.statement()) })
	return block
}

// braces reads the block that comes next, which may be missing.
func (p *parser) braces(kind Kind) *Node {
	if !p.at("{") {
		return p.keep(Node{Kind: kind})
	}
	return p.open(p.inside()).block(kind)
}

// parenthesis reads the head of an if, a switch or a while. It returns nil where there is none.
func (p *parser) parenthesis() *Node {
	var head *Node
	p.within(func() {
		if p.at("val") {
			head = p.statement()
		} else if n := p.expression(); n != nil {
			head = n
		}
	})
	return head
}

// orEmpty keeps the place of a statement that does nothing.
func (p *parser) orEmpty(n *Node) *Node {
	if n == nil {
		return p.keep(Node{Kind: Block})
	}
	return n
}

func (p *parser) statement() *Node {
	defer p.ascend(p.descend())
	p.skipLabel()
	d := p.modifiers()
	if class := p.localClass(d); class != nil {
		return p.keep(Node{Kind: Declare, Name: class.Name, Text: class.Text, Class: class})
	}
	switch word := p.peek(0); {
	case word == "{":
		return p.braces(Block)
	case word == "for":
		return p.forLoop()
	case word == "while":
		loop := p.node(Loop)
		loop.On = p.parenthesis()
		return p.add(loop, p.statement())
	case word == "do":
		return p.doLoop()
	case p.file.Kotlin:
		return p.kotlinStatement(d)
	}
	return p.javaStatement(d)
}

func (p *parser) skipLabel() {
	if mark := p.peek(1); (mark == ":" || mark == "@") && p.isWord(0) {
		if next := p.peek(2); next == "for" || next == "while" || next == "do" {
			p.i += 2
		}
	}
}

func (p *parser) localClass(d Declaration) *Class {
	local := p.local
	p.local = true
	class := p.classDeclaration(d)
	p.local = local
	return class
}

// forLoop reads a for-each loop as a Loop, and Java's other kind as a Block of its start and a Loop.
func (p *parser) forLoop() *Node {
	defer p.leave(p.enter(nil))
	loop, start := p.node(Loop), p.keep(Node{Kind: Block})
	var updates []*Node
	part := 0 // Semicolons divide the head into start, test and updates.
	p.within(func() {
		switch {
		case p.accept(";"):
			part++
		case p.file.Kotlin && loop.Var == nil:
			loop.Var = p.parameter()
		case p.accept("in") || p.accept(":"):
			loop.On = p.expression()
			if len(start.Args) == 1 {
				loop.Var, start.Args = start.Args[0].Var, nil
			} else if loop.Var != nil {
				p.enter([]*Variable{loop.Var})
			}
		case part == 0:
			p.add(start, p.statement())
		case part == 1:
			loop.On = p.expression()
		default:
			updates = append(updates, p.expression())
		}
	})
	p.add(loop, p.statement())
	p.add(loop, updates...)
	if len(start.Args) == 0 {
		return loop
	}
	return p.add(start, loop)
}

func (p *parser) doLoop() *Node {
	loop := p.add(p.node(Loop), p.statement())
	p.accept(";")
	if p.accept("while") {
		p.add(loop, p.parenthesis())
	}
	return loop
}

func (p *parser) javaStatement(d Declaration) *Node {
	switch p.peek(0) {
	case "assert", "else":
		p.i++
	case "yield":
		exit := p.node(Break)
		exit.On = p.expression()
		return exit
	case "return", "throw", "new", "break", "continue":
	default:
		start := p.i
		t := p.typeName()
		if t.Name != "" && p.isWord(0) && !p.at("instanceof") {
			return p.declare(p.javaVariables(d, t))
		}
		p.i = start
	}
	return p.expression()
}

func (p *parser) declare(variables []*Variable) *Node {
	p.enter(variables)
	group := p.keep(Node{Kind: Block})
	for _, v := range variables {
		p.add(group, p.keep(Node{Kind: Declare, Name: v.Name, Text: v.Text, Var: v}))
	}
	if len(group.Args) == 1 {
		return group.Args[0]
	}
	return group
}

func (p *parser) kotlinStatement(d Declaration) *Node {
	switch {
	case p.at("val") || p.at("var"):
		v, _ := p.kotlinVariable(d)
		if v != nil {
			return p.declare([]*Variable{v})
		}
	case p.at("fun") && p.peek(1) != "(": // A local function is a named lambda.
		function := p.kotlinFunction(d)
		return p.declare([]*Variable{{Declaration: function.Declaration, Value: p.kotlinClosure(function)}})
	}
	return p.expression()
}

func (p *parser) kotlinClosure(function *Method) *Node {
	lambda := p.keep(Node{Kind: Lambda, Text: function.Source.Slice(0, 0), Params: function.Params})
	if function.Source.Present() {
		lambda.Args = p.body(function).Args
	}
	return lambda
}

// control reads the statements that Kotlin also takes as expressions, or returns nil.
func (p *parser) control() *Node {
	switch word, kotlin := p.peek(0), p.file.Kotlin; {
	case word == "if":
		return p.conditional()
	case word == "try":
		return p.try()
	case word == "when" && kotlin:
		return p.when()
	case word == "switch" && !kotlin:
		return p.javaSwitch()
	case word == "synchronized" && !kotlin:
		monitor := p.node(Monitor)
		monitor.On = p.parenthesis()
		return p.add(monitor, p.braces(Block))
	case word == "throw":
		return p.exit(Throw)
	case word == "return":
		return p.exit(Return)
	case word == "break":
		return p.exit(Break)
	case word == "continue":
		return p.exit(Continue)
	}
	return nil
}

func (p *parser) exit(kind Kind) *Node {
	exit := p.node(kind)
	if p.at("@") && p.continues() {
		p.i += 2
	}
	switch {
	case kind == Throw, kind == Return && p.continues():
		exit.On = p.expression()
	case p.isWord(0) && !p.file.Kotlin: // It names a loop.
		p.i++
	}
	return exit
}

func (p *parser) conditional() *Node {
	choice := p.node(If)
	choice.On = p.parenthesis()
	p.add(choice, p.orEmpty(p.statement()))
	if p.at(";") && p.peek(1) == "else" {
		p.i++
	}
	if p.peek(1) != "->" && p.accept("else") {
		p.add(choice, p.statement())
	}
	return choice
}

func (p *parser) try() *Node {
	defer p.leave(p.enter(nil))
	try := p.node(Try)
	if p.at("(") {
		try.On = p.keep(Node{Kind: List})
		p.within(func() { p.add(try.On, p.statement()) })
	}
	p.add(try, p.braces(Block))
	for p.at("catch") {
		p.add(try, p.catch())
	}
	if p.accept("finally") {
		p.add(try, p.braces(Finally))
	}
	return try
}

func (p *parser) catch() *Node {
	catch := p.node(Catch)
	// Of "A | B e", the last type stands for all.
	caught := p.parameters()
	defer p.leave(p.enter(caught))
	if len(caught) > 0 {
		catch.Var = caught[len(caught)-1]
	}
	return p.add(catch, p.braces(Block).Args...)
}
