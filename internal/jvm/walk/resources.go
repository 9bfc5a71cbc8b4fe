package walk

import (
	"slices"

	"poolcheck/internal/jvm/beans"
	"poolcheck/internal/jvm/catalog"
	"poolcheck/internal/jvm/ir"
	"poolcheck/internal/model"
)

// indexOf returns where the thread holds the resource that an atom stands for, or -1.
func (t Thread) indexOf(a atom) int {
	if a.kind != resourceValue {
		return -1
	}
	return t.Find(func(h Held) bool { return h.ID == a.id && h.Origin == a.op })
}

func (t Thread) indexOfAny(v *value) int {
	for ; v != nil; v = v.rest {
		if i := t.indexOf(v.atom); i >= 0 {
			return i
		}
	}
	return -1
}

func (f *frame) acquire(op *ir.Op, a ir.Acquire, p *path) {
	f.set(p, op.Result, nil)
	h := Held{Origin: op, ByHand: !a.Managed, Outermost: !p.thread.HoldsConnection(), Selected: p.thread.Selected}
	switch a.Resource {
	case catalog.Transaction:
		f.begin(op, a, p)
	case catalog.Connection, catalog.Borrowed, catalog.Cursor:
		f.connect(op, a, h, p)
	case catalog.Session:
		h.Kind = Session
		if f.SeveralPools() {
			h.Pool = beans.UnknownPool
		}
		f.push(op, h, p)
	case catalog.Response:
		h.Kind, h.Pool = Response, beans.UnknownPool
		f.push(op, h, p)
	case catalog.Permit:
		h.Kind, h.Cap = Permit, f.capOf(a, f.object(a.From))
		f.note(Event{Kind: Waited, Op: op, Taken: h, Cap: h.Cap, Limit: a.Limit}, p)
		if !h.ByHand {
			h.Origin = nil
		}
		f.push(op, h, p)
	default:
		f.lock(op, a, h, p)
	}
}

// connect takes a connection that the code has in hand. Inside a transaction or a scope, Spring lends its own.
func (f *frame) connect(op *ir.Op, a ir.Acquire, h Held, p *path) {
	h.Kind, h.Reentrant = Connection, a.Reentrant
	switch {
	case a.Unpooled:
		h.Pool = beans.UnknownPool
		f.note(Event{Kind: Connected, Op: op, Limit: a.Limit}, p)
	case a.Resource == catalog.Connection && a.From != nil, f.SeveralPools() && a.From != nil:
		h.Pool = f.poolOfSource(a.From)
	}
	if a.Reentrant && p.thread.canReenter(h.Pool) {
		return
	}
	context := p.thread.context(h.Pool)
	mayShare := a.Resource != catalog.Connection && context >= 0 && p.thread.Held()[context].Kind != Waiting
	if mayShare && (!a.Reentrant || !f.ignoresTransactions(a.From)) {
		f.use(op, h.Pool, ir.ThroughJDBC, model.Sure, p)
		return
	}
	if a.Resource != catalog.Connection && a.Managed { // It is the connection of the query just before.
		h.Loans, h.Origin = ForJDBC, nil
		f.push(op, h, p)
		return
	}
	if i := f.push(op, h, p); i >= 0 && (!f.Launch.LazyPool || a.Resource != catalog.Connection) {
		f.lend(op, i, ForJDBC, p)
	}
}

// poolOfSource names the pool of a DataSource. One that may be any of several is the only pool if one of them is.
func (f *frame) poolOfSource(source ir.Value) beans.Pool {
	pool := f.PoolOf(f.object(source))
	built, is := source.(ir.Built)
	if !is {
		return pool
	}
	objects := f.built(built).Objects
	if len(objects) > 1 && !slices.ContainsFunc(objects, func(o *beans.Object) bool { return f.PoolOf(o) == pool }) {
		return beans.UnknownPool
	}
	return pool
}

