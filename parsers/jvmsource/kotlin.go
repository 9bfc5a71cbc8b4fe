package jvmsource

func (p *parser) kotlinHeader(class *Class) {
	start := p.i
	if p.skipAnnotations(); p.peek(1) == "constructor" { // after its visibility
		p.i++
	}
	if !p.accept("constructor") {
		p.i = start
	}
	if p.at("(") {
		constructor := &Method{Declaration: Declaration{Name: class.Name, Text: class.Text}, Class: class, Constructor: true, Params: p.parameters()}
		// A plain parameter is in scope for initializers, much as a property is.
		class.Methods, class.Fields = append(class.Methods, constructor), append(class.Fields, constructor.Params...)
	}
	p.kotlinSupers(class)
}

func (p *parser) kotlinSupers(class *Class) {
	header := p.header
	p.header = true
	for more := p.accept(":"); more; more = p.accept(",") {
		class.Supers = append(class.Supers, p.typeName())
		if p.at("(") {
			p.skip()
		}
		if p.accept("by") {
			p.expression()
		}
	}
	p.whereClause()
	p.header = header
}

func (p *parser) whereClause() {
	for more := p.accept("where"); more; more = p.accept(",") {
		p.i += 2
		p.typeName()
	}
}

func (p *parser) kotlinMember(d Declaration) {
	switch p.peek(0) {
	case "fun", "constructor", "init":
		p.class.Methods = append(p.class.Methods, p.kotlinFunction(d))
	case "val", "var":
		if field := p.kotlinVariable(d); field != nil {
			p.class.Fields = append(p.class.Fields, field)
		}
	case "get", "set":
		p.kotlinFunction(d)
	}
}

func (p *parser) kotlinFunction(d Declaration) *Method {
	method := &Method{Class: p.class, Constructor: !p.accept("fun")}
	p.typeArguments()
	if next := p.peek(1); p.isWord(0) && !method.Constructor && next != "(" {
		method.Receiver = p.extended()
	}
	if method.Declaration = d; p.isWord(0) {
		method.Declaration = p.declared(d)
	}
	method.Params = p.parameters()
	if p.accept(":") {
		method.Returns = p.typeName()
		p.within(p.skip) // constructor(…) : this(…)
	}
	p.whereClause()
	switch {
	case p.at("{"):
		method.Source = p.inside()
	case p.accept("="):
		defer p.leave(p.enter(method.Params))
		start := p.token(0).start
		result := &Node{Kind: Return, On: p.expression()}
		method.body = (&Node{}).add(result)
		method.Source = p.text.Slice(int(start), int(max(start, p.tokens[min(p.i, p.limit)-1].end)))
	}
	return method
}

// extended reads the receiver of an extension and stops at the name after it.
func (p *parser) extended() Type {
	t := p.typeName()
	if simple := t.Simple(); !p.accept(".") && !p.accept("?.") && simple != t.Name {
		t.Name = t.Name[:len(t.Name)-len(simple)-1]
		p.i--
	}
	return t
}

func (p *parser) kotlinVariable(d Declaration) *Variable {
	if p.accept("val") {
		d.Modifiers |= Final
	}
	p.accept("var")
	p.typeArguments()
	if next := p.peek(1); next == "." || next == "<" || next == "?." {
		p.extended()
	}
	v := &Variable{Declaration: d}
	switch {
	case p.isWord(0):
		v.Declaration = p.declared(d)
	case p.at("("): // destructuring
		p.skip()
	default:
		return nil
	}
	if p.accept(":") {
		v.Type = p.typeName()
	}
	if p.accept("=") || p.accept("by") {
		v.Value = p.expression()
	}
	return v
}
