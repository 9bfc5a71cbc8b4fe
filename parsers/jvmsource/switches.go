package jvmsource

// cases reads the head of a switch or a when, and calls read for what its braces hold.
func (p *parser) cases(read func(branch *Node, cases *parser)) *Node {
	branch := p.node(Branch)
	branch.On = p.parenthesis()
	if p.at("{") {
		cases := p.open(p.inside())
		defer cases.leave(cases.enter(nil))
		cases.each(func() { read(branch, cases) })
	}
	return branch
}

func (p *parser) when() *Node {
	return p.cases(func(branch *Node, cases *parser) {
		if !cases.at(";") {
			labels, _ := cases.labels()
			branch.add((&Node{On: labels}).add(cases.statement()))
		}
	})
}

func (p *parser) javaSwitch() *Node {
	arm, falls := &Node{}, false
	return p.cases(func(branch *Node, cases *parser) {
		if !cases.accept("case") && !cases.at("default") {
			falls = falls && !cases.at("break") && !cases.at("return") && !cases.at("throw") && !cases.at("yield")
			arm.add(cases.statement())
			return
		}
		labels, arrow := cases.labels()
		switch {
		case !falls || labels == nil:
		case arm.On == nil:
			labels = nil
		default:
			labels.add(arm.On.Args[:min(len(arm.On.Args), maxLabels)]...)
		}
		if labels != nil && len(labels.Args) > maxLabels {
			labels = nil
		}
		arm, falls = &Node{On: labels}, !arrow
		branch.add(arm)
	})
}

// maxLabels is the most that an arm keeps of those that fall into it.
const maxLabels = 32

// labels reads up to the arrow or the colon of an arm. It returns nil unless all are names, such as A or Status.B.
func (p *parser) labels() (labels *Node, arrow bool) {
	labels, plain := &Node{Kind: List}, true
	for p.more() && !p.at("->") && (p.file.Kotlin || !p.at(":")) {
		switch next := p.peek(1); {
		case p.at(",") || p.at(".") || p.isWord(0) && next == ".":
			p.skip()
		case p.isWord(0) && !p.at("default") && !p.at("else") && (next == "," || next == "->" || next == ":"):
			labels.add(p.node(Name))
		default:
			plain = false
			p.skip()
		}
	}
	if arrow = p.accept("->"); !arrow {
		p.accept(":")
	}
	if !plain {
		return nil, arrow
	}
	return labels, arrow
}
