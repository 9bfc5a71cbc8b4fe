package walk

import (
	"math/bits"
	"slices"

	"poolcheck/internal/jvm/beans"
	"poolcheck/internal/jvm/ir"
)

// Thread is what matters about a thread at one point of the code. It is comparable, so that no method is walked twice
// in the same state.
type Thread struct {
	Workers  *Workers // nil for a request's own
	Retry    *Retry
	Selected beans.Pool // the pool of dynamic-datasource that the code has named
	Start    Start
	holding  *holding
}

// Start is what has set a thread to work.
type Start uint8

// The starts.
const (
	ByJob     Start = iota
	ByMessage       // as fast as they come
	ByRequest       // the same, on the request's thread or on one that it has handed work to
	ByFilter        // a request that is in a filter or an interceptor
	BySeldom        // a request, but only now and then
)

// Requested reports whether a request has started the work.
func (t Thread) Requested() bool { return t.Start >= ByRequest }

// Driven reports whether requests or messages start the work as fast as they come.
func (t Thread) Driven() bool { return t.Start != ByJob && t.Start != BySeldom }

// HeldKind is a kind of thing that a thread is inside of or holds.
type HeldKind uint8

// The kinds.
const (
	Transaction HeldKind = iota
	Scope                // one with no transaction, as SUPPORTS opens, which keeps the connections of its queries
	View                 // the EntityManager of open-in-view
	Waiting              // for another thread, which cannot use what lies below
	Connection           // the code has it in hand
	Session
	Response
	Permit
	Lock
	Monitor
	DatabaseLock
	Claim    // on the JDBC connection of a Scope, by a stream or by DataSourceUtils
	Rejoined // a Transaction that is Completed, and takes callbacks again for as long as this lasts
)

// Loans is a set of the connections that a Held has.
type Loans uint8

// The connections. Only a Scope can have both.
const (
	ForJDBC Loans = 1 << iota
	ForJPA
)

// ID tells apart the things that one thread holds at one time.
type ID uint8

// maxHeld is the most things that a thread is taken to hold, and NoID is the ID of none.
const (
	maxHeld    = 16
	NoID    ID = maxHeld
)

// Held is one thing that a thread is inside of or holds.
type Held struct {
	Kind  HeldKind
	ID    ID
	Loans Loans
	Pool  beans.Pool
	// Origin is the op that took it. It is nil for an outermost transaction, so that all its callees are walked once
	// for every method that begins one.
	Origin   *ir.Op
	Cap      *Cap
	Selected beans.Pool // the thread's, when a transaction began

	ByHand    bool // no library gives it back
	OnView    bool // a Transaction or a Scope uses the view's EntityManager
	Marked    bool // a Scope has queried through it, so that a transaction inside gets another
	Committed bool // a Transaction has ended, but has not given its connection back
	Completed bool // and takes no more callbacks
	Begun     bool // a Session is in a transaction of its own
	Outermost bool // a Permit or a Lock was taken with no connection in hand
	Reentrant bool // a Connection serves the callbacks of its library that start inside it
	Tie       ID   // the connection of a DatabaseLock or a Claim

	pending *callback // those that were registered before it had a connection
}

func (h Held) takesCallbacks() bool { return h.Kind <= Scope || h.Kind == Rejoined }

// holding is a list of what a thread holds. Equal lists are one pointer.
type holding struct{ all []Held }

type holdingKey struct {
	last  Held
	outer *holding
}

// Held returns what the thread holds, outermost first. Callers must not change it.
func (t Thread) Held() []Held {
	if t.holding == nil {
		return nil
	}
	return t.holding.all
}

// holdingAll returns t with another list.
func (w *walker) holdingAll(t Thread, all []Held) Thread {
	t.holding = nil
	for i, h := range all {
		key := holdingKey{h, t.holding}
		if w.holdings[key] == nil {
			w.holdings[key] = &holding{slices.Clone(all[:i+1])}
		}
		t.holding = w.holdings[key]
	}
	return t
}

// change returns t with the entry at an index changed.
func (w *walker) change(t Thread, i int, change func(*Held)) Thread {
	all := slices.Clone(t.Held())
	change(&all[i])
	return w.holdingAll(t, all)
}

