package walk

import (
	"slices"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
	"poolcheck/parsers/jvmsource"
)

// lambda runs code that was passed to a method, at the end of a trail.
type lambda func(thread, *trail) progress

// lambdas is the code that a method's parameters hold.
type lambdas map[*jvmsource.Variable]lambda

// closure makes a lambda of ops. A helper may run it in many branches, and helpers nest, so it
// is walked once for each state of the thread.
func (w *walker) closure(ops []*flow.Op, outer frame) lambda {
	var walked []thread
	var outcomes []progress
	return func(t thread, way *trail) progress {
		if i := slices.Index(walked, t); i >= 0 {
			return outcomes[i]
		}
		after := w.run(ops, t, place{way, outer})
		walked, outcomes = append(walked, t), append(outcomes, after)
		return after
	}
}

// received gives a target's parameters the lambdas of a call's passes. It returns nil where they get none.
func received(target *flow.Unit, passes []flow.Passed, passed []lambda) lambdas {
	var held lambdas
	for i, p := range passes {
		if parameter := jvm.ParameterFor(target.Method, p.Call, p.Index); parameter != nil {
			if held == nil {
				held = lambdas{}
			}
			held[parameter] = passed[i]
		}
	}
	return held
}

// intercept runs advice, and the method wherever the advice proceeds. If it does so nowhere for sure, the method runs after it.
func (w *walker) intercept(o *flow.Op, advice *flow.Unit, t thread, at place, method code) progress {
	proceeded := false
	inside := place{trail: at.trail.to(o, "")}
	if i := slices.IndexFunc(advice.Method.Params, flow.IsJoinPoint); i >= 0 {
		inside.lambdas = lambdas{advice.Method.Params[i]: func(there thread, way *trail) progress {
			proceeded = proceeded || there.unsure == t.unsure
			return method(there, place{way, at.frame})
		}}
	}
	if after := w.enter(advice, false, t, inside); proceeded {
		return after
	}
	return method(t, at)
}
