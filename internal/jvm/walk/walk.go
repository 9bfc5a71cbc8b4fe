// Package walk follows threads from handlers and jobs through the ops of package ir. It keeps what each thread holds,
// and reports what happens on the way as events, which package detect turns into facts.
package walk

import (
	"slices"

	"poolcheck/internal/arena"
	"poolcheck/internal/jvm/beans"
	"poolcheck/internal/jvm/ir"
	"poolcheck/internal/jvm/types"
	"poolcheck/internal/model"
)

// MaxSteps is how many ops the walk of one service follows before it gives up.
const MaxSteps = 5_000_000

// maxReentries is how often a helper that runs a lambda may be inside itself.
const maxReentries = 4

// Launch is what the settings of a deployment change about the paths that the code takes.
type Launch struct {
	Pools             int  // JDBC pools
	EmulatedSequences bool // the database has none, so Hibernate keeps them in tables
	ForcedExecutor    bool // Boot's executor stays though the application has its own
	VirtualThreads    bool // they serve requests
	OpenInView        bool
	LazyPool          bool   // every connection is taken at its first statement
	LazyHibernate     bool   // so is that of a transaction which is neither read-only nor has an isolation level
	ReleasesAtCommit  bool   // Hibernate keeps a connection only inside a transaction
	FeignPrefix       string // of the Feign clients' settings
	NoQuartz          bool   // its auto-configuration is switched off
}

// Walk is all that threads do in one deployment.
type Walk struct {
	*beans.App
	Launch     Launch
	Roots      []*Root
	Events     []*Event
	ViewAt     model.Pos // where the code itself opens or closes open-in-view, if it does
	Gates      []*Cap    // the caps around every request
	BatchSteps []*Workers
	Serving    map[*types.Class]bool      // the classes whose code requests run
	FollowUps  map[*ir.Op][]*ir.RowSource // the queries that are given all the rows of another at once
	Exhausted  bool                       // it has reached MaxSteps
}

// Visit is one unit as it runs in one state of a thread.
type Visit struct {
	Unit    *ir.Unit
	Thread  Thread
	Callers []Edge
	Roots   []*Root // that start here

	outcomes []outcome
	events   EventKinds // those that happen in it or below it with no doubt
}

// Edge is one way into a Visit.
type Edge struct {
	From   *Visit
	Op     *ir.Op
	Owners *Owners
	Doubt  model.Doubt
	Note   string
	// Of a call with several targets: its doubt for an event that only some of them have, and the events that all have.
	Among  model.Doubt
	Shared EventKinds
}

// outcome is one way in which a visit ends.
type outcome struct {
	thread Thread
	result *value
	doubt  model.Doubt
	thrown bool
}

type visitKey struct {
	unit     *ir.Unit
	thread   *Thread // interned, which keeps the many keys small
	args     *tuple
	captures *tuple
	scope    *scope
}

// walker is the state of a Walk that is under way.
type walker struct {
	*Walk
	graph     *ir.Graph
	extent    model.Extent
	resolvers []resolver
	starts    starts
	steps     int
	routing   *Root // the RouterFunction that is being built

	visits   map[visitKey]*Visit
	depths   map[*ir.Unit]int // how often each unit that has been entered is on the stack
	threads  map[Thread]*Thread
	heard    map[*ir.Unit]bool // the listeners whose events are published, even where Spring drops them
	holdings map[holdingKey]*holding
	values   map[value]*value
	tuples   map[tuple]*tuple
	scopes   map[scope]*scope
	traces   map[*scope]*beans.Trace
	targets  map[*ir.Op][]target
	workers  map[site]*Workers
	caps     map[site]*Cap
	retries  map[site]*Retry
	clients  map[*types.Class]beans.Value

	callbacks map[callback]*callback

	// What only the frames under way need lies in arenas, which are reset before each root.
	slotArena  arena.Arena[*value]
	pathArena  arena.Arena[path]
	frameArena arena.Arena[frame]
}

// site is where a thing is built, or its name if the code does not build it.
type site struct {
	at   model.Pos
	name string
}

func newWalker(app *beans.App, graph *ir.Graph, launch Launch) *walker {
	return &walker{
		Walk: &Walk{
			App: app, Launch: launch, Serving: map[*types.Class]bool{}, FollowUps: map[*ir.Op][]*ir.RowSource{},
		},
		graph:  graph,
		visits: map[visitKey]*Visit{}, depths: map[*ir.Unit]int{}, threads: map[Thread]*Thread{},
		holdings: map[holdingKey]*holding{}, heard: map[*ir.Unit]bool{}, callbacks: map[callback]*callback{},
		values: map[value]*value{}, tuples: map[tuple]*tuple{}, scopes: map[scope]*scope{},
		traces: map[*scope]*beans.Trace{}, targets: map[*ir.Op][]target{}, workers: map[site]*Workers{},
		caps: map[site]*Cap{}, retries: map[site]*Retry{}, clients: map[*types.Class]beans.Value{},
	}
}

// target is code that a call runs.
type target struct {
	unit     *ir.Unit
	captures *tuple
	scope    *scope // of a closure
}