func (w *walker) without(t Thread, i int) Thread {
	return w.holdingAll(t, slices.Delete(slices.Clone(t.Held()), i, i+1))
}

// freeID returns NoID where the thread holds too much.
func (t Thread) freeID() ID {
	var taken uint32
	for _, h := range t.Held() {
		taken |= 1 << h.ID
	}
	return ID(min(bits.TrailingZeros32(^taken), maxHeld))
}

// Find returns the index of the innermost entry that fits, or -1.
func (t Thread) Find(fits func(Held) bool) int {
	for i, h := range slices.Backward(t.Held()) {
		if fits(h) {
			return i
		}
	}
	return -1
}

// ByID returns the entry with an ID, or the zero Held.
func (t Thread) ByID(id ID) Held {
	if i := t.Find(func(h Held) bool { return h.ID == id }); i >= 0 {
		return t.Held()[i]
	}
	return Held{ID: NoID}
}

// Connections counts those that the thread has of a pool.
func (t Thread) Connections(pool beans.Pool) int {
	count := 0
	for _, h := range t.Held() {
		if h.Pool == pool && (h.Kind != Transaction || !h.OnView) {
			count += bits.OnesCount8(uint8(h.Loans))
		}
	}
	return count
}

// Holder returns the outermost thing that holds a connection of a known pool. The view is it only if nothing else is.
// Its ID is NoID where there is none.
func (t Thread) Holder() Held {
	holder := Held{ID: NoID}
	for _, h := range t.Held() {
		switch {
		case h.Loans == 0 || !h.Pool.Known():
		case h.Kind != View:
			return h
		default:
			holder = h
		}
	}
	return holder
}

// HoldsConnection reports whether the thread has any, apart from that of open-in-view.
func (t Thread) HoldsConnection() bool {
	return t.Find(func(h Held) bool { return h.Loans != 0 && h.Kind != View }) >= 0
}

// context returns the index of what decides the connection of the next query on a pool, or -1.
func (t Thread) context(pool beans.Pool) int {
	return t.Find(func(h Held) bool { return h.Kind == Waiting || h.Kind <= Scope && h.Pool == pool })
}

// canReenter reports whether the thread itself is inside a callback that lends its connection of a pool again.
func (t Thread) canReenter(pool beans.Pool) bool {
	i := t.Find(func(h Held) bool { return h.Kind == Waiting || h.Reentrant && h.Pool == pool })
	return i >= 0 && t.Held()[i].Reentrant
}

// view returns the index of the view if code can reach it from a context, or -1.
func (t Thread) view(pool beans.Pool, context int) int {
	if context >= 0 && !t.Held()[context].OnView {
		return -1
	}
	return t.Find(func(h Held) bool { return h.Kind == View && h.Pool == pool })
}

// viewHasConnection reports whether code can reach the view from a context, and the view has a connection.
func (t Thread) viewHasConnection(pool beans.Pool, context int) bool {
	view := t.view(pool, context)
	return view >= 0 && t.Held()[view].Loans != 0
}

// running returns the index of the innermost transaction or scope that can still take callbacks, or -1.
func (t Thread) running() int {
	i := t.Find(func(h Held) bool { return h.takesCallbacks() || h.Kind == Waiting })
	if i < 0 || t.Held()[i].Kind == Waiting || t.Held()[i].Completed {
		return -1
	}
	return i
}

// Caps returns those that the thread entered before it had a connection. Any other limits nothing that matters.
func (t Thread) Caps() []*Cap {
	var caps []*Cap
	for _, h := range t.Held() {
		if h.Kind == Permit && h.Outermost && h.Cap.Limits() && !slices.Contains(caps, h.Cap) {
			caps = append(caps, h.Cap)
		}
	}
	return caps
}

func (t Thread) holdsByHand() bool {
	return t.Find(func(h Held) bool { return h.ByHand && h.Kind != Lock && h.Kind != DatabaseLock }) >= 0
}

// isBehindLock reports whether the thread took a lock before it had a connection, so that others wait with none.
func (t Thread) isBehindLock() bool {
	return t.Find(func(h Held) bool { return (h.Kind == Lock || h.Kind == Monitor) && h.Outermost }) >= 0
}
