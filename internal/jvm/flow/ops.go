// Package flow is the small language that methods are lowered to: the ops that touch threads or connections,
// and the threads, caps, clients and retries that they use.
package flow

import (
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// Op is one thing that a unit does to threads or connections. All else is left out of it.
type Op struct {
	At      model.Text
	Unit    *Unit
	Action  Action
	Body    []*Op // of the actions that wrap code
	Awaited bool  // the code waits for the future that it returns
}

// Action is one of the types below.
type Action interface{ isAction() }

type (
	// Call enters one of its targets.
	Call struct {
		Targets []*Unit
		Proxied bool
		Unsure  bool
		Passes  []Passed
		Site    *jvmsource.Node // nil where a library makes the call
	}
	// Invoke runs the lambda that was passed for a parameter, or else the op's body.
	Invoke struct{ Parameter *jvmsource.Variable }
	// Branch runs one of its ways.
	Branch struct{ Ways []Way }
	// Guarded is code that an argument can rule out. Guard is an index in its unit's Guards.
	Guarded struct{ Guard int }
	// Statement uses a connection for a moment.
	Statement struct {
		Pool    string
		JPA     bool
		Bare    bool       // it is plain JDBC, which begins no transaction of its own
		Raw     bool       // it asks the DataSource, past any transaction
		TableID model.Text // the id that it may have to refill
	}
	// Select names the pool of dynamic-datasource for its body, or with Lasts for all that follows.
	Select struct {
		Pool  string // "" for the primary one
		Lasts bool
	}
	// Borrow holds a connection for its body, if Takes asks a DataSource for one.
	Borrow struct{ Takes []*Op }
	// Remote waits for another system.
	Remote struct{ Client *Client }
	// Transaction wraps a body.
	Transaction struct {
		Propagation string
		Pool        string
		Timeout     model.Text
		Unsure      bool // it may go to another pool
	}
	// AfterCommit runs a body when the transaction has ended but still has its connection.
	AfterCommit struct {
		Always bool // also with no transaction
		Before bool // it runs just before the commit instead
	}
	// Intercept wraps a method in the advice of an aspect.
	Intercept struct{ Advice *Unit }
	// Spawn runs a body on other threads.
	Spawn struct{ Workers *Workers }
	// Limit runs a body inside a cap.
	Limit struct{ Limiter *Cap }
	// Acquire enters a cap.
	Acquire struct{ Limiter *Cap }
	// Release leaves a cap.
	Release struct{ Limiter *Cap }
	// Repeat runs a body again when it fails.
	Repeat struct{ Retry *Retry }
	// Exclusive is code that a lock keeps other threads out of.
	Exclusive struct{ Monitor bool }
	// Latent is code that the settings switch off, unless the environment says otherwise.
	Latent struct{}
	// Doubtful is code behind a test that may never let this thread through.
	Doubtful struct{}
	// Untransacted is code that runs only while no transaction does.
	Untransacted struct{}
	// Cached wraps code that seldom runs, since a cache or an earlier run answers for it.
	Cached struct{}
)

func (Call) isAction()         {}
func (Invoke) isAction()       {}
func (Branch) isAction()       {}
func (Statement) isAction()    {}
func (Remote) isAction()       {}
func (Transaction) isAction()  {}
func (AfterCommit) isAction()  {}
func (Spawn) isAction()        {}
func (Limit) isAction()        {}
func (Acquire) isAction()      {}
func (Release) isAction()      {}
func (Repeat) isAction()       {}
func (Exclusive) isAction()    {}
func (Intercept) isAction()    {}
func (Untransacted) isAction() {}
func (Doubtful) isAction()     {}
func (Guarded) isAction()      {}
func (Select) isAction()       {}
func (Borrow) isAction()       {}
func (Latent) isAction()       {}
func (Cached) isAction()       {}

// Passed is code that a call hands to its target as the argument at an index.
type Passed struct {
	Call  *jvmsource.Node
	Index int
	Ops   []*Op
}

// Way is one way of a Branch.
type Way struct {
	Ops    []*Op
	Leaves bool // it throws, or is a catch
}

// The propagations that matter, as Spring and Jakarta both name them.
const (
	Required     = "REQUIRED"
	Nested       = "NESTED"
	RequiresNew  = "REQUIRES_NEW"
	NotSupported = "NOT_SUPPORTED"
)

// Suspends reports whether a running transaction is put aside, with its connection.
func (t Transaction) Suspends() bool {
	return t.Propagation == RequiresNew || t.Propagation == NotSupported
}

// IsJoinPoint tells the parameter by which advice runs the method that it wraps.
func IsJoinPoint(v *jvmsource.Variable) bool { return v.Type.Simple() == "ProceedingJoinPoint" }
