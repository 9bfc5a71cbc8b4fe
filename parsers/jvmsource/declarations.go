package jvmsource

// members reads the declarations of a file or of a class's body into p.class.
func (p *parser) members() {
	p.each(func() {
		if p.class.Kind == TopLevel && p.heading() {
			return
		}
		d := p.modifiers()
		switch {
		case p.classDeclaration(d) != nil:
		case p.file.Kotlin:
			p.kotlinMember(d)
		default:
			p.javaMember(d)
		}
	})
}

func (p *parser) heading() bool {
	switch {
	case p.accept("package"):
		p.file.Package = p.qualifiedName()
	case p.accept("import"):
		p.accept("static")
		path := p.qualifiedName()
		name := Type{Name: path}.Simple()
		if p.accept(".") || p.accept("as") {
			name = p.name().String()
		}
		p.file.Imports = append(p.file.Imports, Import{Name: name, Path: path})
	default:
		return false
	}
	return true
}

// classKeyword takes the words that start a class, if they come next.
func (p *parser) classKeyword() (kind ClassKind, found bool) {
	first, second, words := p.peek(0), p.peek(1), 1
	switch kotlin := p.file.Kotlin; {
	case first == "@" && second == "interface", first == "annotation" && second == "class":
		kind, words = AnnotationType, 2
	case first == "fun" && second == "interface":
		kind, words = Interface, 2
	case first == "companion" && second == "object":
		kind, words = Object, 2
	case first == "enum" && second == "class":
		kind, words = Enum, 2
	case !p.isWord(1):
		return kind, false
	case first == "interface":
		kind = Interface
	case first == "object" && kotlin:
		kind = Object
	case first == "enum" && !kotlin:
		kind = Enum
	case first == "typealias" && kotlin:
		kind = Alias
	case first == "class", first == "record" && (p.peek(2) == "(" || p.peek(2) == "<"):
	default:
		return kind, false
	}
	p.i += words
	return kind, true
}

func (p *parser) classDeclaration(d Declaration) *Class {
	companion := p.at("companion")
	kind, found := p.classKeyword()
	if !found {
		return nil
	}
	d.Name = "Companion"
	if p.isWord(0) && p.continues() {
		d = p.declared(d)
	}
	if companion {
		d.Modifiers |= Static
	}
	class := p.newClass(d, kind)
	if !p.local {
		p.file.Classes = append(p.file.Classes, class)
	}
	class.TypeParams = p.typeArguments()
	switch {
	case kind == Alias && p.accept("="):
		class.Supers = []Type{p.typeName()}
	case p.file.Kotlin:
		p.kotlinHeader(class)
	default:
		p.javaHeader(class)
	}
	p.classBody(class)
	return class
}

func (p *parser) newClass(d Declaration, kind ClassKind) *Class {
	p.declaresClass = true
	class := &Class{Declaration: d, Kind: kind, File: p.file}
	if p.class.Kind != TopLevel {
		class.Outer = p.class
	}
	return class
}

func (p *parser) classBody(class *Class) {
	if !p.at("{") {
		return
	}
	outer := p.class
	p.class = class
	body := p.open(p.inside())
	if class.Kind == Enum {
		body.enumConstants()
	}
	body.members()
	if p.local { // The bodies are read now, while the locals around the class are in scope.
		for _, method := range class.Methods {
			if method.Source.Present() {
				method.body = p.body(method)
			}
		}
	}
	p.class = outer
}

// enumConstants reads each constant as a static field. One with a body is an object of an anonymous subclass.
func (p *parser) enumConstants() {
	enum := p.class
	for p.more() && !p.accept(";") {
		p.skipAnnotations()
		if !p.isWord(0) {
			p.skip()
			continue
		}
		own := Type{Name: enum.Name}
		constant := &Variable{Declaration: p.declared(Declaration{Modifiers: Static | Final}), Type: own}
		enum.Fields = append(enum.Fields, constant)
		if p.at("(") {
			p.skip()
		}
		if p.at("{") {
			class := p.newClass(Declaration{Text: constant.Text}, Plain)
			class.Supers = []Type{own}
			constant.Value = &Node{
				Kind: New, Name: enum.Name, Text: constant.Text, Type: &class.Supers[0], Class: class,
			}
			if !p.local {
				p.file.Classes = append(p.file.Classes, class)
			}
			p.classBody(class)
		}
	}
}

func (p *parser) javaHeader(class *Class) {
	class.Fields = p.parameters() // a record's
	for p.accept("extends") || p.accept("implements") || p.accept(",") {
		class.Supers = append(class.Supers, p.typeName())
	}
	p.skipToBody()
}

// skipToBody passes a throws or permits clause.
func (p *parser) skipToBody() {
	for p.more() && !p.at("{") && !p.at(";") {
		p.skip()
	}
}

func (p *parser) javaMember(d Declaration) {
	typeParams := p.typeArguments()
	var returns Type
	switch {
	case p.at("{"):
	case !p.isWord(0):
		return
	case p.peek(1) == "(" || p.peek(1) == "{":
		d = p.declared(d)
	default:
		if returns = p.typeName(); p.peek(1) != "(" {
			p.class.Fields = append(p.class.Fields, p.javaVariables(d, returns)...)
			return
		}
		d = p.declared(d)
	}
	method := &Method{Declaration: d, Class: p.class, TypeParams: typeParams, Returns: returns}
	method.Constructor = returns.Name == ""
	method.Params = p.parameters()
	if p.class.Kind == AnnotationType { // its members are fields, as in Kotlin
		member := &Variable{Declaration: d, Type: returns}
		if p.accept("default") {
			member.Value = p.expression()
		}
		p.class.Fields = append(p.class.Fields, member)
		return
	}
	p.skipToBody()
	if p.at("{") {
		method.Source = p.inside()
	}
	p.class.Methods = append(p.class.Methods, method)
}

func (p *parser) javaVariables(d Declaration, t Type) []*Variable {
	if t.Name == "var" || t.Name == "val" {
		t = Type{}
	}
	var variables []*Variable
	for more := true; more && p.isWord(0); more = p.accept(",") {
		v := p.variable(Variable{Declaration: p.declared(d), Type: t})
		for p.at("[") {
			p.skip()
		}
		if p.accept("=") {
			v.Value = p.expression()
		}
		variables = append(variables, v)
	}
	return variables
}
