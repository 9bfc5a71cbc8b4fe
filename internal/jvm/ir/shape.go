package ir

import (
	"slices"

	"poolcheck/internal/jvm/catalog"
	"poolcheck/internal/jvm/types"
	"poolcheck/parsers/jvmsource"
)

// blocks returns the lists of ops that an op has inside it.
func (op *Op) blocks() [][]*Op {
	switch action := op.Action.(type) {
	case Branch:
		return [][]*Op{action.Then, action.Else}
	case Switch:
		var bodies [][]*Op
		for _, arm := range action.Arms {
			bodies = append(bodies, arm.Body)
		}
		return bodies
	case Loop:
		return [][]*Op{action.Body}
	case Try:
		return append([][]*Op{action.Body, action.Finally}, action.Catches...)
	case Retry:
		return [][]*Op{action.Body}
	case Select:
		return [][]*Op{action.Body}
	case Defer:
		return [][]*Op{action.Body}
	}
	return nil
}

// has reports whether an op fits, or one inside it does.
func (op *Op) has(fits func(*Op) bool) bool {
	if fits(op) {
		return true
	}
	return slices.ContainsFunc(op.blocks(), func(block []*Op) bool {
		return slices.ContainsFunc(block, func(inner *Op) bool { return inner.has(fits) })
	})
}

// Contains reports whether another op is this one, or lies inside it.
func (op *Op) Contains(other *Op) bool {
	return op.has(func(inner *Op) bool { return inner == other })
}

func isExit(op *Op) bool {
	_, is := op.Action.(Exit)
	return is
}

// leavesNormally tells a return, a break and a continue.
func leavesNormally(op *Op) bool { return isExit(op) && op.Action.(Exit).Kind != jvmsource.Throw }

func isReturn(op *Op) bool {
	exit, isExit := op.Action.(Exit)
	return isExit && exit.Kind == jvmsource.Return
}

// Unconditional reports whether no test decides that the op runs: it lies in no branch, catch block or while loop, and
// no return comes before it.
func (op *Op) Unconditional() bool { return runsAlways(op, op.Unit.Body) }

func runsAlways(wanted *Op, ops []*Op) bool {
	for _, op := range ops {
		if op == wanted {
			return true
		}
		if !op.Contains(wanted) {
			if op.has(isReturn) {
				return false
			}
			continue
		}
		switch action := op.Action.(type) {
		case Branch, Switch:
			return false
		case Loop:
			return op.Result != NoSlot && runsAlways(wanted, action.Body)
		case Try:
			return runsAlways(wanted, action.Body) || runsAlways(wanted, action.Finally)
		}
		return runsAlways(wanted, op.blocks()[0])
	}
	return false
}

// SharesRound reports whether another op lies in every loop that this one does, so that the two run in turn.
func (op *Op) SharesRound(other *Op) bool {
	separates := func(loop *Op) bool {
		_, isLoop := loop.Action.(Loop)
		return isLoop && loop.Contains(op) && !loop.Contains(other)
	}
	return op.Unit == other.Unit && !slices.ContainsFunc(op.Unit.Body, func(top *Op) bool { return top.has(separates) })
}

// Repeats reports whether the op lies in a loop that leaves out another op, which may be nil.
func (op *Op) Repeats(outside *Op) bool {
	repeats := func(around *Op) bool {
		loop, isLoop := around.Action.(Loop)
		return isLoop && !loop.Once && around.Contains(op) && !around.Contains(outside)
	}
	return slices.ContainsFunc(op.Unit.Body, func(top *Op) bool { return top.has(repeats) })
}

// OpensByHand reports whether a unit, or a private method that it calls, takes a connection, a session or a response
// that no transaction would give back.
func (g *Graph) OpensByHand(u *Unit) bool {
	opens := func(op *Op) bool {
		a, isAcquire := op.Action.(Acquire)
		mustClose := a.Resource == catalog.Connection || a.Resource == catalog.Session || a.Resource == catalog.Response
		return isAcquire && mustClose && !a.Managed
	}
	opensItself := func(unit *Unit) bool {
		return slices.ContainsFunc(g.translated(unit).Body, func(op *Op) bool { return op.has(opens) })
	}
	return opensItself(u) || slices.ContainsFunc(u.callees, func(callee *Unit) bool {
		return callee.Method != nil && callee.Method.Is(jvmsource.Private) && opensItself(callee)
	})
}

// ReturnsPlainValue reports whether the unit's result is a boolean, a number or a text, which keeps nothing open.
func (u *Unit) ReturnsPlainValue() bool {
	if u.IsLambda {
		return false
	}
	returns := u.Returns()
	return isBoolean(returns) || returns.Is(catalog.Number|catalog.Text)
}

// Memoizes reports whether a method tests a field that it also sets, as one does that works something out only once.
func Memoizes(body *types.Expr) bool {
	var tested, assigned []*jvmsource.Variable
	body.Walk(func(e *types.Expr) {
		switch {
		case e.Kind == jvmsource.Assign && e.On.Kind == types.Read:
			assigned = append(assigned, e.On.Var)
		case e.Kind == jvmsource.If:
			e.On.Walk(func(operand *types.Expr) {
				if operand.Kind == types.Read {
					tested = append(tested, operand.Var)
				}
			})
		}
	})
	return slices.ContainsFunc(tested, func(field *jvmsource.Variable) bool {
		return field != nil && slices.Contains(assigned, field)
	})
}