// lock enters a lock or a monitor. Where it was taken matters only to a thread with a connection, or to a virtual one.
func (f *frame) lock(op *ir.Op, a ir.Acquire, h Held, p *path) {
	h.Kind = Monitor
	if a.Resource == catalog.Lock {
		h.Kind = Lock
	}
	if !h.Outermost {
		var objects []*beans.Object
		if o := f.object(a.From); o != nil {
			objects = append(objects, o)
		}
		f.note(Event{Kind: Waited, Op: op, Taken: h, Limit: a.Limit, Objects: objects}, p)
	}
	if h.Outermost && (h.Kind == Lock || !f.Launch.VirtualThreads) {
		h.Origin = nil
	}
	f.push(op, h, p)
}

// noteBlocked is for an op that waits for I/O.
func (f *frame) noteBlocked(op *ir.Op, p *path) {
	for _, h := range slices.Backward(p.thread.Held()) {
		if h.Kind == Waiting {
			return
		}
		if (h.Kind == Lock || h.Kind == Monitor) && h.Origin != nil {
			f.note(Event{Kind: Blocked, Op: op, Taken: h}, p)
		}
	}
}

func (f *frame) remote(op *ir.Op, r ir.Remote, p *path) {
	var objects []*beans.Object
	if built, is := r.Client.(ir.Built); is {
		objects = f.built(built).Objects
	}
	if r.Interface {
		if _, known := f.clients[r.Class]; !known {
			f.clients[r.Class] = f.Inject(r.Class)
		}
		objects = f.clients[r.Class].Objects
	}
	if r.Reactive && !slices.ContainsFunc(objects, isOfClient) {
		return
	}
	e := Event{Kind: CalledOut, Op: op, Objects: objects, Doubt: r.Doubt}
	if retry := f.feignRetry(r); retry != nil {
		f.note(Event{Kind: Retried, Op: op, Retry: retry}, p)
		e.Retry = retry
	}
	f.note(e, p)
	if r.What != model.Sleep {
		f.noteBlocked(op, p)
		f.mayFail(op, *p)
	}
}

func isOfClient(o *beans.Object) bool {
	return o.Find(func(part *beans.Object) bool { return part.Is(catalog.Client) }) != nil
}

// giving is what a release gives back: the thing that an op took, or a permit of a cap.
type giving struct {
	origin *ir.Op
	cap    *Cap
}

func givingOf(h Held) giving {
	if h.Kind == Permit {
		return giving{cap: h.Cap}
	}
	return giving{origin: h.Origin}
}

func (f *frame) gaveBack(h Held) {
	if h.ByHand {
		if f.givenBack == nil {
			f.givenBack = map[giving]bool{}
		}
		f.givenBack[givingOf(h)] = true
	}
}

func (f *frame) release(op *ir.Op, v *value, p *path) {
	if v == nil {
		return
	}
	for each := v; each != nil; each = each.rest {
		i := p.thread.indexOf(each.atom)
		if each.kind == objectValue {
			i = f.indexOfShared(each.object, p)
		}
		if i < 0 {
			continue
		}
		if h := p.thread.Held()[i]; h.Begun && h.Loans != 0 { // Closing a session does not end its transaction.
			continue
		}
		f.giveBack(op, i, p)
	}
}

// indexOfShared returns where the thread holds a permit or the lock of an object, or -1.
func (f *frame) indexOfShared(o *beans.Object, p *path) int {
	if !o.Is(catalog.Throttle) {
		// Any other object that is released is a lock, or the request of a response.
		return p.thread.Find(func(h Held) bool {
			return h.ByHand && (h.Kind == Lock || h.Kind == Response && !f.isLock(o))
		})
	}
	limiter := f.capOf(ir.Acquire{Class: o.Class}, o)
	limiter.Released = true
	f.gaveBack(Held{Kind: Permit, Cap: limiter, ByHand: true})
	return p.thread.Find(func(h Held) bool {
		return h.Kind == Permit && h.ByHand && (h.Cap == limiter || !limiter.Limits())
	})
}

func (f *frame) isLock(o *beans.Object) bool {
	return o.Is(catalog.Distributed) || o.Class.Extends(f.Library(catalog.LockType))
}

