package flow

import (
	"poolcheck/internal/jvm"
)

// Unit is a member as the few ops that touch threads or connections.
type Unit struct {
	jvm.Member
	Advice   []*Op // what Spring's proxy wraps around it, outermost first
	Body     []*Op
	Callees  []*Unit
	Starts   bool // it holds something that a finding starts from
	UsesJDBC bool // it makes a Bare statement, which a finding starts from under open-in-view
	Marks
}

// Marks are what one analysis has noted about a unit.
type Marks struct {
	Lowered  bool
	Callers  []*Unit // of those lowered so far
	Relevant bool    // it leads to something that a finding starts from
	Running  int     // on the walker's stack
}

func (u *Unit) IsAsync() bool {
	if len(u.Advice) == 0 {
		return false
	}
	_, spawns := u.Advice[0].Action.(Spawn)
	return spawns
}
