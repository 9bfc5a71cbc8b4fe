package jvm

import (
	"slices"

	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// MaxSteps is how many calls the walk of one service follows before it gives up.
const MaxSteps = 1_000_000

// maxReentries is how often a helper that runs a lambda may be inside itself.
const maxReentries = 3

// walker follows threads through the ops and notes what they meet.
type walker struct {
	*analysis
	findings
	everything bool // no unit is skipped
	surveying  bool // no thread is known to run the code that is being walked
	steps      int
	visited    map[visit]outcome
	capLists   map[capList]*capList
	pools      []string // by their index in thread.loans
}

type visit struct {
	unit    *unit
	proxied bool
	thread  thread
}

type outcome struct {
	progress progress
	reached  []reach
}

// place is where the walk is.
type place struct {
	trail   *trail
	lambdas lambdas
}

// lambdas is the code that a method's parameters hold.
type lambdas map[*jvmsource.Variable]func(thread, *trail) progress

func (p place) to(o *op, note string) place {
	p.trail = p.trail.to(o, note)
	return p
}

// code is what an action wraps.
type code func(thread, place) progress

func newWalker(a *analysis) *walker {
	return &walker{analysis: a, findings: newFindings(), visited: map[visit]outcome{}, capLists: map[capList]*capList{}, pools: []string{""}}
}

func (w *walker) serve(handlers []*unit) {
	request := thread{requested: true}
	for _, gate := range w.gates() {
		request = w.capped(request, gate)
	}
	for _, u := range handlers {
		switch {
		case isRouter(u.method):
			w.lower(u)
			for _, route := range u.body {
				w.reached = nil
				w.step(route, request, place{})
				w.noteHandler(u)
			}
		case w.isFilter(u):
			outside := request
			outside.filtering = true
			w.enter(u, u.method.Name != "doFilterInternal", outside, place{}) // which the filter calls on itself
		default:
			w.handle(u, request)
		}
	}
}

func (w *walker) handle(u *unit, request thread) {
	w.reached = nil
	after := w.enter(u, true, request, place{})
	w.noteHandler(u)
	if after.session && returnsStream(u.method) {
		w.facts.Streams = append(w.facts.Streams, model.Chain{{At: u.method.Text.Pos(), Label: u.label(), Note: "queries, then answers with a stream"}})
	}
}

func (w *walker) work(jobs []job) {
	for _, j := range jobs {
		w.use(j.workers)
		w.enter(j.unit, true, w.capped(thread{workers: j.workers, loose: j.workers.Kind == model.Quartz}, j.limiter), place{})
	}
}

// visitAsync counts the executors of @Async methods whose callers we did not find as used, and concludes no more.
func (w *walker) visitAsync(units []*unit) {
	w.surveying = true
	for _, u := range units {
		if u.isAsync() {
			w.enter(u, true, thread{unsure: true}, place{})
		}
	}
}

// capped puts a thread inside a cap. One that it enters with a connection in hand limits nothing that matters.
func (w *walker) capped(t thread, limiter *Cap) thread {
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

func (w *walker) enter(u *unit, proxied bool, t thread, at place) progress {
	key := visit{u, proxied, t}
	if known, found := w.visited[key]; found && at.lambdas == nil {
		w.reached = append(w.reached, known.reached...)
		return known.progress
	}
	if w.steps++; w.steps > MaxSteps || u.running > 0 && at.lambdas == nil || u.running >= maxReentries {
		return t.progress
	}
	w.lower(u)
	var advice []*op
	if proxied {
		advice = u.advice
	}
	before := len(w.reached)
	u.running++
	after := w.advised(advice, u.body, t, at)
	u.running--
	w.reached = append(w.reached[:before], distinct(w.reached[before:])...)
	if at.lambdas == nil {
		w.visited[key] = outcome{after, slices.Clone(w.reached[before:])}
	}
	return after
}

func (w *walker) advised(advice, body []*op, t thread, at place) progress {
	if len(advice) == 0 {
		return w.run(body, t, at)
	}
	return w.wrap(advice[0], t, at, func(t thread, at place) progress { return w.advised(advice[1:], body, t, at) })
}

func (w *walker) run(ops []*op, t thread, at place) progress {
	for _, o := range ops {
		t.progress = w.step(o, t, at)
	}
	return t.progress
}

func (w *walker) step(o *op, t thread, at place) progress {
	switch action := o.action.(type) {
	case call:
		return w.call(o, action, t, at)
	case invoke:
		if w.steps++; w.steps > MaxSteps {
			return t.progress
		}
		if lambda, found := at.lambdas[action.parameter]; found {
			return lambda(t, at.trail.to(o, ""))
		}
		return w.run(o.body, t, at)
	case branch:
		after := t.progress
		for _, way := range action.ways {
			if taken := w.run(way.ops, t, at); !way.leaves {
				after = merge(t.progress, after, taken)
			}
		}
		return after
	case statement:
		return w.statement(o, action, t, at)
	case remote:
		w.remote(o, action.client, t, at)
	case acquire:
		return w.capped(t, action.limiter).progress
	case release:
		if t.caps != nil && t.caps.limiter == action.limiter {
			t.caps = t.caps.outer
		}
	default:
		return w.wrap(o, t, at, func(t thread, at place) progress { return w.run(o.body, t, at) })
	}
	return t.progress
}

// merge adds what one of several ways has changed.
func merge(before, others, taken progress) progress {
	if taken.caps != before.caps {
		others.caps = taken.caps
	}
	others.session, others.started = others.session || taken.session, others.started || taken.started
	return others
}

func (w *walker) call(o *op, c call, t thread, at place) progress {
	after := t.progress
	t.unsure = t.unsure || c.unsure
	for _, target := range c.targets {
		if len(c.passes) == 0 && !target.relevant && !w.curious(t) {
			continue
		}
		inside := place{trail: at.trail.to(o, "")}
		for _, p := range c.passes {
			if parameter := parameterFor(target.method, p.call, p.index); parameter != nil {
				if inside.lambdas == nil {
					inside.lambdas = lambdas{}
				}
				inside.lambdas[parameter] = func(t thread, way *trail) progress { return w.run(p.ops, t, place{way, at.lambdas}) }
			}
		}
		after = merge(t.progress, after, w.enter(target, c.proxied, t, inside))
		if o.awaited && c.proxied && target.isAsync() && target.running == 0 {
			target.running++
			w.await(o, t, inside, func(t thread, at place) progress { return w.advised(target.advice[1:], target.body, t, at) })
			target.running--
		}
	}
	return after
}

// curious reports whether plain database work matters to a thread, so that it must enter every call.
func (w *walker) curious(t thread) bool {
	primary := t.loans[0]
	return w.everything || w.mayOpenSession(t) && !t.session || primary.held > 0 && !primary.open ||
		w.setup.LazyConnections && primary.open && !t.started ||
		t.workers != nil && len(t.workers.Pools) == 0 || t.retry != nil && !t.retry.Database && !primary.open
}

func (w *walker) mayOpenSession(t thread) bool {
	return w.setup.OpenInView && t.workers == nil && !t.filtering
}

// wrap runs code inside one of the actions that have a body.
func (w *walker) wrap(o *op, t thread, at place, inner code) progress {
	before := t.progress
	switch action := o.action.(type) {
	case transaction:
		return w.transaction(o, action, t, at, inner)
	case spawn:
		w.use(action.workers)
		inner(thread{workers: action.workers, requested: t.requested, unsure: t.unsure, loose: !t.requested}, at.to(o, "continues on "+action.workers.Name))
		if o.awaited {
			w.await(o, t, at, inner)
		}
		return before
	case afterCommit:
		switch open := slices.ContainsFunc(t.loans[:], func(l loan) bool { return l.open }); {
		case !open && !action.always:
			return before
		case open && !action.before:
			t.committed, t.started, at = true, true, at.to(o, "after the commit, with the connection still held")
		}
	case limit:
		after := inner(w.capped(t, action.limiter), at)
		after.caps = before.caps
		return after
	case repeat:
		w.noteRetry(action.retry, t)
		t.retry = action.retry
	case intercept:
		return w.intercept(o, action.advice, t, at, inner)
	case exclusive:
		t.loose = t.loose || !t.holds()
		if action.monitor && w.setup.VirtualThreads && t.monitor == nil {
			t.monitor, at = o, at.to(o, "enters synchronized")
		}
	}
	return inner(t, at)
}
