package walk

import (
	"slices"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
)

// enclose records that r calls inner, unless that would make a cycle.
func enclose(r, inner *flow.Retry) {
	for layer := inner; layer != nil; layer = layer.Inner {
		if layer == r {
			return
		}
	}
	if r.Inner == nil && !inner.Recovers {
		r.Inner = inner
	}
}

// onlyConflicts reports whether r retries nothing but lost updates. In a joined transaction those show at the commit, past it.
func onlyConflicts(r *flow.Retry) bool {
	isConflict := jvm.EndingIn("ConcurrencyFailureException", "OptimisticLockingFailureException", "OptimisticLockException", "StaleObjectStateException")
	return len(r.Exceptions) > 0 && !slices.ContainsFunc(r.Exceptions, func(name string) bool { return !isConflict(name) })
}

func (w *walker) noteRetry(retry *flow.Retry, t thread) {
	if !slices.Contains(w.facts.Retries, retry) {
		w.facts.Retries = append(w.facts.Retries, retry)
	}
	if !t.unsure {
		retry.ByRequest = retry.ByRequest || t.workers == nil
		if t.retry != nil && (!t.holds() || !onlyConflicts(retry)) {
			enclose(t.retry, retry)
		}
	}
}
