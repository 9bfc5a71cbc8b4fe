package walk

import (
	"slices"

	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/jvm/lower"
	"poolcheck/internal/model"
)

func (w *walker) serve(handlers []*flow.Unit) {
	request := thread{requested: true, driven: true}
	for _, gate := range w.Gates() {
		request = w.capped(request, gate)
	}
	for _, u := range handlers {
		switch {
		case lower.IsRouter(u.Method):
			w.Lower(u)
			for _, route := range u.Body {
				w.reached = nil
				w.step(route, request, place{})
				w.noteHandler(u)
			}
		case w.isFilter(u):
			outside := request
			outside.filtering = true
			w.enter(u, u.Method.Name != "doFilterInternal", outside, place{}) // which the filter calls on itself
		default:
			w.handle(u, request)
		}
	}
}

func (w *walker) handle(u *flow.Unit, request thread) {
	w.reached = nil
	after := w.enter(u, true, request, place{})
	w.noteHandler(u)
	if after.session && returnsStream(u.Method) {
		w.facts.Streams = append(w.facts.Streams, model.Chain{{At: u.Method.Text.Pos(), Label: u.Label(), Note: "queries, then answers with a stream"}})
	}
}

func (w *walker) work(jobs []lower.Job) {
	for _, j := range jobs {
		w.use(j.Workers)
		t := thread{workers: j.Workers, driven: j.Workers.Kind == model.Listener, loose: j.Workers.Kind == model.Quartz}
		others := j.Workers.Pools
		if j.Limiter != nil { // to see whether this job queries too
			j.Workers.Pools = nil
		}
		w.enter(j.Unit, true, w.capped(t, j.Limiter), place{})
		if j.Limiter != nil && len(j.Workers.Pools) > 0 {
			j.Workers.Jobs++
		}
		j.Workers.Pools = slices.Compact(slices.Sorted(slices.Values(slices.Concat(others, j.Workers.Pools))))
	}
}

// visitAsync counts the executors of @Async methods whose callers we did not find as used, and concludes no more.
func (w *walker) visitAsync(units []*flow.Unit) {
	w.surveying = true
	for _, u := range units {
		if u.IsAsync() {
			w.enter(u, true, thread{unsure: true}, place{})
		}
	}
}
