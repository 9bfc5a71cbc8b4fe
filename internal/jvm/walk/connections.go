package walk

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/jvm/wiring"
	"poolcheck/internal/model"
)

// slot returns the index of a pool in thread.loans. The pools beyond the limit share the last.
func (w *walker) slot(pool string) int {
	if i := slices.Index(w.pools, pool); i >= 0 {
		return i
	}
	if len(w.pools) < maxPools-1 {
		w.pools = append(w.pools, pool)
		return len(w.pools) - 1
	}
	return maxPools - 1
}

// maxHeld is the most connections that one thread is taken to hold.
const maxHeld = 16

func taking(connection uint8, how string) string {
	return fmt.Sprintf("takes connection %d (%s)", connection, how)
}

func (w *walker) transaction(o *flow.Op, tx flow.Transaction, t thread, at place, inner code) progress {
	slot := w.slot(tx.Pool)
	l, outer := &t.loans[slot], t.progress
	if w.launch.LazyConnections && l.open && !t.started && tx.Suspends() {
		l.held-- // the suspended transaction has taken none yet
	}
	switch begins := tx.Propagation == flow.Required || tx.Propagation == flow.Nested; {
	case tx.Propagation == flow.NotSupported && l.open:
		l.open, l.suspended, t.suspender, at = false, true, o, at.to(o, "suspends the transaction, which keeps its connection")
		return inner(t, at)
	case l.held >= maxHeld || tx.Propagation != flow.RequiresNew && (!begins || l.open):
		return inner(t, at)
	}
	cause, how, where := flow.RequiresNew, flow.RequiresNew, o.At
	switch {
	case l.suspended:
		cause, how, where = causeOf(t.suspender), "a new transaction", t.suspender.At
	case t.committed:
		cause, how = model.AfterCommit, model.AfterCommit
	}
	if l.held++; l.held == 1 {
		at = at.to(o, taking(1, "transaction"))
	} else {
		at = at.to(o, taking(l.held, how))
		w.noteNesting(Nesting{Cause: cause, Pool: tx.Pool, Connections: int(l.held), Unsure: tx.Unsure || t.selected != t.begunOn}, where, t, at.trail)
	}
	l.open, l.suspended, t.committed, t.started, t.begunOn = true, false, false, false, t.selected
	t.session = t.session || slot == 0 && l.held == 1 && w.mayOpenSession(t)
	w.noteLoan(tx.Pool, t, at.trail)
	w.noteTimeout(tx, t, at.trail)
	after := inner(t, at)
	after.started = outer.started
	return after
}

// selecting runs code with the pool of dynamic-datasource that it has named.
func (w *walker) selecting(s flow.Select, t thread, at place, inner code) progress {
	if t.workers == nil && !slices.Contains(w.facts.Selected, s.Pool) {
		w.facts.Selected = append(w.facts.Selected, s.Pool)
	}
	if !slices.Contains(w.selections, s.Pool) && len(w.selections) < math.MaxUint8 {
		w.selections = append(w.selections, s.Pool)
	}
	outer := t.selected
	t.selected = uint8(max(0, slices.Index(w.selections, s.Pool)))
	after := inner(t, at)
	if !s.Lasts {
		after.selected = outer
	}
	return after
}

// await walks another thread's work as that of the thread that waits for it, whose connections it cannot use.
func (w *walker) await(o *flow.Op, t thread, at place, work code) {
	if !t.holds() {
		return
	}
	for i := range t.loans {
		if t.loans[i].open {
			t.loans[i].open, t.loans[i].suspended, t.suspender = false, true, o
		}
	}
	t.monitor, t.retry, t.committed = nil, nil, false
	work(t, at.to(o, "waits for another thread"))
}

const rawConnection = "DataSource.getConnection"

// borrow runs a body while it holds the connection that the code has asked a DataSource for.
func (w *walker) borrow(o *flow.Op, b flow.Borrow, t thread, at place) progress {
	taker := t
	taker.borrowing = true
	t.progress = w.run(b.Takes, taker, at)
	if slot := int(t.lent) - 1; slot >= 0 && t.loans[slot].held < maxHeld {
		l := &t.loans[slot]
		if l.held++; !l.open {
			l.suspended, t.suspender, t.begunOn = true, o, t.selected
		}
		at = at.to(o, taking(l.held, rawConnection))
	}
	t.lent = 0
	return w.run(o.Body, t, at)
}

// causeOf names an op that keeps a connection which other work cannot use.
func causeOf(o *flow.Op) string {
	if _, borrowed := o.Action.(flow.Borrow); borrowed {
		return rawConnection
	}
	if o.Awaited {
		return "a wait for another thread"
	}
	return flow.NotSupported
}

func (w *walker) statement(o *flow.Op, s flow.Statement, t thread, at place) progress {
	slot := w.slot(s.Pool)
	l, here := t.loans[slot], at.trail.to(o, "queries the database")
	nest := func(n Nesting, where model.Text, held uint8) {
		n.Pool, n.Connections = s.Pool, int(held)+1
		w.noteNesting(n, where, t, at.trail.to(o, taking(held+1, n.Cause)))
	}
	switch {
	case s.TableID.Present():
		nest(Nesting{Cause: "a table-backed id", TableIDs: true}, s.TableID, max(l.held, 1))
	case l.held > 0 && s.Raw && (t.started || !w.launch.LazyConnections):
		nest(Nesting{Cause: rawConnection, Unsure: t.selected != t.begunOn}, o.At, l.held)
	case l.held > 0 && l.suspended:
		_, borrowed := t.suspender.Action.(flow.Borrow) // a JDBC client may have been built on that very connection
		nest(Nesting{Cause: causeOf(t.suspender), Unsure: borrowed && !s.JPA || t.selected != t.begunOn}, t.suspender.At, l.held)
	case l.held == 0 && s.Bare && slot == 0 && t.session && !w.launch.LazyConnections:
		// Spring lends JPA's connection to JDBC only inside a transaction. The query before may have been in a branch.
		nest(Nesting{Cause: model.BesideView, Unsure: true}, o.At, 1)
	}
	if !l.open {
		w.noteLoan(s.Pool, t, here)
	}
	if s.Raw && t.borrowing {
		t.lent = uint8(slot) + 1
	}
	w.notePinning(t, here)
	t.session = t.session || s.JPA && slot == 0 && l.held == 0 && w.mayOpenSession(t)
	t.started = w.launch.LazyConnections && l.open
	return t.progress
}

func (w *walker) remote(o *flow.Op, client *flow.Client, t thread, at place) {
	here := at.trail.to(o, client.What)
	if !o.Unit.Method.Source.Present() && at.trail != nil { // an interface's method: show where it is called
		here = at.trail.outer.to(at.trail.op, client.What)
	}
	if client.What != flow.Sleep {
		w.notePinning(t, here)
		if t.retry != nil && t.retry.Client == nil {
			t.retry.Client = client
		}
	}
	open := false
	for i, pool := range w.pools {
		open = open || t.loans[i].open && !strings.HasPrefix(pool, wiring.UnknownPool)
	}
	if t.workers != nil && !t.holds() && !t.seldom {
		t.workers.CallsOut = true
	}
	switch {
	case t.unsure:
	case open && !t.committed && (t.started || !w.launch.LazyConnections):
		w.noteRemoteCall(client, false, t, here)
	case t.session && !t.holds() && !t.seldom:
		w.noteRemoteCall(client, true, t, here)
	}
}
