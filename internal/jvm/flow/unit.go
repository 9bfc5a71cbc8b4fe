package flow

import (
	"poolcheck/internal/jvm"
)

// Unit is a member as the few ops that touch threads or connections.
type Unit struct {
	jvm.Member
	Code
	Marks
}

// Code is what lowering makes of a member.
type Code struct {
	Advice   []*Op // what Spring's proxy wraps around it, outermost first
	Body     []*Op
	Callees  []*Unit
	Caps     []*Cap // flawed ones too, which no op holds
	Retries  []*Retry
	Guards   []Guard
	Starts   bool // it holds something that a finding starts from
	UsesJDBC bool // it makes a Bare statement, which a finding starts from under open-in-view
}

// Note records what one of its ops leads to.
func (c *Code) Note(action Action) {
	switch action := action.(type) {
	case Call:
		c.Callees = append(c.Callees, action.Targets...)
	case Intercept:
		c.Callees = append(c.Callees, action.Advice)
	case Transaction:
		c.Starts = c.Starts || action.Suspends() || action.Timeout.Present()
	case Statement:
		c.Starts, c.UsesJDBC = c.Starts || action.Raw, c.UsesJDBC || action.Bare
	case Spawn:
		c.Starts = c.Starts || action.Workers.Own || action.Workers.Sizing != ByCode || action.Workers.Displaced.Valid()
	case Repeat:
		c.Starts, c.Retries = true, append(c.Retries, action.Retry)
	case Remote:
		c.Starts = true
	}
}

// Marks are what one analysis has noted about a unit.
type Marks struct {
	Lowered  bool
	Callers  []*Unit // of those lowered so far
	Relevant bool    // it leads to something that a finding starts from
	Running  int     // on the walker's stack
}

// IsAsync reports whether a call through the proxy continues on another thread.
func (u *Unit) IsAsync() bool {
	if len(u.Advice) == 0 {
		return false
	}
	_, spawns := u.Advice[0].Action.(Spawn)
	return spawns
}
