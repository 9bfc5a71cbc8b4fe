package walk

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"poolcheck/internal/jvm/beans"
	"poolcheck/internal/jvm/catalog"
	"poolcheck/internal/jvm/ir"
	"poolcheck/internal/jvm/types"
	"poolcheck/internal/model"
)

// push adds to what a path's thread holds, and returns the index of the new entry. It is -1 where the thread holds too
// much.
func (f *frame) push(op *ir.Op, h Held, p *path) int {
	h.ID = p.thread.freeID()
	if h.ID == NoID {
		return -1
	}
	all := append(slices.Clip(p.thread.Held()), h)
	p.thread = f.holdingAll(p.thread, all)
	p.own(h.ID, op)
	if h.Kind != DatabaseLock {
		f.set(p, op.Result, f.one(atom{kind: resourceValue, id: h.ID, op: h.Origin}))
	}
	return len(all) - 1
}

// borrow notes that the thread takes one more connection. For one that it gives back at once, taker's ID is NoID.
func (f *frame) borrow(op *ir.Op, taker Held, doubt model.Doubt, p *path) {
	t, pool := p.thread, taker.Pool
	f.note(Event{Kind: Borrowed, Op: op, Pool: pool, Taken: taker}, p)
	held := t.Connections(pool)
	if held == 0 || !pool.Known() {
		return
	}
	i := t.Find(func(h Held) bool { return h.Pool == pool && h.Loans != 0 && h.Kind != View })
	if i < 0 {
		f.note(Event{Kind: Nested, Op: op, Pool: pool, Count: held + 1, Cause: model.BesideView, Holder: NoID,
			Taken: taker, Doubt: doubt}, p)
		return
	}
	holder := t.Held()[i]
	if holder.Selected != t.Selected || f.Routes() {
		doubt = max(doubt, model.OnCondition)
	}
	cause := causeOf(holder, t.Held()[i+1:], taker)
	f.note(Event{Kind: Nested, Op: op, Pool: pool, Count: held + 1, Cause: cause, Holder: holder.ID, Taken: taker,
		Doubt: doubt}, p)
}

// causeOf says why a thread cannot use the connection of a holder. inside is what it has entered since.
func causeOf(holder Held, inside []Held, taker Held) model.Cause {
	entered := func(kind HeldKind) bool {
		return slices.ContainsFunc(inside, func(h Held) bool { return h.Kind == kind })
	}
	switch {
	case entered(Waiting):
		return model.AwaitedTask
	case taker.Kind == Session || holder.Kind == Session:
		return model.OwnSession
	case taker.Kind == Connection || holder.Kind == Connection:
		return model.RawConnection
	case holder.Kind == Scope:
		return model.KeptByScope
	case entered(Scope):
		return model.NotSupported
	case holder.Committed:
		return model.AfterCommit
	}
	return model.RequiresNew
}

// lend gives the entry at an index a connection, unless it has that one.
func (f *frame) lend(op *ir.Op, i int, loan Loans, p *path) {
	h := p.thread.Held()[i]
	if h.Loans&loan != 0 {
		return
	}
	if h.Kind == Transaction && h.OnView {
		f.lend(op, p.thread.view(h.Pool, i), ForJPA, p)
	} else {
		f.borrow(op, h, model.Sure, p)
	}
	p.thread = f.change(p.thread, i, func(h *Held) { h.Loans |= loan })
}

