package jvmsource

func (p *parser) kotlinHeader(class *Class) {
	start := p.i
	p.skipAnnotations()
	if p.peek(1) == "constructor" { // after its visibility
		p.i++
	}
	if !p.accept("constructor") {
		p.i = start
	}
	if p.at("(") {
		constructor := &Method{Class: class, Constructor: true, Params: p.parameters()}
		constructor.Name, constructor.Text = class.Name, class.Text
		// A plain parameter is in scope for initializers, much as a property is.
		class.Methods, class.Fields = append(class.Methods, constructor), append(class.Fields, constructor.Params...)
	}
	p.kotlinSupers(class)
}

func (p *parser) kotlinSupers(class *Class) {
	header := p.header
	p.header = true
	for more := p.accept(":"); more; more = p.accept(",") {
		super := p.typeName()
		class.Supers = append(class.Supers, super)
		if p.at("(") {
			class.SuperCall = p.keep(Node{Kind: New, Name: super.Simple(), Text: class.Text, Type: &super})
			p.arguments(class.SuperCall, true)
		}
		if p.accept("by") {
			class.Delegates = append(class.Delegates, &Variable{Type: super, Value: p.expression()})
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
		p.kotlinProperty(d)
	case "set":
		p.kotlinFunction(d)
	}
}

func (p *parser) kotlinProperty(d Declaration) {
	field, receiver := p.kotlinVariable(d)
	if field == nil {
		return
	}
	p.class.Fields = append(p.class.Fields, field)
	start := p.i
	p.skipAnnotations()
	if !p.at("get") || p.peek(1) != "(" {
		p.i = start
		return
	}
	getter := p.kotlinFunction(d)
	getter.Declaration, getter.Constructor, getter.Receiver = field.Declaration, false, receiver
	getter.Returns = field.Type
	field.Getter = getter
}

func (p *parser) kotlinFunction(d Declaration) *Method {
	initializer := p.at("init")
	method := &Method{Declaration: d, Class: p.class, Constructor: !p.accept("fun")}
	method.TypeParams = p.typeArguments()
	if p.isWord(0) && !method.Constructor && p.peek(1) != "(" {
		method.Receiver = &Variable{Type: p.extended()}
	}
	if p.isWord(0) {
		method.Declaration = p.declared(d)
	}
	if initializer {
		method.Name = ""
	}
	method.Params = p.parameters()
	if p.accept(":") {
		method.Returns = p.typeName()
		p.within(p.skip) // A constructor hands on with ": this(…)".
	}
	p.whereClause()
	switch {
	case p.at("{"):
		method.Source = p.inside()
	case p.accept("="):
		defer p.leave(p.enter(method.Params))
		start := p.token(0).start
		result := p.keep(Node{Kind: Return, On: p.expression()})
		method.body, method.expression = p.add(p.keep(Node{}), result), true
		method.Source = p.text.Slice(int(start), int(max(start, p.tokens[min(p.i, p.limit)-1].end)))
	}
	return method
}

// extended reads the receiver of an extension and stops at the name after it.
func (p *parser) extended() Type {
	t := p.typeName()
	if p.accept(".") || p.accept("?.") {
		return t
	}
	if simple := t.Simple(); simple != t.Name {
		t.Name = t.Name[:len(t.Name)-len(simple)-1]
		p.i--
	}
	return t
}

// kotlinVariable returns nil where no variable comes next. The receiver is that of an extension property.
func (p *parser) kotlinVariable(d Declaration) (v, receiver *Variable) {
	if p.accept("val") {
		d.Modifiers |= Final
	}
	p.accept("var")
	p.typeArguments()
	if next := p.peek(1); next == "." || next == "<" || next == "?." {
		receiver = &Variable{Type: p.extended()}
	}
	v = p.variable(Variable{Declaration: d})
	switch {
	case p.isWord(0):
		v.Declaration = p.declared(d)
	case p.at("("):
		defer p.ascend(p.descend())
		v.Parts = p.parameters()
	default:
		return nil, receiver
	}
	if p.accept(":") {
		v.Type = p.typeName()
	}
	if p.at("by") {
		v.Modifiers |= Delegated
	}
	if p.accept("=") || p.accept("by") {
		v.Value = p.expression()
	}
	return v, receiver
}
