package lower

import (
	"slices"
	"strconv"
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// chance is whether a test can have an outcome. A greater one rules out more.
type chance uint8

const (
	possible     chance = iota
	single              // for one thread, until it is done
	doubtful            // only in a state that we do not track: of the transaction, or of a countdown
	latent              // only if a variable from outside the repository switches it on
	untransacted        // only while no transaction is running
	impossible          // the deployment's settings decide otherwise, or it takes a transaction that has already failed
)

func (l *lowering) chanceOf(in jvm.Scope, test *jvmsource.Node, outcome bool) chance {
	switch test, outcome = bare(test, outcome); {
	case test == nil:
	case test.Name == "&&" || test.Name == "||":
		var chances []chance
		for _, operand := range test.Args {
			chances = append(chances, l.chanceOf(in, operand, outcome))
		}
		if needsAll(test, outcome) {
			return slices.Max(chances)
		}
		return slices.Min(chances)
	case test.Name == "isSynchronizationActive" || test.Name == "isActualTransactionActive":
		if !outcome {
			return untransacted
		}
	case test.Name == "isRollbackOnly" || test.Name == "getRollbackOnly":
		if outcome {
			return impossible
		}
	case test.Name == "isCurrentTransactionReadOnly":
		if outcome {
			return doubtful
		}
	case test.Name == "compareAndSet":
		if outcome {
			return single
		}
	case endsCountdown(test, outcome):
		return doubtful
	case test.Name == "equals" || test.Name == "equalsIgnoreCase" || test.Name == "==" || test.Name == "!=":
		if outcome != (test.Name == "!=") {
			return l.chanceOfEquality(in, test)
		}
	default:
		return max(l.chanceOfFlag(in, test, outcome), l.chanceOfDefinition(in, test, outcome))
	}
	return possible
}

// endsCountdown reports whether a test has its outcome when a shared counter has just been counted down to 0.
func endsCountdown(test *jvmsource.Node, outcome bool) bool {
	if len(test.Args) != 2 || strings.TrimSuffix(test.Args[1].Name, "L") != "0" {
		return false
	}
	count := test.Args[0]
	if count.Kind == jvmsource.Name && count.Var != nil && count.Var.Value != nil && !count.Var.Reassigned {
		count = count.Var.Value
	}
	atZero := outcome && (test.Name == "==" || test.Name == "<=") || !outcome && (test.Name == "!=" || test.Name == ">")
	return atZero && count.Kind == jvmsource.Call && (count.Name == "decrement" || count.Name == "decrementAndGet")
}

// bare takes the parentheses and negations off a test.
func bare(test *jvmsource.Node, outcome bool) (*jvmsource.Node, bool) {
	for test != nil && len(test.Args) == 1 && (test.Kind == jvmsource.Block || test.Name == "!") {
		test, outcome = test.Args[0], outcome != (test.Name == "!")
	}
	return test, outcome
}

// needsAll reports whether all operands of a && or a || must have the outcome.
func needsAll(test *jvmsource.Node, outcome bool) bool {
	return test.Name == "&&" && outcome || test.Name == "||" && !outcome
}

// maxPredicates is how many locals and helpers a test is followed through.
const maxPredicates = 2

// chanceOfDefinition looks into the local, or the class's own or static helper, that a test asks.
func (l *lowering) chanceOfDefinition(in jvm.Scope, n *jvmsource.Node, outcome bool) chance {
	if in.Depth >= maxPredicates {
		return possible
	}
	if n.Kind == jvmsource.Name && n.Var != nil && !n.Var.Reassigned && !slices.Contains(l.current.Method.Params, n.Var) {
		return l.chanceOf(in.Inside(in.Class), n.Var.Value, outcome)
	}
	if n.Kind != jvmsource.Call || len(n.Args) > 0 || n.On != nil && (n.On.Kind != jvmsource.Name || n.On.Var != nil) {
		return possible
	}
	receiver := in.TypeOf(n.On)
	if n.On != nil && !receiver.Static && !jvm.IsThis(n.On) {
		return possible
	}
	_, methods := in.MethodsFor(receiver, n)
	if len(methods) != 1 {
		return possible
	}
	var chances []chance
	for _, result := range jvm.Results(methods[0]) {
		if result.Name != strconv.FormatBool(!outcome) {
			chances = append(chances, l.chanceOf(in.Inside(methods[0].Class), result, outcome))
		}
	}
	if chances == nil {
		return possible
	}
	return slices.Min(chances)
}

// chanceOfFlag asks the deployment about an expression that reads a boolean property.
func (l *lowering) chanceOfFlag(in jvm.Scope, n *jvmsource.Node, outcome bool) chance {
	v := in.Variable(n)
	if !v.Field || !strings.EqualFold(v.Type.Name, "boolean") {
		return possible
	}
	return l.chanceOfSetting(in.Evaluate(n), strconv.FormatBool(outcome))
}

// chanceOfEquality asks the deployment whether a field that holds a property equals a string.
func (l *lowering) chanceOfEquality(in jvm.Scope, test *jvmsource.Node) chance {
	sides := test.Args
	if test.On != nil && len(sides) == 1 {
		sides = []*jvmsource.Node{test.On, sides[0]}
	}
	i := slices.IndexFunc(sides, func(n *jvmsource.Node) bool { return n.Kind == jvmsource.String && n.Text.Len() > 0 })
	if len(sides) != 2 || i < 0 || !in.Variable(sides[1-i]).Field {
		return possible
	}
	return l.chanceOfSetting(in.Evaluate(sides[1-i]), sides[i].Text.String())
}

// chanceOfSetting asks whether a text that is one placeholder has a value.
func (l *lowering) chanceOfSetting(text model.Text, value string) chance {
	before, inside, after, found := text.CutPlaceholder()
	key, fallback, hasFallback := strings.Cut(inside.String(), ":")
	if !found || before.Len()+after.Len() > 0 || !inside.Known() || strings.Contains(key, "_") || key == "spring.profiles.active" {
		return possible
	}
	setting := jvm.Condition{Keys: []string{key}, MatchIfMissing: !hasFallback || strings.EqualFold(fallback, value) || strings.Contains(fallback, "$")}
	if value != "true" { // as which all but false counts
		setting.Value = model.Literal(value)
	}
	if l.Ask(setting) {
		return possible
	}
	if setting.OrPlaceholder = true; l.Ask(setting) {
		return latent
	}
	return impossible
}
