package lower

import (
	"slices"

	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// readStatements reads a block. What follows an early exit runs only if its test fails.
func (l *lowering) readStatements(statements []*jvmsource.Node) {
	for i, n := range statements {
		if l.read(n); i == len(statements)-1 { // the last may be a lambda's result
			return
		}
		delete(l.futures, n)
		if n.Name == "if" && len(n.Args) == 1 && exits(n.Args[0]) {
			l.readIf(n.On, false, statements[i+1:])
			return
		}
	}
}

func (l *lowering) readBranch(n *jvmsource.Node) {
	l.read(n.On)
	var ways []flow.Way
	for i, way := range n.Args {
		ops := l.capture(func() {
			if n.Name == "switch" || n.Name == "when" {
				l.readArm(n.On, way)
			} else {
				l.readIf(n.On, i == 0, n.Args[i:i+1])
			}
		})
		if len(ops) > 0 {
			ways = append(ways, flow.Way{Ops: ops, Leaves: throws(way)})
		}
	}
	if len(ways) > 0 {
		l.emit(model.Text{}, flow.Branch{Ways: ways})
	}
}

// readIf reads statements that run only if a test has an outcome.
func (l *lowering) readIf(test *jvmsource.Node, outcome bool, statements []*jvmsource.Node) {
	c, start := l.chanceOf(l.in, test, outcome), len(l.ops)
	if c == impossible {
		return
	}
	switch l.readStatements(statements); c {
	case single:
		l.wrap(start, flow.Cached{})
		l.wrap(start, flow.Exclusive{})
	case doubtful:
		l.wrap(start, flow.Doubtful{})
	case latent:
		l.wrap(start, flow.Latent{})
	case untransacted:
		l.wrap(start, flow.Untransacted{})
	}
	l.guardByTest(start, test, outcome)
}

// guardByTest wraps the ops from start on in what a test asks of the method's parameters.
func (l *lowering) guardByTest(start int, test *jvmsource.Node, outcome bool) {
	switch test, outcome = bare(test, outcome); {
	case test == nil || len(l.ops) == start:
	case needsAll(test, outcome):
		for _, operand := range test.Args {
			l.guardByTest(start, operand, outcome)
		}
	case test.Kind == jvmsource.Name:
		l.guard(start, test, []string{"true"}, outcome)
	case (test.Name == "==" || test.Name == "!=") && len(test.Args) == 2:
		for i, side := range test.Args {
			l.guard(start, side, []string{flow.ConstantOf(test.Args[1-i])}, outcome == (test.Name == "=="))
		}
	}
}

// guard says that the ops from start on run only if a subject is among some constants, or only if it is not.
func (l *lowering) guard(start int, subject *jvmsource.Node, constants []string, among bool) {
	u, v := l.current, subject.Var
	isParameter := subject.Kind == jvmsource.Name && slices.Contains(u.Method.Params, v) && !v.Reassigned
	if isParameter && len(l.ops) > start && len(constants) > 0 && !slices.Contains(constants, "") && len(u.Guards) < flow.MaxGuards {
		l.wrap(start, flow.Guarded{Guard: len(u.Guards)})
		u.Guards = append(u.Guards, flow.Guard{Parameter: v, Constants: constants, Among: among})
	}
}

// readArm reads an arm of a switch or a when. Which one a listener takes is the publisher's choice, which we do not follow.
func (l *lowering) readArm(subject, arm *jvmsource.Node) {
	start := len(l.ops)
	l.readStatements(arm.Args)
	var constants []string
	for _, label := range arm.On.Elements() {
		constants = append(constants, flow.ConstantOf(label))
	}
	subject, _ = bare(subject, true)
	if l.guard(start, subject, constants, true); l.isEventProperty(subject) {
		l.wrap(start, flow.Doubtful{})
	}
}

func (l *lowering) isEventProperty(n *jvmsource.Node) bool {
	method := l.current.Method
	return n.On != nil && slices.Contains(method.Params, n.On.Var) && l.isListener(method)
}

// lastStatement looks inside plain blocks.
func lastStatement(n *jvmsource.Node) *jvmsource.Node {
	for n.Kind == jvmsource.Block && n.Name == "" && len(n.Args) > 0 {
		n = n.Args[len(n.Args)-1]
	}
	return n
}

func throws(n *jvmsource.Node) bool { return lastStatement(n).Name == "throw" }

func exits(n *jvmsource.Node) bool { return throws(n) || lastStatement(n).Kind == jvmsource.Return }
