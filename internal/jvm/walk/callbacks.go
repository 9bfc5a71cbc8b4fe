package walk

import (
	"slices"

	"poolcheck/internal/jvm/catalog"
	"poolcheck/internal/jvm/ir"
	"poolcheck/internal/jvm/types"
	"poolcheck/internal/model"
)

// stage is a point in the ending of a transaction or a scope.
type stage uint8

// The stages, in their order. Spring runs the listeners of the phase AFTER_COMMIT at afterCompletion.
const (
	beforeCommit    stage = iota
	afterCommit           // the code can still register callbacks, but only for the next stage
	afterCompletion       // it can register none
)

// callback is code that runs when a transaction ends. Equal lists are one pointer.
type callback struct {
	op      *ir.Op // that registers it
	to      target
	stage   stage
	doubt   model.Doubt
	earlier *callback
}

// atStage returns a thread as it is at a stage of the transaction or the scope at an index.
func (f *frame) atStage(t Thread, i int, at stage) Thread {
	all := slices.Clone(t.Held()[:i+1])
	ending := &all[i]
	ending.pending = nil
	if at >= afterCommit && !ending.Committed {
		ending.Committed = true
		if ending.Kind == Scope || f.Launch.ReleasesAtCommit {
			ending.Loans = 0
		}
		if ending.OnView && f.Launch.ReleasesAtCommit {
			all[t.view(ending.Pool, i)].Loans = 0
		}
	}
	ending.Completed = at == afterCompletion
	t.Retry = nil // A retry inside the transaction has returned by then.
	return f.holdingAll(t, all)
}

// register walks a callback of the transaction or the scope at an index. It does so at once, which keeps the way to
// it in the chain. If that has no connection yet, it may take one later, so the callback is walked again at its end.
// So is the callback of a transaction that was begun by hand, since only then is it sure to run.
func (f *frame) register(c callback, i int, p *path) {
	h := p.thread.Held()[i]
	if h.Committed && c.stage != afterCompletion {
		return
	}
	mayNeverEnd := h.ByHand && !h.Committed
	early := c
	if mayNeverEnd {
		early.doubt = max(c.doubt, model.OnCondition)
	}
	f.callBack(early, i, *p)
	view := p.thread.view(h.Pool, i)
	mayBorrow := h.Kind == Transaction && h.Loans == 0 ||
		h.Kind == Scope && view >= 0 && p.thread.Held()[view].Loans == 0
	isWalkedAgain := mayNeverEnd || mayBorrow && !h.Committed
	if !isWalkedAgain || c.to.unit.Effects&ir.Always == 0 {
		return
	}
	for known := h.pending; known != nil; known = known.earlier {
		if known.op == c.op && known.to == c.to {
			return
		}
	}
	c.doubt, c.earlier = max(c.doubt, p.doubt), h.pending
	p.thread = f.change(p.thread, i, func(h *Held) { h.pending = intern(f.callbacks, c) })
}

// callBack walks one callback, and returns the paths that go on from it. What it throws does not reach this unit.
func (f *frame) callBack(c callback, i int, p path) []path {
	p.thread = f.atStage(p.thread, i, c.stage)
	edge := Edge{Op: c.op, Doubt: c.doubt}
	if c.stage != beforeCommit && p.thread.Held()[i].Loans != 0 {
		edge.Note = "after the commit, with the connection still held"
	}
	thrown := f.thrown
	after := f.callAll(c.op, []target{c.to}, nil, p, edge, false, nil)
	f.thrown = thrown
	return after
}

// runPending walks the callbacks that the entry at an index got before it had a connection.
func (f *frame) runPending(i int, p path) {
	var pending []callback
	for c := p.thread.Held()[i].pending; c != nil; c = c.earlier {
		pending = append(pending, *c)
	}
	slices.Reverse(pending)
	slices.SortStableFunc(pending, func(a, b callback) int { return int(a.stage) - int(b.stage) })
	paths := f.only(p)
	for _, c := range pending {
		var next []path
		for _, each := range paths {
			if i < len(each.thread.Held()) { // An earlier callback may have ended the transaction by hand.
				next = f.joinAll(next, f.callBack(c, i, each))
			}
		}
		paths = next
	}
}

