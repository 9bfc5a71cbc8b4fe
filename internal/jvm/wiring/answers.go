package wiring

import (
	"slices"

	"poolcheck/internal/jvm"
	"poolcheck/parsers/jvmsource"
)

// Answers are what a deployment has said about some conditions. Work that rests on them
// also serves every other deployment that says the same.
type Answers []*answer

type answer struct {
	condition jvm.Condition
	holds     bool
}

// Agree reports whether holds gives the same answers.
func (answers Answers) Agree(holds func(jvm.Condition) bool) bool {
	return !slices.ContainsFunc(answers, func(given *answer) bool { return holds(given.condition) != given.holds })
}

// Ask reports whether the deployment meets a condition.
func (a *App) Ask(condition jvm.Condition) bool {
	a.asking.Lock()
	defer a.asking.Unlock()
	given := &answer{condition, a.holds(condition)}
	a.answers = append(a.answers, given)
	if a.basis != nil {
		*a.basis = append(*a.basis, given)
	}
	return given.holds
}

// Exists reports whether the profiles and properties let a class, or one of its @Bean methods, be a bean.
func (a *App) Exists(class *jvmsource.Class, method *jvmsource.Method) bool {
	return !slices.ContainsFunc(a.Conditions(class, method), func(c jvm.Condition) bool { return !a.Ask(c) })
}

// Answers returns all that the deployment was asked, once the work is over.
func (a *App) Answers() Answers { return a.answers }

// Fork runs work and returns the answers that it rests on.
func (a *App) Fork(work func(*App)) Answers {
	var basis Answers
	work(&App{container: a.container, basis: &basis})
	return basis
}

func (a *App) restOn(answers Answers) {
	for _, given := range answers {
		if a.basis != nil && !slices.Contains(*a.basis, given) {
			*a.basis = append(*a.basis, given)
		}
	}
}

// Results is a cache for one App. Whoever gets a result also rests on the answers behind it.
type Results[K comparable, V any] struct{ known jvm.Cache[K, result[V]] }

type result[V any] struct {
	value V
	basis Answers
}

// Get returns the result for a key, and computes it on first use.
func (r *Results[K, V]) Get(a *App, key K, compute func(*App) V) V {
	found := r.known.Get(key, func() result[V] {
		var value V
		basis := a.Fork(func(fork *App) { value = compute(fork) })
		return result[V]{value, basis}
	})
	a.restOn(found.basis)
	return found.value
}
