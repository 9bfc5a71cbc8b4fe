package flow

import (
	"slices"
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/parsers/jvmsource"
)

// Guard is a test of a parameter against constants: true, false, null or those of an enum.
type Guard struct {
	Parameter *jvmsource.Variable
	Constants []string
	Among     bool // it passes if the parameter is one of them, else if it is none
}

// Closed is a set of a unit's guards, by their indexes.
type Closed uint64

// MaxGuards is how many guards of one unit are told apart.
const MaxGuards = 64

// Has reports whether the set holds a guard.
func (c Closed) Has(guard int) bool { return c&(1<<guard) != 0 }

// ClosedBy returns the guards that the constant arguments of a call fail.
func (u *Unit) ClosedBy(call *jvmsource.Node) Closed {
	if call == nil || call.Kind != jvmsource.Call {
		return 0
	}
	var closed Closed
	for g, guard := range u.Guards {
		given := guard.Parameter.Value // Kotlin's default
		for i, arg := range call.Args {
			if jvm.ParameterFor(u.Method, call, i) == guard.Parameter {
				given = arg
			}
		}
		if given != nil && guard.rejects(ConstantOf(given)) {
			closed |= 1 << g
		}
	}
	return closed
}

// rejects takes two names for two values, unless one is a literal, for which the other may stand.
func (g Guard) rejects(given string) bool {
	if slices.Contains(g.Constants, given) {
		return !g.Among
	}
	return g.Among && given != "" && (isLiteral(given) == isLiteral(g.Constants[0]) || given == "null")
}

func isLiteral(name string) bool { return name == "true" || name == "false" || name == "null" }

// ConstantOf returns the name of a literal or of a constant such as Status.PAID, or "".
func ConstantOf(n *jvmsource.Node) string {
	if n.Kind == jvmsource.Name && n.Var == nil && (isLiteral(n.Name) || n.Name == strings.ToUpper(n.Name)) {
		return n.Name
	}
	return ""
}
