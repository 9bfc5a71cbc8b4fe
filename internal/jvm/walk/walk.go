package walk

import (
	"slices"

	"poolcheck/internal/jvm/flow"
)

// MaxSteps is how many calls the walk of one service follows before it gives up.
const MaxSteps = 1_000_000

// maxReentries is how often a helper that runs a lambda may be inside itself.
const maxReentries = 3

// walker follows threads through the ops and notes what they meet.
type walker struct {
	*analysis
	notes
	everything bool // no unit is skipped
	surveying  bool // no thread is known to run the code that is being walked
	steps      int
	visited    map[visit]outcome
	capLists   map[capList]*capList
	pools      []string // by their index in thread.loans
	selections []string
}

type visit struct {
	unit    *flow.Unit
	closed  flow.Closed
	thread  thread
	proxied bool
	awaited bool
}

type outcome struct {
	progress progress
	reached  []reach
}

// place is where the walk is.
type place struct {
	trail *trail
	frame
}

// frame is what a call tells the method that the walk is in.
type frame struct {
	lambdas lambdas
	closed  flow.Closed
	awaited bool // it waits for the method's future
}

func (p place) to(o *flow.Op, note string) place {
	p.trail = p.trail.to(o, note)
	return p
}

// code is what an action wraps.
type code func(thread, place) progress

func newWalker(a *analysis) *walker {
	return &walker{analysis: a, notes: newNotes(), visited: map[visit]outcome{}, capLists: map[capList]*capList{}, pools: []string{""}, selections: []string{""}}
}

// capped puts a thread inside a cap. One that it enters with a connection in hand limits nothing that matters.
func (w *walker) capped(t thread, limiter *flow.Cap) thread {
	if limiter == nil || t.holds() || slices.Contains(t.caps.all(), limiter) {
		return t
	}
	list := capList{limiter, t.caps}
	if w.capLists[list] == nil {
		w.capLists[list] = &list
	}
	t.caps = w.capLists[list]
	return t
}

func (w *walker) enter(u *flow.Unit, proxied bool, t thread, at place) progress {
	key := visit{u, at.closed, t, proxied, at.awaited}
	if known, found := w.visited[key]; found && at.lambdas == nil {
		w.reached = append(w.reached, known.reached...)
		return known.progress
	}
	if w.steps++; w.steps > MaxSteps || u.Running > 0 && at.lambdas == nil || u.Running >= maxReentries {
		return t.progress
	}
	w.Lower(u)
	var advice []*flow.Op
	if proxied {
		advice = u.Advice
	}
	before := len(w.reached)
	u.Running++
	after := w.advised(advice, u.Body, t, at)
	u.Running--
	w.reached = append(w.reached[:before], distinct(w.reached[before:])...)
	if at.lambdas == nil {
		w.visited[key] = outcome{after, slices.Clone(w.reached[before:])}
	}
	return after
}

func (w *walker) advised(advice, body []*flow.Op, t thread, at place) progress {
	if len(advice) == 0 {
		return w.run(body, t, at)
	}
	return w.wrap(advice[0], t, at, func(t thread, at place) progress { return w.advised(advice[1:], body, t, at) })
}

func (w *walker) run(ops []*flow.Op, t thread, at place) progress {
	for _, o := range ops {
		t.progress = w.step(o, t, at)
	}
	return t.progress
}

func (w *walker) step(o *flow.Op, t thread, at place) progress {
	switch action := o.Action.(type) {
	case flow.Call:
		return w.call(o, action, t, at)
	case flow.Invoke:
		if w.steps++; w.steps > MaxSteps {
			return t.progress
		}
		if held, found := at.lambdas[action.Parameter]; found {
			return held(t, at.trail.to(o, ""))
		}
		return w.run(o.Body, t, at)
	case flow.Branch:
		after := t.progress
		for _, way := range action.Ways {
			there := t
			there.seldom = t.seldom || way.Leaves
			if taken := w.run(way.Ops, there, at); !way.Leaves {
				after = merge(t.progress, after, taken)
			}
		}
		return after
	case flow.Statement:
		return w.statement(o, action, t, at)
	case flow.Remote:
		w.remote(o, action.Client, t, at)
	case flow.Borrow:
		return w.borrow(o, action, t, at)
	case flow.Acquire:
		return w.capped(t, w.Cap(action.Limiter)).progress
	case flow.Release:
		if t.caps != nil && t.caps.limiter == w.Cap(action.Limiter) {
			t.caps = t.caps.outer
		}
	default:
		return w.wrap(o, t, at, func(t thread, at place) progress { return w.run(o.Body, t, at) })
	}
	return t.progress
}

