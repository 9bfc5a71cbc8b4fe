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
		words = 2
	case !p.isWord(1):
		return kind, false
	case first == "interface":
		kind = Interface
	case first == "object" && kotlin:
		kind = Object
	case first == "class", first == "enum" && !kotlin, first == "record" && (p.peek(2) == "(" || p.peek(2) == "<"):
	default:
		return kind, false
	}
	p.i += words
	return kind, true
}

func (p *parser) classDeclaration(d Declaration) *Class {
	enum := p.at("enum")
	kind, found := p.classKeyword()
	if !found {
		return nil
	}
	if d.Name = "Companion"; p.isWord(0) && p.continues() {
		d = p.declared(d)
	}
	class := p.newClass(d, kind)
	if !p.local {
		p.file.Classes = append(p.file.Classes, class)
	}
	class.TypeParams = p.typeArguments()
	if p.file.Kotlin {
		p.kotlinHeader(class)
	} else {
		p.javaHeader(class)
	}
	p.classBody(class, enum)
	return class
}

func (p *parser) newClass(d Declaration, kind ClassKind) *Class {
	class := &Class{Declaration: d, Kind: kind, File: p.file}
	if p.class.Kind != TopLevel {
		class.Outer = p.class
	}
	return class
}

func (p *parser) classBody(class *Class, enum bool) {
	if !p.at("{") {
		return
	}
	outer := p.class
	p.class = class
	body := p.open(p.inside())
	for enum && body.more() && !body.accept(";") { // the constants
		body.skip()
	}
	body.members()
	p.class = outer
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
	p.typeArguments()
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
	method := &Method{Declaration: d, Class: p.class, Constructor: returns.Name == "", Returns: returns, Params: p.parameters()}
	if p.class.Kind == AnnotationType { // its members are fields, as in Kotlin
		member := &Variable{Declaration: d, Type: returns}
		if p.accept("default") {
			member.Value = p.expression()
		}
		p.class.Fields = append(p.class.Fields, member)
		return
	}
	if p.skipToBody(); p.at("{") {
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
		v := &Variable{Declaration: p.declared(d), Type: t}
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
