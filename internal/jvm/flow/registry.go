package flow

import (
	"maps"
	"slices"

	"poolcheck/internal/model"
)

// Registry has the one object for each group of threads, cap and retry, in which a walk notes what it finds.
// Ops hold only descriptions, which never change. The first that the registry sees is the one that counts.
type Registry struct {
	workers table[Workers]
	caps    table[Cap]
	retries table[Retry]
}

// site is where a thing is built, or its name if the code does not build it.
type site struct {
	at   model.Pos
	name string
}

type table[T any] map[site]*T

func (t *table[T]) one(key site, described *T) *T {
	if *t == nil {
		*t = table[T]{}
	}
	if (*t)[key] == nil {
		(*t)[key] = new(*described)
	}
	return (*t)[key]
}

// Workers returns the one group of threads of a description.
func (r *Registry) Workers(described *Workers) *Workers {
	if described.At.Valid() {
		return r.workers.one(site{at: described.At}, described)
	}
	return r.workers.one(site{name: described.Name}, described)
}

// Cap returns the one cap of a description. It blocks if any use of it does.
func (r *Registry) Cap(described *Cap) *Cap {
	key := site{at: described.At}
	if described.Bulkhead.Present() {
		key = site{name: described.Name + described.Flaw}
	}
	c := r.caps.one(key, described)
	c.Blocks = c.Blocks || described.Blocks
	return c
}

// Caps returns all so far, in the order of their places.
func (r *Registry) Caps() []*Cap {
	return slices.SortedFunc(maps.Values(r.caps), func(x, y *Cap) int { return x.At.Compare(y.At) })
}

// Retry returns the one retry of a description.
func (r *Registry) Retry(described *Retry) *Retry {
	return r.retries.one(site{at: described.At}, described)
}

// Enter registers what a unit describes, whether or not a walk gets there.
func (r *Registry) Enter(u *Unit) {
	for _, c := range u.Caps {
		r.Cap(c)
	}
	for _, retry := range u.Retries {
		r.Retry(retry)
	}
}