// merge adds what one of several ways has changed.
func merge(before, others, taken progress) progress {
	if taken.caps != before.caps {
		others.caps = taken.caps
	}
	if taken.selected != before.selected {
		others.selected = taken.selected
	}
	others.lent = max(others.lent, taken.lent)
	others.session, others.started = others.session || taken.session, others.started || taken.started
	return others
}

func (w *walker) call(o *flow.Op, c flow.Call, t thread, at place) progress {
	after := t.progress
	t.unsure = t.unsure || c.Unsure
	var passed []lambda
	for _, p := range c.Passes {
		passed = append(passed, w.closure(p.Ops, at.frame))
	}
	for _, target := range c.Targets {
		if passed == nil && !target.Relevant && !w.curious(t) {
			continue
		}
		if w.Lower(target); len(target.Advice)+len(target.Body) == 0 { // as most getters are
			continue
		}
		note := ""
		if target.IsAsync() && !c.Proxied {
			note = "skips the @Async of " + target.Method.Name + " by calling it directly"
		}
		inside := place{at.trail.to(o, note), frame{received(target, c.Passes, passed), target.ClosedBy(c.Site), o.Awaited}}
		after = merge(t.progress, after, w.enter(target, c.Proxied, t, inside))
		if o.Awaited && c.Proxied && target.IsAsync() && target.Running == 0 {
			target.Running++
			w.await(o, t, inside, func(t thread, at place) progress { return w.advised(target.Advice[1:], target.Body, t, at) })
			target.Running--
		}
	}
	return after
}

// curious reports whether plain database work matters to a thread, so that it must enter every call.
func (w *walker) curious(t thread) bool {
	primary := t.loans[0]
	return w.everything || w.mayOpenSession(t) && !t.session || primary.held > 0 && !primary.open ||
		w.launch.LazyConnections && primary.open && !t.started ||
		t.workers != nil && len(t.workers.Pools) == 0 || t.retry != nil && !t.retry.Database && !primary.open
}

func (w *walker) mayOpenSession(t thread) bool {
	return w.launch.OpenInView && t.workers == nil && !t.filtering
}

// wrap runs code inside one of the actions that have a body.
func (w *walker) wrap(o *flow.Op, t thread, at place, inner code) progress {
	before := t.progress
	switch action := o.Action.(type) {
	case flow.Transaction:
		return w.transaction(o, action, t, at, inner)
	case flow.Spawn:
		w.spawn(o, w.Workers(action.Workers), t, at, inner)
		return before
	case flow.AfterCommit:
		t.retry = nil // it runs at the commit, when a retry inside the transaction has returned
		switch open := t.inTransaction(); {
		case !open && !action.Always:
			return before
		case open && !action.Before:
			t.committed, t.started, at = true, true, at.to(o, "after the commit, with the connection still held")
		}
	case flow.Select:
		return w.selecting(action, t, at, inner)
	case flow.Latent:
		t.unsure, t.latent = true, true
	case flow.Doubtful:
		t.unsure = true
	case flow.Guarded:
		if at.closed.Has(action.Guard) {
			return before
		}
	case flow.Untransacted:
		if t.inTransaction() {
			return before
		}
	case flow.Cached:
		t.seldom = true
		inner(t, at)
		return before
	case flow.Limit:
		after := inner(w.capped(t, w.Cap(action.Limiter)), at)
		after.caps = before.caps
		return after
	case flow.Repeat:
		retry := w.Retry(action.Retry)
		w.noteRetry(retry, t)
		t.retry = retry
	case flow.Intercept:
		return w.intercept(o, action.Advice, t, at, inner)
	case flow.Exclusive:
		t.loose = t.loose || !t.holds()
		if action.Monitor && w.launch.VirtualThreads && t.monitor == nil {
			t.monitor, at = o, at.to(o, "enters synchronized")
		}
	}
	return inner(t, at)
}

func (w *walker) spawn(o *flow.Op, workers *flow.Workers, t thread, at place, work code) {
	w.use(workers)
	feeds := t.driven && !t.seldom && !o.Awaited && !at.awaited
	workers.Fed = workers.Fed || feeds
	work(thread{workers: workers, requested: t.requested, driven: feeds, unsure: t.unsure, latent: t.latent, loose: !t.requested}, at.to(o, "continues on "+workers.Name))
	if o.Awaited {
		w.await(o, t, at, work)
	}
}