// use takes the connection that a query on a pool runs on, as Spring would.
func (f *frame) use(op *ir.Op, pool beans.Pool, access ir.Access, doubt model.Doubt, p *path) {
	context := p.thread.context(pool)
	kind, view := Waiting, p.thread.view(pool, context)
	if context >= 0 {
		kind = p.thread.Held()[context].Kind
	}
	keeps := access == ir.ThroughJDBC || !f.Launch.ReleasesAtCommit
	switch {
	case kind == Transaction && (keeps || p.thread.Held()[context].servesJPA()):
		f.lend(op, context, ForJDBC, p)
	case access == ir.ThroughJPA && view >= 0 && keeps:
		f.lend(op, view, ForJPA, p)
		if kind == Scope {
			p.thread = f.change(p.thread, context, func(h *Held) { h.Marked = true })
		}
	case kind == Scope && access == ir.ThroughJPA && keeps:
		f.lend(op, context, ForJPA, p)
	case kind == Scope && keeps:
		f.lend(op, context, ForJDBC, p)
		if open, opens := op.Action.(ir.Acquire); opens && !open.Managed {
			f.push(op, Held{Kind: Claim, Origin: op, Pool: pool, Tie: p.thread.Held()[context].ID}, p)
		}
	default:
		f.borrow(op, Held{Kind: Scope, ID: NoID, Pool: pool}, doubt, p)
	}
}

// servesJPA reports whether JPA runs on a transaction's connection where Hibernate gives that back at the commit.
// JDBC code may have taken the connection again since.
func (h Held) servesJPA() bool { return !h.Committed || h.Loans != 0 }

// useGiven takes the connection of the session or the lazy connection at an index. Where Hibernate keeps one only
// inside a transaction, a session outside any gives it back at once.
func (f *frame) useGiven(op *ir.Op, i int, p *path) {
	switch h := p.thread.Held()[i]; {
	case h.Kind == Session && !h.Begun && f.Launch.ReleasesAtCommit:
		f.borrow(op, h, model.Sure, p)
	case h.Kind == Session || h.Kind == Connection:
		f.lend(op, i, ForJDBC, p)
	}
}

func (f *frame) poolOfQuery(q ir.Query) beans.Pool {
	if unit, named := q.Client.(ir.Constant); named && f.SeveralPools() {
		return beans.Pool(unit)
	}
	switch _, built := q.Client.(ir.Built); {
	case q.Repository.Own():
		return f.RepositoryPool(q.Repository)
	case built && f.SeveralPools():
		return f.PoolOf(f.object(q.Client))
	}
	return beans.PrimaryPool
}

func (f *frame) query(op *ir.Op, q ir.Query, p *path) {
	on := f.eval(q.On, p)
	statement := q.Statement
	if given := on.first(statementValue); given != nil {
		statement = given.statement
	}
	pool, connection := f.poolOfQuery(q), p.thread.indexOfAny(on)
	switch {
	case connection >= 0:
		f.useGiven(op, connection, p)
	case q.Reentrant && p.thread.canReenter(pool):
	case q.Reentrant && f.ignoresTransactions(q.Client):
		f.borrow(op, Held{Kind: Connection, ID: NoID, Pool: pool}, model.Sure, p)
	case mayRunNoStatement(q, pool, p.thread):
		f.borrow(op, p.thread.Held()[p.thread.context(pool)], model.OnCondition, p)
	case q.Access != ir.GivenConnection:
		f.use(op, pool, q.Access, f.sharingDoubt(q, p), p)
	}
	if q.TableID.At.Present() && (!q.TableID.Emulated || f.Launch.EmulatedSequences) && pool.Known() {
		holder := p.thread.Holder()
		count := max(p.thread.Connections(pool), 1) + 1
		f.note(Event{Kind: Nested, Op: op, Pool: pool, Count: count, Cause: model.TableID, Holder: holder.ID,
			Limit: q.TableID.At}, p)
	}
	f.noteBlocked(op, p)
	f.noteRowQuery(op, q, f.both(f.eval(q.Args, p), on), statement, p)
	f.mayFail(op, *p)
	if statement.Lock != ir.NoLock {
		f.databaseLock(op, statement.Lock, f.lockConnection(q, pool, connection, p), p)
	}
	switch {
	case q.Rows != nil:
		f.set(p, op.Result, f.one(atom{kind: rowsValue, op: op, class: q.Rows.Entity, bounded: !q.Rows.Whole &&
			!statement.Whole}))
	case q.Does <= catalog.QueryByID && statement.Lock == ir.NoLock:
		f.set(p, op.Result, f.one(atom{kind: foundValue}))
	}
}