var noOwners = &Owners{}

// enter walks a unit unless it has been walked in this state. It returns nil where the unit calls itself.
func (w *walker) enter(to target, t Thread, args []*value) *Visit {
	u := to.unit
	params := w.slotArena.Slice(min(len(args), u.Params))
	passesCode := to.captures != nil
	for i := range params {
		if u.Uses(i) {
			params[i] = w.passable(args[i])
			passesCode = passesCode || params[i].first(closureValue) != nil
		}
	}
	if u.Traces && !u.IsLambda {
		to.scope = w.scopeFor(u, args)
	}
	key := visitKey{u, intern(w.threads, t), w.tupleOf(params), to.captures, to.scope}
	if known := w.visits[key]; known != nil {
		return known
	}
	depth := w.depths[u]
	if depth > 0 && !passesCode || depth >= maxReentries {
		return nil
	}
	slots := w.slotArena.Slice(u.Slots)
	copy(slots, params)
	for i, captures := 0, to.captures; captures != nil; i, captures = i+1, captures.tail {
		slots[u.Captures[i].To] = captures.head
	}
	visit := &Visit{Unit: u, Thread: t, outcomes: []outcome{{thread: t}}} // A call of itself changes nothing.
	w.visits[key] = visit
	if t.Requested() {
		w.Serving[u.Self] = true
	}
	w.depths[u] = depth + 1
	f := w.frameArena.New()
	f.walker, f.visit, f.scope = w, visit, to.scope
	ended := f.run(u.Body, w.only(path{thread: t, slots: slots, owners: noOwners}))
	visit.outcomes = f.finish(w.concat(ended, f.returned))
	w.depths[u] = depth
	return visit
}

func (w *walker) hasEntered(u *ir.Unit) bool {
	_, entered := w.depths[u]
	return entered
}

func (w *walker) scopeFor(u *ir.Unit, args []*value) *scope {
	objects := make([]*value, len(args))
	for i, arg := range args {
		objects[i] = w.mapAtoms(arg, func(a atom) (atom, bool) { return a, a.kind == objectValue })
	}
	return intern(w.scopes, scope{member: u.Member, args: w.tupleOf(objects)})
}

// finish turns the paths that leave a unit into its outcomes.
func (f *frame) finish(normal []path) []outcome {
	var outcomes []outcome
	least := model.Impossible
	for i, p := range f.concat(normal, f.thrown) {
		thrown := i >= len(normal)
		f.dropLeaks(&p)
		if thrown && !p.thread.holdsByHand() && !f.visit.Thread.holdsByHand() {
			continue
		}
		if !thrown {
			least = min(least, p.doubt)
		}
		known := slices.IndexFunc(outcomes, func(o outcome) bool { return o.thread == p.thread && o.thrown == thrown })
		if known < 0 {
			outcomes = append(outcomes, outcome{p.thread, p.result, p.doubt, thrown})
			continue
		}
		outcomes[known].result = f.either(outcomes[known].result, p.result)
		outcomes[known].doubt = min(outcomes[known].doubt, p.doubt)
	}
	// The likeliest way out is the routine one, unless a flag has closed the others.
	for i := range outcomes {
		if outcomes[i].doubt == least && least != model.SwitchedOff && least != model.BehindFlag {
			outcomes[i].doubt = model.Sure
		}
	}
	return outcomes
}

// link notes a way into a visit.
func (f *frame) link(to *Visit, edge Edge, p *path) {
	edge.From, edge.Owners, edge.Doubt = f.visit, p.owners, max(edge.Doubt, p.doubt)
	if last := len(to.Callers) - 1; last < 0 || to.Callers[last] != edge {
		to.Callers = append(to.Callers, edge)
	}
	if edge.Doubt == model.Sure && edge.Among == model.Sure {
		f.visit.events |= to.events
	} else if edge.Doubt == model.Sure {
		f.visit.events |= edge.Shared
	}
}

// resume adds the paths on which a caller goes on after a visit.
func (f *frame) resume(op *ir.Op, p path, visit *Visit, doubt model.Doubt, next []path) []path {
	for _, o := range visit.outcomes {
		after := p
		after.thread, after.doubt = o.thread, max(p.doubt, o.doubt)
		if o.thread != p.thread {
			after.doubt = max(after.doubt, doubt)
			f.settle(op, p.thread, &after)
		}
		if o.thrown {
			after.left = op
			f.thrown = f.join(f.thrown, after)
			continue
		}
		f.set(&after, op.Result, o.result)
		next = f.join(next, after)
	}
	return next
}

// settle makes a call the owner of what its callee has taken and kept, and notes what that has given back.
func (f *frame) settle(op *ir.Op, before Thread, after *path) {
	same := func(a, b Held) bool { return a.ID == b.ID && a.Kind == b.Kind && a.Origin == b.Origin }
	for _, h := range after.thread.Held() {
		if !same(h, before.ByID(h.ID)) {
			after.own(h.ID, op)
		}
	}
	for _, h := range before.Held() {
		if !same(h, after.thread.ByID(h.ID)) {
			f.gaveBack(h)
		}
	}
}
