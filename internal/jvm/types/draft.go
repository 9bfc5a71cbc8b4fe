package types

import (
	"sync"

	"poolcheck/internal/arena"
	"poolcheck/parsers/jvmsource"
)

// A draft is memory for one body at a time, which spares the heap the many bodies that are read only once.
type draft struct {
	syntax    jvmsource.Scratch
	exprArena *arena.Arena[Expr]
	lists     *arena.Arena[*Expr]
	calls     *arena.Arena[call]
	variables map[*jvmsource.Variable]Type
}

// lasting has no arenas, so what is put into it stays.
var lasting draft

var drafts = sync.Pool{New: func() any {
	return &draft{
		syntax: jvmsource.NewScratch(), exprArena: new(arena.Arena[Expr]), lists: new(arena.Arena[*Expr]),
		calls: new(arena.Arena[call]), variables: map[*jvmsource.Variable]Type{},
	}
}}

// WithBody passes the Body of a method to use, which must keep no Expr of it.
func (p *Program) WithBody(m Member, use func(body *Expr)) {
	_, isKept := p.bodies.Find(m)
	if isKept || !m.Method.Source.Present() {
		use(p.Body(m))
		return
	}
	d, _ := drafts.Get().(*draft)
	r := p.resolverIn(m.Owner(), m.Self, 0)
	r.draft, r.locals = d, d.variables
	use(r.methodBody(m.Method))
	d.syntax.Reset()
	d.exprArena.Reset()
	d.lists.Reset()
	d.calls.Reset()
	clear(d.variables)
	drafts.Put(d)
}
