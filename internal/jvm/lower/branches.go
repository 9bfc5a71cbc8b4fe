package lower

import (
	"slices"
	"strconv"
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// chance is whether a test can have an outcome. A greater one rules out more.
type chance uint8

const (
	possible     chance = iota
	latent              // only if a variable from outside the repository switches it on
	untransacted        // only while no transaction is running
	impossible          // the deployment's settings decide otherwise
)

// readStatements reads a block. What follows an early exit runs only if its test fails.
func (l *lowering) readStatements(statements []*jvmsource.Node) {
	for i, n := range statements {
		if l.read(n); i < len(statements)-1 { // the last may be a lambda's result
			delete(l.futures, n)
		}
		if n.Name != "if" || len(n.Args) != 1 || !exits(n.Args[0]) {
			continue
		}
		if c := l.chanceOf(n.On, false); c != possible {
			l.readBy(c, statements[i+1:])
			return
		}
	}
}

func (l *lowering) readBranch(n *jvmsource.Node) {
	l.read(n.On)
	var ways []flow.Way
	for i, way := range n.Args {
		c := possible
		if n.Name != "when" {
			c = l.chanceOf(n.On, i == 0)
		}
		if ops := l.capture(func() { l.readBy(c, n.Args[i:i+1]) }); len(ops) > 0 {
			ways = append(ways, flow.Way{Ops: ops, Leaves: throws(way)})
		}
	}
	if len(ways) > 0 {
		l.emit(model.Text{}, flow.Branch{Ways: ways})
	}
}

func (l *lowering) readBy(c chance, statements []*jvmsource.Node) {
	switch c {
	case possible:
		l.readStatements(statements)
	case latent:
		l.emit(model.Text{}, flow.Latent{}, l.readAll(statements)...)
	case untransacted:
		l.emit(model.Text{}, flow.Untransacted{}, l.readAll(statements)...)
	}
}

func (l *lowering) chanceOf(test *jvmsource.Node, outcome bool) chance {
	switch {
	case test == nil:
	case test.Kind == jvmsource.Block && len(test.Args) == 1: // its parentheses
		return l.chanceOf(test.Args[0], outcome)
	case test.Name == "!" && len(test.Args) == 1:
		return l.chanceOf(test.Args[0], !outcome)
	case test.Name == "&&" || test.Name == "||":
		var chances []chance
		for _, operand := range test.Args {
			chances = append(chances, l.chanceOf(operand, outcome))
		}
		if needsAll := outcome == (test.Name == "&&"); needsAll {
			return slices.Max(chances)
		}
		return slices.Min(chances)
	case test.Name == "isSynchronizationActive" || test.Name == "isActualTransactionActive":
		if !outcome {
			return untransacted
		}
	default:
		return l.chanceOfFlag(test, outcome)
	}
	return possible
}

// chanceOfFlag asks the deployment about an expression that reads a boolean property.
func (l *lowering) chanceOfFlag(n *jvmsource.Node, outcome bool) chance {
	v := l.in.Variable(n)
	if !v.Field || !strings.EqualFold(v.Type.Name, "boolean") {
		return possible
	}
	before, inside, after, found := l.in.Evaluate(n).CutPlaceholder()
	key, fallback, _ := strings.Cut(inside.String(), ":")
	if !found || before.Len()+after.Len() > 0 || !inside.Known() || strings.Contains(key, "_") {
		return possible
	}
	flag := jvm.Condition{Keys: []string{key}, MatchIfMissing: fallback != strconv.FormatBool(!outcome)}
	if !outcome {
		flag.Value = model.Literal("false")
	}
	if l.Ask(flag) {
		return possible
	}
	if flag.OrPlaceholder = true; l.Ask(flag) {
		return latent
	}
	return impossible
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