func (f *frame) giveBack(op *ir.Op, i int, p *path) {
	h := p.thread.Held()[i]
	f.gaveBack(h)
	if lock := p.thread.Find(func(lock Held) bool { return lock.Kind == DatabaseLock && lock.Tie == h.ID }); lock > i {
		f.note(Event{Kind: Locked, Op: op, Taken: p.thread.Held()[lock]}, p)
		p.thread = f.without(p.thread, lock)
	}
	if h.Kind == Transaction && h.OnView && f.Launch.ReleasesAtCommit {
		p.thread = f.change(p.thread, p.thread.view(h.Pool, i), func(view *Held) { view.Loans = 0 })
	}
	p.thread = f.without(p.thread, i)
}

func (f *frame) sessionStep(op *ir.Op, s ir.SessionStep, p *path) {
	i := p.thread.indexOfAny(f.eval(s.Session, p))
	if i < 0 || p.thread.Held()[i].Kind != Session {
		return
	}
	if s.Begins {
		f.lend(op, i, ForJDBC, p)
	}
	p.thread = f.change(p.thread, i, func(h *Held) { h.Begun = s.Begins })
}

// escape stops following the resources of a value.
func (f *frame) escape(op *ir.Op, v *value, into ir.Store, p *path) {
	for ; v != nil; v = v.rest {
		i := p.thread.indexOf(v.atom)
		if i < 0 || !p.thread.Held()[i].ByHand || p.thread.Held()[i].Kind > Response {
			continue
		}
		h := p.thread.Held()[i]
		if into != ir.Elsewhere {
			f.note(Event{Kind: Kept, Op: op, Taken: h, Store: into}, p)
		}
		f.gaveBack(h)
		all := slices.DeleteFunc(slices.Clone(p.thread.Held()), func(other Held) bool {
			return other.ID == h.ID || other.Kind == DatabaseLock && other.Tie == h.ID
		})
		p.thread = f.holdingAll(p.thread, all)
	}
}

// escapeCaptures is for a closure that runs out of sight. It may give back what it has captured, or a permit.
func (f *frame) escapeCaptures(op *ir.Op, closure atom, p *path) {
	for t := closure.captures; t != nil; t = t.tail {
		f.escape(op, t.head, ir.Elsewhere, p)
	}
	if closure.unit.Effects&ir.Releases == 0 {
		return
	}
	if i := p.thread.Find(func(h Held) bool { return h.Kind == Permit && h.ByHand }); i >= 0 {
		p.thread.Held()[i].Cap.Released = true
		p.thread = f.without(p.thread, i)
	}
}

// dropLeaks notes what a path that leaves its unit has taken there and can no longer give back.
// A permit or a lock can be given back by anybody, so it is lost only if this unit gives it back on another path.
func (f *frame) dropLeaks(p *path) {
	for i, h := range slices.Backward(p.thread.Held()) {
		if !h.ByHand || p.owners[h.ID] == nil || h.Kind == DatabaseLock {
			continue
		}
		givenBack := f.givenBack[givingOf(h)]
		isShared := h.Kind == Permit || h.Kind == Lock
		if isShared && !givenBack || !isShared && f.returns(*p, h) {
			continue
		}
		losesNothing := h.Kind == Lock || h.Kind == Rejoined || h.Kind == Session && h.Loans == 0
		if !losesNothing && !p.keepsInLambda(h) {
			returnedElsewhere := slices.ContainsFunc(f.returned, func(other path) bool { return f.returns(other, h) })
			leak := Event{Kind: Leaked, Op: p.owners[h.ID], Taken: h, Left: p.left, Objects: f.responders(h)}
			leak.Always = !givenBack && !returnedElsewhere
			f.note(leak, p)
		}
		p.thread = f.without(p.thread, i)
	}
}

