package walk

import (
	"slices"

	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/model"
)

// thread is what matters about a thread at one point of the code. It is comparable, so that no method is
// walked twice in the same state.
type thread struct {
	workers   *flow.Workers // nil for a request's own
	retry     *flow.Retry
	monitor   *flow.Op
	suspender *flow.Op // the last NOT_SUPPORTED, wait or Borrow that keeps a connection from the work inside it
	loans     [maxPools]loan

	requested bool  // a request started the work
	driven    bool  // requests or messages start it as fast as they come
	filtering bool  // it is in a filter or an interceptor, which may lie outside open-in-view
	unsure    bool  // it may never get here
	latent    bool  // it gets here only if the environment switches a feature on
	seldom    bool  // it gets here only after a failure, or past a cache
	loose     bool  // fewer threads than its group has may get here at once
	borrowing bool  // it is taking the connection of a Borrow
	committed bool  // the transaction has ended, but its connection is not back yet
	begunOn   uint8 // what was selected when the running transaction began
	progress
}

// progress is the part of a thread's state that outlasts the call that changed it.
type progress struct {
	caps     *capList
	session  bool  // open-in-view holds a connection of the primary pool
	started  bool  // the running transaction has made a statement; kept only for lazy connections
	selected uint8 // the pool of dynamic-datasource that the code has named, as an index in walker.selections
	lent     uint8 // one more than the slot of the connection that a Borrow is taking
}

// maxPools is how many pools are told apart.
const maxPools = 8

// loan is what a thread has of one pool.
type loan struct {
	held      uint8
	open      bool // a transaction is running, on the last of them
	suspended bool // by the thread's suspender
}

func (t thread) holds() bool {
	return slices.ContainsFunc(t.loans[:], func(l loan) bool { return l.held > 0 })
}

func (t thread) inTransaction() bool {
	return slices.ContainsFunc(t.loans[:], func(l loan) bool { return l.open })
}

// capList is the caps that a thread is inside. Equal lists are one pointer.
type capList struct {
	limiter *flow.Cap
	outer   *capList
}

func (l *capList) all() []*flow.Cap {
	var caps []*flow.Cap
	for ; l != nil; l = l.outer {
		caps = append(caps, l.limiter)
	}
	return caps
}

// trail is the way that the walk has come, last step first.
type trail struct {
	op    *flow.Op
	note  string
	outer *trail
	depth int
}

func (t *trail) to(o *flow.Op, note string) *trail {
	next := &trail{op: o, note: note, outer: t, depth: 1}
	if t != nil {
		next.depth += t.depth
	}
	return next
}

// chain spells the trail out, from the op start if it is not nil.
func (t *trail) chain(start *flow.Op) model.Chain {
	var chain model.Chain
	for ; t != nil; t = t.outer {
		step := model.Step{At: t.op.At.Pos(), Label: t.op.Unit.Label(), Note: t.note}
		switch last := len(chain) - 1; {
		case last < 0 || t.op == start || step.Label != chain[last].Label || step.Note != "" && chain[last].Note != "":
			chain = append(chain, step)
		case step.Note != "": // one step for each method, at the call that leads on
			chain[last].Note = step.Note
		}
		if t.op == start {
			break
		}
	}
	slices.Reverse(chain)
	return chain
}
