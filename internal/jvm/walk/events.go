package walk

import (
	"poolcheck/internal/jvm/beans"
	"poolcheck/internal/jvm/ir"
	"poolcheck/internal/jvm/types"
	"poolcheck/internal/model"
)

// EventKinds is a set of the kinds of event.
type EventKinds uint32

// The kinds of event, with the fields that they use.
const (
	Borrowed  EventKinds = 1 << iota // the thread takes a connection of Pool, for Taken
	Nested                           // that is its Count-th, beside that of Holder, for a Cause. Taken is what gets it
	Began                            // a transaction on Pool, with a timeout in Limit
	CalledOut                        // it waits for another system through Objects
	Waited                           // for Taken, a latch or a subprocess, at most for Limit. A permit has a Cap
	Blocked                          // it waits for I/O inside Taken, a lock or a monitor
	Leaked                           // Taken is out of reach after Left. Always: no path gives it back
	Kept                             // Taken is stored in Store
	Connected                        // it opens a connection with no pool, to the URL in Limit
	Spawned                          // it hands a task to Workers
	// it waits for a task of Workers, which Left has spawned. Always: with no deadline
	Awaited
	QueriedRow // it queries for each of the Rows of a loop
	Locked     // it takes a lock of the database that no connection of its own keeps
	Unlocked   // it frees Taken, a lock of the database, on the connection that has it
	Retried    // it enters Retry
	Selected   // it names Pool
	Unfollowed // code that we cannot follow, for a Reason, may hide an effect
	Answered   // a handler returns while open-in-view has a connection

	allEvents = ^EventKinds(0)
)

// Event is one thing that happens to a thread. Thread is its state just before.
type Event struct {
	Kind   EventKinds
	Op     *ir.Op
	Visit  *Visit
	Thread Thread
	Owners *Owners
	Doubt  model.Doubt // of the way from the start of the Visit

	Pool    beans.Pool
	Count   int
	Cause   model.Cause
	Holder  ID
	Taken   Held
	Left    *ir.Op
	Always  bool
	Store   ir.Store
	Limit   model.Text
	Reason  string
	Objects []*beans.Object
	Cap     *Cap
	Workers *Workers
	Retry   *Retry
	Rows    *Rows
}

// Rows is a list that a query has given and a loop goes through.
type Rows struct {
	Query       *ir.Op
	Loop        *ir.Op // nil where the query itself runs another for each row
	Whole       bool
	Association types.Field // the lazy one that is used, if that is the query for each row
}

func (f *frame) note(e Event, p *path) {
	e.Visit, e.Thread, e.Owners, e.Doubt = f.visit, p.thread, p.owners, max(e.Doubt, p.doubt)
	if (e.Kind == Nested || e.Kind == Spawned && e.Workers.PerCall) && p.thread.isBehindLock() {
		e.Doubt = max(e.Doubt, model.OneAtATime)
	}
	if e.Doubt == model.Sure {
		f.visit.events |= e.Kind
	}
	f.Events = append(f.Events, new(e))
}
