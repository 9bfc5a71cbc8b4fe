package jvm

import (
	"fmt"
	"slices"
	"strings"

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

func (w *walker) transaction(o *op, tx transaction, t thread, at place, inner code) progress {
	slot := w.slot(tx.pool)
	l, outer := &t.loans[slot], t.progress
	if w.setup.LazyConnections && l.open && !t.started && tx.suspends() {
		l.held-- // the suspended transaction has taken none yet
	}
	switch begins := tx.propagation == required || tx.propagation == nestedTx; {
	case tx.propagation == notSupported && l.open:
		l.open, l.suspended, t.suspender, at = false, true, o, at.to(o, "suspends the transaction, which keeps its connection")
		return inner(t, at)
	case l.held >= maxHeld || tx.propagation != requiresNew && (!begins || l.open):
		return inner(t, at)
	}
	cause, where := requiresNew, o.at
	switch {
	case l.suspended:
		cause, where = t.suspender.cause(), t.suspender.at
	case t.committed:
		cause = model.AfterCommit
	}
	if l.held++; l.held == 1 {
		at = at.to(o, taking(1, "transaction"))
	} else {
		at = at.to(o, taking(l.held, cause))
		w.noteNesting(Nesting{Cause: cause, Pool: tx.pool, Connections: int(l.held), Unsure: tx.unsure}, where, t, at.trail)
	}
	l.open, l.suspended, t.committed, t.started = true, false, false, false
	t.session = t.session || slot == 0 && l.held == 1 && w.mayOpenSession(t)
	w.noteLoan(tx.pool, t, at.trail)
	w.noteTimeout(tx, t, at.trail)
	after := inner(t, at)
	after.started = outer.started
	return after
}

// await walks another thread's work as that of the thread that waits for it, whose connections it cannot use.
func (w *walker) await(o *op, t thread, at place, work code) {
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

// cause names an op that puts a transaction aside.
func (o *op) cause() string {
	if o.awaited {
		return "a wait for another thread"
	}
	return notSupported
}

func (w *walker) statement(o *op, s statement, t thread, at place) progress {
	slot := w.slot(s.pool)
	l, here := t.loans[slot], at.trail.to(o, "queries the database")
	nest := func(n Nesting, where model.Text, held uint8) {
		n.Pool, n.Connections = s.pool, int(held)+1
		w.noteNesting(n, where, t, at.trail.to(o, taking(held+1, n.Cause)))
	}
	switch {
	case s.tableID.Present():
		nest(Nesting{Cause: "a table-backed id", TableIDs: true}, s.tableID, max(l.held, 1))
	case l.held > 0 && s.raw && (t.started || !w.setup.LazyConnections):
		nest(Nesting{Cause: "DataSource.getConnection"}, o.at, l.held)
	case l.held > 0 && l.suspended:
		nest(Nesting{Cause: t.suspender.cause()}, t.suspender.at, l.held)
	}
	if !l.open {
		w.noteLoan(s.pool, t, here)
	}
	w.notePinning(t, here)
	t.session = t.session || s.jpa && slot == 0 && l.held == 0 && w.mayOpenSession(t)
	t.started = w.setup.LazyConnections && l.open
	return t.progress
}

func (w *walker) remote(o *op, client *Client, t thread, at place) {
	here := at.trail.to(o, client.What)
	if !o.unit.method.Source.Present() && at.trail != nil { // an interface's method: show where it is called
		here = at.trail.outer.to(at.trail.op, client.What)
	}
	if client.What != sleep {
		w.notePinning(t, here)
		if t.retry != nil && t.retry.Client == nil {
			t.retry.Client = client
		}
	}
	open := false
	for i, pool := range w.pools {
		open = open || t.loans[i].open && !strings.HasPrefix(pool, unknownPool)
	}
	switch {
	case t.unsure:
	case open && !t.committed && (t.started || !w.setup.LazyConnections):
		w.noteRemoteCall(client, false, here)
	case t.session && !t.holds():
		w.noteRemoteCall(client, true, here)
	}
}
