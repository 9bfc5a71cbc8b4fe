package jvm

import (
	"slices"

	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// op is one thing that a unit does to threads or connections. All else is left out of it.
type op struct {
	at      model.Text
	unit    *unit
	action  action
	body    []*op // of the actions that wrap code
	awaited bool  // the code waits for the future that it returns
}

// action is one of the types below.
type action interface{ isAction() }

type (
	// call enters one of its targets.
	call struct {
		targets []*unit
		proxied bool
		unsure  bool
		passes  []passed
	}
	// invoke runs the lambda that was passed for a parameter, or else the op's body.
	invoke struct{ parameter *jvmsource.Variable }
	// branch runs one of its ways.
	branch struct{ ways []way }
	// statement uses a connection for a moment.
	statement struct {
		pool    string
		jpa     bool
		raw     bool       // it asks the DataSource, past any transaction
		tableID model.Text // the id that it may have to refill
	}
	remote struct{ client *Client }
	// transaction wraps a body.
	transaction struct {
		propagation string
		pool        string
		timeout     model.Text
		unsure      bool // it may go to another pool
	}
	// afterCommit runs a body when the transaction has ended but still has its connection.
	afterCommit struct {
		always bool // also with no transaction
		before bool // it runs just before the commit instead
	}
	// intercept wraps a method in the advice of an aspect.
	intercept struct{ advice *unit }
	spawn     struct{ workers *Workers }
	limit     struct{ limiter *Cap }
	acquire   struct{ limiter *Cap }
	release   struct{ limiter *Cap }
	repeat    struct{ retry *Retry }
	// exclusive is code that a lock keeps other threads out of.
	exclusive struct{ monitor bool }
)

func (call) isAction()        {}
func (invoke) isAction()      {}
func (branch) isAction()      {}
func (statement) isAction()   {}
func (remote) isAction()      {}
func (transaction) isAction() {}
func (afterCommit) isAction() {}
func (spawn) isAction()       {}
func (limit) isAction()       {}
func (acquire) isAction()     {}
func (release) isAction()     {}
func (repeat) isAction()      {}
func (exclusive) isAction()   {}
func (intercept) isAction()   {}

// passed is code that a call hands to its target as the argument at an index.
type passed struct {
	call  *jvmsource.Node
	index int
	ops   []*op
}

type way struct {
	ops    []*op
	leaves bool // it returns or throws
}

// search returns the first wanted op of a unit or of the helpers that it calls, or nil.
func (a *analysis) search(u *unit, wanted func(*op) bool) *op {
	a.lower(u)
	var found *op
	var visit func(ops []*op, depth int)
	visit = func(ops []*op, depth int) {
		for _, o := range ops {
			if found == nil && wanted(o) {
				found = o
			}
			visit(o.body, depth)
			switch action := o.action.(type) {
			case branch:
				for _, way := range action.ways {
					visit(way.ops, depth)
				}
			case call:
				for _, p := range action.passes {
					visit(p.ops, depth)
				}
				for _, target := range action.targets {
					if found == nil && depth < maxHelpers {
						a.lower(target)
						visit(slices.Concat(target.advice, target.body), depth+1)
					}
				}
			}
		}
	}
	visit(u.body, 0)
	return found
}