// keepsInLambda reports whether a local holds a lambda that has captured something. Whoever runs it may give that back.
func (p *path) keepsInLambda(h Held) bool {
	return slices.ContainsFunc(p.slots, func(v *value) bool {
		closure := v.first(closureValue)
		if closure == nil {
			return false
		}
		for t := closure.captures; t != nil; t = t.tail {
			if i := p.thread.indexOfAny(t.head); i >= 0 && p.thread.Held()[i].ID == h.ID {
				return true
			}
		}
		return false
	})
}

// returns reports whether a path hands something to its caller, itself or inside a closure.
func (f *frame) returns(p path, h Held) bool {
	for v := p.result; v != nil; v = v.rest {
		isHeld := v.kind == resourceValue && v.id == h.ID && v.op == h.Origin
		if isHeld || v.kind == closureValue && v.captures != nil {
			return !f.visit.Unit.ReturnsPlainValue()
		}
	}
	return false
}

// forgetStreams stops following the streams of rows that a call has returned. It is for a call that may as well
// have run another implementation, whose stream holds no connection.
func (f *frame) forgetStreams(op *ir.Op, paths []path) {
	for i := range paths {
		p := &paths[i]
		for _, h := range p.thread.Held() {
			if h.Kind == Connection && p.owners[h.ID] == op && h.Origin != nil && isStream(h.Origin) {
				f.escape(op, f.one(atom{kind: resourceValue, id: h.ID, op: h.Origin}), ir.Elsewhere, p)
			}
		}
	}
}

// isStream tells what Spring lends, such as a stream of rows, from a connection that comes straight from a pool.
func isStream(origin *ir.Op) bool {
	acquire, _ := origin.Action.(ir.Acquire)
	return acquire.Resource != catalog.Connection
}

// responders returns the clients of a response, if this unit has made the call.
func (f *frame) responders(h Held) []*beans.Object {
	if h.Kind != Response {
		return nil
	}
	for _, e := range slices.Backward(f.Events) {
		if e.Kind == CalledOut && e.Op.At == h.Origin.At {
			return e.Objects
		}
	}
	if built, is := h.Origin.Action.(ir.Acquire).From.(ir.Built); is && h.Origin.Unit == f.visit.Unit {
		return f.built(built).Objects
	}
	return nil
}

// lockConnection returns the index of what keeps the connection that a query runs on. It is -1 where the connection
// goes back at once, and -2 where we cannot tell.
func (f *frame) lockConnection(q ir.Query, pool beans.Pool, given int, p *path) int {
	const unknown = -2
	switch context := p.thread.context(pool); {
	case given >= 0:
		return given
	case q.Access == ir.GivenConnection:
		if i := p.thread.Find(func(h Held) bool { return h.Loans != 0 && h.Kind != View }); i >= 0 {
			return i
		}
		return unknown
	case context >= 0 && p.thread.Held()[context].Kind != Waiting:
		return context
	case q.Access == ir.ThroughJPA && p.thread.view(pool, context) >= 0:
		return p.thread.view(pool, context)
	case f.sharingDoubt(q, p) != model.Sure:
		return unknown
	}
	return -1
}

// databaseLock follows a lock that belongs to the connection which the entry at an index keeps.
func (f *frame) databaseLock(op *ir.Op, lock ir.DatabaseLock, connection int, p *path) {
	h := Held{Kind: DatabaseLock, Origin: op, ByHand: true, Tie: NoID}
	if connection >= 0 {
		h.Tie = p.thread.Held()[connection].ID
	}
	held := p.thread.Find(func(other Held) bool { return other.Kind == DatabaseLock && other.Tie == h.Tie })
	switch {
	case connection < -1:
	case lock == ir.FreesLock && held >= 0:
		f.note(Event{Kind: Unlocked, Op: op, Taken: p.thread.Held()[held]}, p)
		p.thread = f.without(p.thread, held)
	case lock == ir.FreesLock:
	case connection < 0:
		f.note(Event{Kind: Locked, Op: op, Taken: h, Always: lock == ir.TakesTransactionLock}, p)
	case lock == ir.TakesLock && held < 0:
		f.push(op, h, p)
	}
}