// mayRunNoStatement is for a JPA write in a transaction that has committed and has no connection. Nothing flushes the
// write, so it needs a connection only to fetch an id or a detached row.
func mayRunNoStatement(q ir.Query, pool beans.Pool, t Thread) bool {
	isDeferred := q.Does == catalog.Save || q.Does == catalog.Insert
	context := t.context(pool)
	if q.Access != ir.ThroughJPA || !isDeferred || context < 0 {
		return false
	}
	transaction := t.Held()[context]
	return transaction.Committed && transaction.Loans == 0 && !t.viewHasConnection(pool, context)
}

// sharingDoubt is for a JDBC client that may have been built on the very connection that the code has in hand.
func (f *frame) sharingDoubt(q ir.Query, p *path) model.Doubt {
	if q.Access != ir.ThroughJDBC || q.Repository != nil ||
		p.thread.Find(func(h Held) bool { return h.Kind == Connection }) < 0 {
		return model.Sure
	}
	if client := f.object(q.Client); client != nil && client.Root().Shared {
		return model.Sure
	}
	return model.OnCondition
}

func (f *frame) noteRowQuery(op *ir.Op, q ir.Query, args *value, statement ir.Statement, p *path) {
	if q.Rows != nil && q.Rows.Nested.Valid() {
		f.note(Event{Kind: QueriedRow, Op: op, Rows: &Rows{Query: op, Whole: q.Rows.Whole || statement.Whole}}, p)
	}
	all := args.first(rowsValue)
	if all != nil && q.Rows != nil && !slices.Contains(f.FollowUps[all.op], q.Rows) {
		f.FollowUps[all.op] = append(f.FollowUps[all.op], q.Rows)
	}
	row := args.first(rowValue, rowPartValue, associationValue)
	if row == nil || q.Does > catalog.QueryByID {
		return
	}
	source := row.op.Action.(ir.Query).Rows
	// The row is in memory.
	if q.Does == catalog.QueryByID && q.Repository.Own() && beans.EntityOf(q.Repository) == source.Entity {
		return
	}
	f.note(Event{Kind: QueriedRow, Op: op, Rows: &Rows{Query: row.op, Loop: row.loop, Whole: !row.bounded}}, p)
}

func (f *frame) touch(op *ir.Op, t ir.Touch, p *path) {
	if a := f.eval(t.Value, p).first(associationValue); a != nil {
		f.note(Event{Kind: QueriedRow, Op: op, Rows: &Rows{Query: a.op, Loop: a.loop, Whole: !a.bounded,
			Association: a.field}}, p)
	}
}

// definition is how a transaction is to be begun.
type definition struct {
	propagation string
	pool        beans.Pool
	timeout     model.Text
	eager       bool
}

func (f *frame) definitionOf(a ir.Acquire) definition {
	t := a.Transaction
	d := definition{propagation: t.Propagation, timeout: t.Timeout, eager: t.Eager}
	switch {
	case t.Repository.Own() && f.Pools > 1:
		d.pool = f.RepositoryPool(t.Repository)
	case t.Definition == nil && a.From == nil:
		d.pool = f.ManagerPool(t.Manager)
	default:
		d.pool = f.PoolOf(f.object(cmp.Or(a.From, t.Definition)))
	}
	if t.Definition == nil {
		return d
	}
	o := f.object(t.Definition)
	d.propagation = propagationNamed(o.Get(catalog.Propagation))
	if o != nil {
		d.timeout = knownOrAbsent(o.Get(catalog.Timeout))
		d.eager = o.Get(catalog.ReadOnly).String() == "true" || isIsolationLevel(o.Get(catalog.Isolation))
	}
	return d
}

// isIsolationLevel is false for the database's default, and for a value that we cannot tell.
func isIsolationLevel(value model.Text) bool {
	name := cmp.Or(types.ConstantName(value), knownOrAbsent(value).String())
	return name != "" && !slices.Contains(catalog.DefaultIsolation, name)
}

func knownOrAbsent(text model.Text) model.Text {
	if text.Known() {
		return text
	}
	return model.Text{}
}

