package walk

import (
	"slices"

	"poolcheck/internal/jvm/catalog"
	"poolcheck/internal/jvm/ir"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// path is one way through a unit. Paths are kept apart only where their threads differ.
type path struct {
	thread Thread
	slots  []*value // copied before it is changed
	owners *Owners
	doubt  model.Doubt
	result *value
	left   *ir.Op // the return, the throw or the failing op by which it has left the normal way
}

// Owners says, by their IDs, which op of a unit has taken each thing that a thread holds, itself or through a call.
// It is nil for those that the thread held when it entered the unit.
type Owners [maxHeld + 1]*ir.Op

// set puts a value into a slot of a path.
func (w *walker) set(p *path, slot ir.Slot, v *value) {
	if slot != ir.NoSlot && p.slots[slot] != v {
		changed := w.slotArena.Slice(len(p.slots))
		copy(changed, p.slots)
		changed[slot] = v
		p.slots = changed
	}
}

// only returns a list of one path.
func (w *walker) only(p path) []path {
	paths := w.pathArena.Slice(1)
	paths[0] = p
	return paths
}

func (w *walker) concat(paths, others []path) []path {
	if len(paths) == 0 {
		return others
	}
	for _, p := range others {
		paths = w.pathArena.Append(paths, p)
	}
	return paths
}

func (p *path) own(id ID, op *ir.Op) {
	owners := *p.owners
	owners[id] = op
	p.owners = &owners
}

// frame is one visit of a unit while it is being walked.
type frame struct {
	*walker
	visit *Visit
	scope *scope
	exits
	returnCount int             // of the returns met so far, whose paths may have been joined
	givenBack   map[giving]bool // what some path has released
}

// exits are the paths that have left the normal way, by how.
type exits struct{ returned, thrown, broken, continued []path }

// maxPaths is how many states of a thread are kept apart at one point of a method.
const maxPaths = 12

// join adds a path to others. It becomes one with a path whose thread is in the same state.
func (w *walker) join(paths []path, p path) []path {
	i := slices.IndexFunc(paths, func(other path) bool { return other.thread == p.thread })
	if i < 0 {
		if len(paths) == maxPaths {
			return paths
		}
		return w.pathArena.Append(paths, p)
	}
	kept := &paths[i]
	if len(p.slots) > 0 && &p.slots[0] != &kept.slots[0] {
		joined := w.slotArena.Slice(len(p.slots))
		for slot, v := range p.slots {
			joined[slot] = w.either(kept.slots[slot], v)
		}
		kept.slots = joined
	}
	kept.result = w.either(kept.result, p.result)
	if p.doubt < kept.doubt {
		kept.doubt, kept.left = p.doubt, p.left
	}
	return paths
}

func (w *walker) joinAll(paths, others []path) []path {
	for _, p := range others {
		paths = w.join(paths, p)
	}
	return paths
}

// run walks ops and returns the paths that reach their end. It may change the list that it is given.
func (f *frame) run(ops []*ir.Op, paths []path) []path {
	for _, op := range ops {
		f.steps++
		switch {
		case len(paths) == 0 || f.steps > MaxSteps:
			return paths
		case len(paths) == 1:
			paths = f.step(op, paths[0], paths[:0])
		default:
			var next []path
			for _, p := range paths {
				next = f.step(op, p, next)
			}
			paths = next
		}
	}
	return paths
}

// step walks one op, and adds the paths that go on from it to next.
func (f *frame) step(op *ir.Op, p path, next []path) []path {
	switch action := op.Action.(type) {
	case ir.Branch:
		return f.joinAll(next, f.branch(action, p))
	case ir.Switch:
		return f.joinAll(next, f.choose(action, p))
	case ir.Loop:
		return f.joinAll(next, f.loop(op, action, p))
	case ir.Try:
		return f.joinAll(next, f.try(action, p))
	case ir.Exit:
		f.exit(op, action, p)
		return next
	case ir.Call:
		return f.call(op, action, p, next)
	case ir.Intercept:
		return f.intercept(op, action, p, next)
	case ir.Publish:
		return f.joinAll(next, f.publish(op, action, p))
	case ir.Retry:
		return f.joinAll(next, f.retry(op, action, p))
	case ir.Select:
		return f.joinAll(next, f.selectPool(op, action, p))
	case ir.Acquire:
		action.Resource = f.opened(action)
		if action.Resource == catalog.NoResource {
			break
		}
		if action.Attempt {
			refused := p
			f.set(&refused, op.Result, f.constant("false"))
			next = f.join(next, refused)
		}
		f.acquire(op, action, &p)
	default:
		f.act(op, &p)
	}
	return f.join(next, p)
}

// act walks an op after which the path always goes on.
func (f *frame) act(op *ir.Op, p *path) {
	switch action := op.Action.(type) {
	case ir.Set:
		f.set(p, op.Result, f.eval(action.Value, p))
	case ir.Query:
		f.query(op, action, p)
	case ir.Touch:
		f.touch(op, action, p)
	case ir.Remote:
		f.remote(op, action, p)
	case ir.Wait:
		f.note(Event{Kind: Waited, Op: op, Limit: action.Limit}, p)
	case ir.Release:
		released := f.eval(action.Value, p)
		f.end(released, p)
		f.release(op, released, p)
	case ir.SessionStep:
		f.sessionStep(op, action, p)
	case ir.Escape:
		f.escape(op, f.eval(action.Value, p), action.Into, p)
	case ir.Spawn:
		f.spawn(op, action, p)
	case ir.Pending:
		f.set(p, op.Result, f.one(atom{kind: futureValue, op: op, task: f.eval(action.Task, p)}))
	case ir.Await:
		f.await(op, action, p)
	case ir.Defer:
		f.deferred(action, p)
	case ir.Route:
		f.route(f.eval(action.Handler, p))
	case ir.Unknown:
		f.unknown(op, action, p)
	}
}

// way walks ops that a path takes with a doubt.
func (f *frame) way(ops []*ir.Op, p path, doubt model.Doubt) []path {
	if doubt == model.Impossible {
		return nil
	}
	p.doubt = max(p.doubt, doubt)
	return f.run(ops, f.only(p))
}

func restore(paths []path, doubt model.Doubt) []path {
	for i := range paths {
		paths[i].doubt = doubt
	}
	return paths
}

func (f *frame) branch(b ir.Branch, p path) []path {
	yes, no := f.test(b.Test, &p)
	returnsBefore := f.returnCount
	then, otherwise := f.way(b.Then, p, yes), f.way(b.Else, p, no)
	// A flag's doubt ends where its ways meet again. So does any other where the usual way has thrown: that is a guard.
	met := len(then) > 0 && len(otherwise) > 0 && yes == no && yes != model.Sure
	guarded := f.returnCount == returnsBefore && (yes == model.Sure && len(then) == 0 ||
		no == model.Sure && len(otherwise) == 0) &&
		max(yes, no) == model.WhenMissing
	paths := f.joinAll(then, otherwise)
	if met || guarded {
		return restore(paths, p.doubt)
	}
	return paths
}

func (f *frame) choose(s ir.Switch, p path) []path {
	outer := f.broken
	f.broken = nil
	doubts := f.armDoubts(s, &p)
	var after, falling []path
	for i, arm := range s.Arms {
		if doubts[i] != model.Impossible {
			entering := p
			entering.doubt = max(p.doubt, doubts[i])
			falling = f.join(falling, entering)
		}
		falling = f.run(arm.Body, falling)
		if !arm.Falls {
			after, falling = f.joinAll(after, falling), nil
		}
	}
	after = f.joinAll(f.joinAll(after, falling), f.broken)
	f.broken = outer
	if doubts[len(s.Arms)] != model.Impossible {
		after = f.join(after, p)
	}
	for i := range after {
		if after[i].doubt == model.InArm {
			after[i].doubt = p.doubt
		}
	}
	return after
}

func (f *frame) loop(op *ir.Op, l ir.Loop, p path) []path {
	broken, continued := f.broken, f.continued
	f.broken, f.continued = nil, nil
	after := f.only(p)
	element := f.elementOf(f.eval(l.Over, &p), op)
	f.set(&p, op.Result, element)
	round := f.run(l.Body, f.only(p))
	round, f.continued = f.joinAll(round, f.continued), nil
	callsEach := element.first(eachBeanValue) != nil
	if callsEach {
		doubtKeptJDBC(round)
	}
	after = f.joinAll(after, round)
	changes := slices.ContainsFunc(round, func(next path) bool { return next.thread != p.thread })
	if (changes || l.Assigns) && !l.Once {
		if callsEach { // What one bean leaves matters to another only in some orders.
			for i := range round {
				round[i].doubt = max(round[i].doubt, model.OneOfSeveral)
			}
		}
		after = f.joinAll(after, f.run(l.Body, round))
	}
	after = f.joinAll(after, f.continued)
	switch { // The first path is the thread as it came.
	case !changes:
	case callsEach: // The bean that changes it always runs.
		after[0].doubt = max(after[0].doubt, model.OneOfSeveral)
	case p.scopeKeepsJDBC() && !slices.ContainsFunc(round, path.scopeKeepsJDBC):
		after[0].doubt = max(after[0].doubt, model.OnCondition) // Only a loop over nothing keeps the connection.
	}
	after = f.joinAll(after, f.broken)
	f.broken, f.continued = broken, continued
	return after
}

// doubtKeptJDBC is for the ways through the beans of a list. Where only some leave a scope with a JDBC connection, the
// transaction of a later bean may give that back.
func doubtKeptJDBC(round []path) {
	if !slices.ContainsFunc(round, func(p path) bool { return !p.scopeKeepsJDBC() }) {
		return
	}
	for i := range round {
		if round[i].scopeKeepsJDBC() {
			round[i].doubt = max(round[i].doubt, model.OneOfSeveral)
		}
	}
}

func (f *frame) exit(op *ir.Op, e ir.Exit, p path) {
	p.left = op
	switch e.Kind {
	case jvmsource.Return:
		p.result = f.eval(e.Value, &p)
		f.returned = f.join(f.returned, p)
		f.returnCount++
	case jvmsource.Throw:
		f.thrown = f.join(f.thrown, p)
	case jvmsource.Break:
		f.broken = f.join(f.broken, p)
	default:
		f.continued = f.join(f.continued, p)
	}
}

// mayFail adds the path on which an op throws. That matters only to a thread that has something to give back by hand.
func (f *frame) mayFail(op *ir.Op, p path) {
	if p.thread.holdsByHand() {
		p.left, p.doubt = op, max(p.doubt, model.AfterFailure)
		f.thrown = f.join(f.thrown, p)
	}
}

func (f *frame) try(t ir.Try, p path) []path {
	outer := f.exits
	f.exits = exits{}
	after := f.run(t.Body, f.only(p))
	if len(t.Catches) > 0 {
		failed := f.thrown
		f.thrown = nil
		if !p.thread.holdsByHand() {
			failed = f.join(failed, p)
		}
		for _, catch := range t.Catches {
			for _, failure := range failed {
				after = f.joinAll(after, f.way(catch, failure, model.AfterFailure))
			}
		}
	}
	inner := f.exits
	f.exits = outer
	after = f.run(t.Finally, after)
	returned, thrown := f.run(t.Finally, inner.returned), f.run(t.Finally, inner.thrown)
	broken, continued := f.run(t.Finally, inner.broken), f.run(t.Finally, inner.continued)
	f.returned, f.thrown = f.joinAll(f.returned, returned), f.joinAll(f.thrown, thrown)
	f.broken, f.continued = f.joinAll(f.broken, broken), f.joinAll(f.continued, continued)
	return after
}

// within walks ops with a part of the thread changed, and puts that back on every path that leaves them.
func (f *frame) within(ops []*ir.Op, p path, putBack func(*Thread)) []path {
	outer := f.exits
	f.exits = exits{}
	after := f.run(ops, f.only(p))
	inner := f.exits
	for _, paths := range [][]path{after, inner.returned, inner.thrown} {
		for i := range paths {
			putBack(&paths[i].thread)
		}
	}
	f.exits = outer
	f.returned, f.thrown = f.joinAll(f.returned, inner.returned), f.joinAll(f.thrown, inner.thrown)
	return after
}
