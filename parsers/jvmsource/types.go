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
			return p.functionType(Type{Name: FunctionType})
		}
	}
	if !p.isWord(0) {
		return Type{}
	}
	t := Type{Name: p.qualifiedName()}
	t.Args = p.typeArguments()
	if !p.file.Kotlin {
		for p.at("[") && p.peek(1) == "]" {
			t = Type{Name: ArrayType, Args: []Type{t}}
			p.i += 2
		}
		return t
	}
	p.accept("?")
	if p.at(".") && p.peek(1) == "(" {
		p.i++
		return p.functionType(Type{Name: ExtensionType, Args: []Type{t}})
	}
	return t
}

// functionType adds the parameters and the result to t. With no arrow, the parentheses only held another type.
func (p *parser) functionType(t Type) Type {
	p.within(func() {
		if p.peek(1) == ":" { // The parameter has a name.
			p.i += 2
		}
		if param := p.typeName(); param.Name != "" {
			t.Args = append(t.Args, param)
		}
	})
	if p.accept("->") {
		t.Args = append(t.Args, p.typeName())
	} else if len(t.Args) == 1 {
		t = t.Args[0]
	}
	p.accept("?")
	return t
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
			depth--
			if depth == 0 {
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
		p.qualifiedName()
		if p.at("(") {
			p.skip()
		}
	}
}

// annotations appends those that come next. One that is written with qualifiers has its whole name as its Type.
func (p *parser) annotations(annotations []*Node) []*Node {
	for p.at("@") && p.isWord(1) && p.peek(1) != "interface" {
		p.i++
		if p.file.Kotlin && p.peek(1) == ":" { // @field:Value
			p.i += 2
		}
		start := p.i
		written := Type{Name: p.qualifiedName()}
		p.i = max(start, p.i-1)
		annotation := p.node(Call)
		if written.Name != annotation.Name {
			annotation.Type = &Type{Name: written.Name}
		}
		if p.at("(") && p.continues() {
			p.arguments(annotation, true)
		}
		annotations = p.lists.Append(annotations, annotation)
	}
	return annotations
}

// modifiers reads the annotations and modifiers that start a declaration.
func (p *parser) modifiers() Declaration {
	var d Declaration
	for {
		d.Annotations = p.annotations(d.Annotations)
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
	case "override":
		return Override, kotlin
	case "suspend":
		return Suspend, kotlin
	case "sealed":
		return 0, true
	case "default", "native", "transient", "volatile", "strictfp":
		return 0, !kotlin
	case "internal", "open", "lateinit", "const", "inline", "noinline", "crossinline",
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
		v, _ := p.kotlinVariable(d)
		return v
	}
	if !p.isWord(0) {
		return nil
	}
	v := p.variables.New()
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
