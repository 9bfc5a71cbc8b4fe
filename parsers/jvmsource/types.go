package jvmsource

// qualifiedName takes words joined by dots.
func (p *parser) qualifiedName() string {
	start := p.token(0).start
	for p.peek(1) == "." && p.isWord(2) {
		p.i += 2
	}
	end := p.token(0).end
	p.i++
	return p.text.String()[start:max(start, end)]
}

// typeName reads a type. Its Name is empty where none comes next.
func (p *parser) typeName() Type {
	defer p.ascend(p.descend())
	p.skipAnnotations()
	if p.file.Kotlin {
		p.accept("suspend")
		if p.at("(") {
			return p.functionType()
		}
	}
	if !p.isWord(0) {
		return Type{}
	}
	t := Type{Name: p.qualifiedName()}
	t.Args = p.typeArguments()
	if !p.file.Kotlin {
		for p.at("[") && p.peek(1) == "]" {
			t, p.i = Type{Name: "Array", Args: []Type{t}}, p.i+2
		}
		return t
	}
	if p.accept("?"); p.at(".") && p.peek(1) == "(" {
		p.i++
		return p.functionType()
	}
	return t
}

func (p *parser) functionType() Type {
	if p.skip(); p.accept("->") {
		p.typeName()
	}
	p.accept("?")
	return Type{Name: "Function"}
}

// typeArguments reads <A, B>, and takes nothing where the < is an operator.
func (p *parser) typeArguments() []Type {
	if !p.at("<") || !p.closesAngle() {
		return nil
	}
	var args []Type
	for p.accept("<") || p.accept(",") {
		for p.accept("?") || p.accept("*") || p.accept("extends") || p.accept("super") ||
			p.isWord(1) && (p.accept("in") || p.accept("out") || p.accept("reified")) {
			continue
		}
		arg := p.typeName()
		for p.accept("extends") || p.accept(":") || p.accept("&") { // a type parameter's bounds
			arg.Args = append(arg.Args, p.typeName())
		}
		args = append(args, arg)
	}
	p.accept(">")
	return args
}

func (p *parser) closesAngle() bool {
	depth := 0
	for ahead := 0; ahead < maxLookahead; ahead++ {
		switch p.peek(ahead) {
		case "<":
			depth++
		case ">":
			if depth--; depth == 0 {
				return true
			}
		case "(":
			ahead = int(p.token(ahead).closer) - p.i
		case "&", ",", ".", "?", "*", "[", "]", "@", ":", "->":
		default:
			if !p.isWord(ahead) {
				return false
			}
		}
	}
	return false
}

// skipAnnotations does not read their arguments, so that trying a type and going back costs little.
func (p *parser) skipAnnotations() {
	for p.at("@") && p.isWord(1) {
		p.i++
		if p.qualifiedName(); p.at("(") {
			p.skip()
		}
	}
}

func (p *parser) annotations() []*Node {
	var annotations []*Node
	for p.at("@") && p.isWord(1) && p.peek(1) != "interface" {
		if p.i++; p.file.Kotlin && p.peek(1) == ":" { // @field:Value
			p.i += 2
		}
		annotation := p.node(Call)
		for p.at(".") && p.isWord(1) {
			p.i++
			qualifier := annotation
			annotation = p.node(Call)
			annotation.On, qualifier.Kind = qualifier, Name
		}
		if p.at("(") && p.continues() {
			p.arguments(annotation, true)
		}
		annotations = append(annotations, annotation)
	}
	return annotations
}

// modifiers reads the annotations and modifiers that start a declaration.
func (p *parser) modifiers() Declaration {
	var d Declaration
	for {
		if annotations := p.annotations(); d.Annotations == nil {
			d.Annotations = annotations
		} else {
			d.Annotations = append(d.Annotations, annotations...)
		}
		modifier, is := modifierOf(p.peek(0), p.file.Kotlin)
		if !is || !p.isWord(1) && p.peek(1) != "@" && (p.file.Kotlin || p.peek(1) != "<" && p.peek(1) != "{") {
			return d
		}
		d.Modifiers |= modifier
		p.i++
	}
}

func modifierOf(word string, kotlin bool) (modifier Modifiers, is bool) {
	switch word {
	case "private":
		return Private, true
	case "public":
		return Public, true
	case "protected":
		return Protected, true
	case "static":
		return Static, !kotlin
	case "final":
		return Final, true
	case "abstract":
		return Abstract, true
	case "synchronized":
		return Synchronized, !kotlin
	case "vararg":
		return Variadic, kotlin
	case "sealed":
		return 0, true
	case "default", "native", "transient", "volatile", "strictfp":
		return 0, !kotlin
	case "internal", "open", "override", "lateinit", "const", "suspend", "inline", "noinline", "crossinline",
		"data", "value", "inner", "operator", "infix", "tailrec", "external":
		return 0, kotlin
	}
	return 0, false
}

func (p *parser) declared(d Declaration) Declaration {
	d.Text = p.name()
	d.Name = d.Text.String()
	return d
}

// parameters reads the list in the parentheses that come next.
func (p *parser) parameters() []*Variable {
	var params []*Variable
	p.within(func() {
		if param := p.parameter(); param != nil {
			params = append(params, param)
		}
	})
	return params
}

func (p *parser) parameter() *Variable {
	d := p.modifiers()
	if p.file.Kotlin {
		return p.kotlinVariable(d)
	}
	if !p.isWord(0) {
		return nil
	}
	v := &Variable{}
	if next := p.peek(1); next != "," && next != "" && next != "->" {
		v.Type = p.typeName()
	}
	if p.accept("..") && p.accept(".") {
		d.Modifiers |= Variadic
	}
	if !p.isWord(0) {
		return nil
	}
	v.Declaration = p.declared(d)
	return v
}
