package jvmsource

// block reads all that is left as statements.
func (p *parser) block(name string) *Node {
	defer p.leave(p.enter(nil))
	block := &Node{Name: name}
	p.each(func() { block.add(p.statement()) })
	return block
}

// braces reads the block that comes next, which may be missing.
func (p *parser) braces(name string) *Node {
	if !p.at("{") {
		return &Node{Name: name}
	}
	return p.open(p.inside()).block(name)
}

// parenthesis reads the head of an if, a loop or a try.
func (p *parser) parenthesis() *Node {
	head := &Node{}
	p.within(func() { head.add(p.statement()) })
	return head
}

// loopHead gives the variable of a for-each loop the value items[].
func (p *parser) loopHead(declares bool) *Node {
	head := &Node{}
	p.within(func() {
		var n *Node
		if declares && p.file.Kotlin && p.isWord(0) && p.peek(1) == "in" {
			n = p.declare([]*Variable{{Declaration: p.declared(Declaration{})}})
		} else {
			n = p.statement()
		}
		if head.add(n); n != nil && n.Kind == Declare && n.Var.Value == nil && (p.accept(":") || p.accept("in")) {
			n.Var.Value = (&Node{Kind: Operation, Name: "[]", Text: n.Text}).add(p.expression())
		}
	})
	return head
}

func (p *parser) statement() *Node {
	defer p.ascend(p.descend())
	d := p.modifiers()
	local := p.local
	p.local = true
	class := p.classDeclaration(d)
	if p.local = local; class != nil {
		return nil
	}
	switch word := p.peek(0); {
	case word == "{":
		return p.braces("")
	case word == "for" || word == "while":
		defer p.leave(p.enter(nil))
		return p.keyword("loop").add(p.loopHead(word == "for"), p.statement())
	case word == "do":
		return p.keyword("loop").add(p.statement())
	case p.file.Kotlin:
		return p.kotlinStatement(d)
	}
	return p.javaStatement(d)
}

func (p *parser) keyword(name string) *Node { return &Node{Name: name, Text: p.take()} }

func (p *parser) javaStatement(d Declaration) *Node {
	switch p.peek(0) {
	case "assert", "yield", "else":
		p.i++
	case "return", "throw", "new":
	default:
		start := p.i
		if t := p.typeName(); t.Name != "" && p.isWord(0) && !p.at("instanceof") {
			return p.declare(p.javaVariables(d, t))
		}
		p.i = start
	}
	return p.expression()
}

func (p *parser) declare(variables []*Variable) *Node {
	p.enter(variables)
	group := &Node{Kind: List}
	for _, v := range variables {
		group.add(&Node{Kind: Declare, Name: v.Name, Text: v.Text, Var: v})
	}
	if len(group.Args) == 1 {
		return group.Args[0]
	}
	return group
}

func (p *parser) kotlinStatement(d Declaration) *Node {
	switch p.peek(0) {
	case "val", "var":
		if v := p.kotlinVariable(d); v != nil {
			return p.declare([]*Variable{v})
		}
	case "fun": // a local function is a named lambda
		function := p.kotlinFunction(d)
		lambda := &Node{Kind: Lambda, Text: function.Text, Params: function.Params, Args: p.body(function).Args}
		return p.declare([]*Variable{{Declaration: function.Declaration, Value: lambda}})
	}
	return p.expression()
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
		return p.keyword(word).add(p.parenthesis(), p.braces(""))
	case word == "throw":
		return p.keyword(word).add(p.expression())
	case word == "return":
		result := p.node(Return)
		if p.at("@") && p.continues() {
			p.i += 2
		}
		if p.continues() {
			result.On = p.expression()
		}
		return result
	}
	return nil
}

func (p *parser) conditional() *Node {
	branch := p.node(Branch)
	branch.On = p.parenthesis()
	branch.add(p.statement())
	if p.at(";") && p.peek(1) == "else" {
		p.i++
	}
	if p.peek(1) != "->" && p.accept("else") {
		branch.add(p.statement())
	}
	return branch
}

func (p *parser) try() *Node {
	try := p.keyword("try")
	try.add(p.parenthesis().Args...).add(p.braces(""))
	for p.accept("catch") {
		p.skip()
		try.add(p.braces("catch"))
	}
	if p.accept("finally") {
		try.add(p.braces("finally"))
	}
	return try
}