// propagationNamed gives "" for no transaction at all, and takes one that we cannot tell for the default.
func propagationNamed(value model.Text) string {
	name := strings.TrimPrefix(cmp.Or(types.ConstantName(value), value.String()), catalog.PropagationPrefix)
	if number, err := strconv.Atoi(name); err == nil && number >= 0 && number < len(catalog.Propagations) {
		return catalog.Propagations[number]
	}
	if value.Known() && name == "" || slices.Contains(catalog.Propagations, name) {
		return name
	}
	return catalog.Required
}

// begin enters a transaction or a scope, unless the code joins the one that is running.
func (f *frame) begin(op *ir.Op, a ir.Acquire, p *path) {
	d := f.definitionOf(a)
	context := p.thread.context(d.pool)
	outer := Held{Kind: Waiting}
	if context >= 0 {
		outer = p.thread.Held()[context]
	}
	h := Held{Kind: Transaction, Pool: d.pool, ByHand: !a.Managed, Selected: p.thread.Selected}
	h.OnView = outer.Kind != Transaction && !outer.Marked && p.thread.view(d.pool, context) >= 0
	joins := d.propagation != "" && d.propagation != catalog.RequiresNew && d.propagation != catalog.NotSupported
	if joins && outer.Kind == Transaction && outer.Completed && p.thread.running() < 0 {
		f.push(op, Held{Kind: Rejoined, Pool: d.pool, ByHand: h.ByHand}, p)
		return
	}
	switch d.propagation {
	case catalog.RequiresNew:
	case catalog.Required, catalog.Nested, catalog.Mandatory:
		if outer.Kind == Transaction {
			if d.propagation == catalog.Nested { // Its savepoint is a statement.
				f.lend(op, context, ForJDBC, p)
			}
			return
		}
	default:
		suspends := outer.Kind == Transaction && d.propagation == catalog.NotSupported
		if d.propagation == "" || outer.Kind != Waiting && !suspends {
			return
		}
		h.Kind = Scope
	}
	// A scope that is suspended keeps the connection of JPA, and gives back that of JDBC unless code still has it.
	if outer.Kind == Scope && p.thread.claimOn(outer) < 0 {
		p.thread = f.change(p.thread, context, func(scope *Held) { scope.Loans &^= ForJDBC })
	}
	lazy := f.Launch.LazyPool || f.Launch.LazyHibernate && (!d.eager || f.Launch.ReleasesAtCommit)
	if h.ByHand || lazy && outer.Kind != Waiting {
		h.Origin = op
	}
	i := f.push(op, h, p)
	if i < 0 || h.Kind == Scope {
		return
	}
	if d.timeout.Present() {
		f.note(Event{Kind: Began, Op: op, Pool: d.pool, Limit: d.timeout}, p)
	}
	if !lazy {
		f.lend(op, i, ForJDBC, p)
	} else if p.thread.viewHasConnection(d.pool, i) {
		p.thread = f.change(p.thread, i, func(h *Held) { h.Loans = ForJDBC })
	}
}

// scopeKeepsJDBC reports whether the thread has a connection that the next transaction to begin would give back.
func (p path) scopeKeepsJDBC() bool {
	return p.thread.Find(func(h Held) bool { return h.Kind == Scope && h.Loans&ForJDBC != 0 }) >= 0
}

// claimOn returns the index of a Claim on a scope's connection, or -1.
func (t Thread) claimOn(scope Held) int {
	return t.Find(func(h Held) bool { return h.Kind == Claim && h.Tie == scope.ID })
}

// end does what Spring does just before it leaves the transactions and the scopes that a value stands for.
func (f *frame) end(v *value, p *path) {
	for ; v != nil; v = v.rest {
		i := p.thread.indexOf(v.atom)
		if i < 0 || !p.thread.Held()[i].takesCallbacks() {
			continue
		}
		ending := p.thread.Held()[i]
		f.runPending(i, *p)
		for p.thread.claimOn(ending) >= 0 {
			p.thread = f.without(p.thread, p.thread.claimOn(ending))
		}
	}
}