// deferred registers the methods of a TransactionSynchronization.
func (f *frame) deferred(d ir.Defer, p *path) {
	i := p.thread.running()
	if i < 0 {
		return
	}
	for _, op := range d.Body {
		call, isCall := op.Action.(ir.Call)
		if !isCall {
			continue
		}
		c := callback{op: op, stage: afterCommit}
		switch {
		case d.Phase == ir.BeforeCommit:
			c.stage = beforeCommit
		case call.Name == catalog.AfterCompletion:
			c.stage = afterCompletion
		}
		targets := f.targetsOf(op, call, f.eval(call.Receiver, p))
		if len(targets) > 1 {
			c.doubt = model.OneOfSeveral
		}
		for _, c.to = range targets {
			f.register(c, i, p)
		}
	}
}

// publish calls the listeners of an event, each in its phase.
func (f *frame) publish(op *ir.Op, event ir.Publish, p path) []path {
	paths := f.only(p)
	v := f.eval(event.Event, &p)
	for _, listener := range f.graph.Listeners() {
		doubt := hearing(listener, v, event.Class)
		if doubt == model.Impossible || !slices.Contains(f.Concrete(listener.Unit.Self), listener.Unit.Self) {
			continue
		}
		var next []path
		for _, each := range paths {
			next = f.deliver(op, listener, doubt, each, next)
		}
		paths = next
	}
	return paths
}

// hearing returns how doubtful it is that a listener gets an event.
func hearing(listener ir.Listener, v *value, static *types.Class) model.Doubt {
	candidates := v
	if v.first(instanceValue) == nil {
		candidates = &value{atom: atom{kind: instanceValue, class: static}}
	}
	doubt := model.Impossible
	for ; candidates != nil; candidates = candidates.rest {
		switch class := candidates.class; {
		case candidates.kind != instanceValue || !class.Own():
		case class.Extends(listener.Event):
			doubt = model.Sure
		case !candidates.exact && listener.Event.Extends(class):
			doubt = min(doubt, model.OneOfSeveral)
		}
	}
	if listener.Conditional {
		doubt = max(doubt, model.OnCondition)
	}
	if listener.OnRollback {
		doubt = max(doubt, model.AfterFailure)
	}
	return doubt
}

func (f *frame) deliver(op *ir.Op, listener ir.Listener, doubt model.Doubt, p path, next []path) []path {
	to := f.proxied(listener.Unit.Member)
	f.heard[listener.Unit] = true
	i := p.thread.running()
	inTransaction := i >= 0 && p.thread.Held()[i].Kind != Scope
	needsOutcome := listener.Phase == ir.AfterCommit && !listener.AnyOutcome
	switch {
	case needsOutcome && inTransaction && p.thread.Held()[i].Kind == Rejoined: // Spring calls its outcome unknown.
	case listener.Phase == ir.BeforeCommit && inTransaction:
		f.register(callback{op: op, to: to, stage: beforeCommit, doubt: doubt}, i, &p)
	case listener.Phase == ir.AfterCommit && inTransaction:
		f.register(callback{op: op, to: to, stage: afterCompletion, doubt: doubt}, i, &p)
	case listener.Phase != ir.AtOnce && !listener.Fallback: // Spring drops the event.
	case listener.Phase == ir.AtOnce && f.multicasterWorkers() != nil:
		f.runOn(op, f.multicasterWorkers(), []target{to}, doubt, &p)
	default:
		return f.callAll(op, []target{to}, nil, p, Edge{Op: op, Doubt: doubt}, false, next)
	}
	return f.join(next, p)
}
