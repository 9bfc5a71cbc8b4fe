package walk

import (
	"cmp"
	"maps"
	"slices"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/jvm/wiring"
	"poolcheck/internal/model"
)

// finish turns what the walk has noted into its facts.
func (w *walker) finish() {
	w.gatherNestings()
	w.gatherRemoteCalls()
	if w.launch.VirtualThreads {
		w.facts.UnusedCaps = w.unusedCaps(w.facts.Handlers)
	}
	if w.launch.Pools > 1 && w.Mentions(jvm.AboutHandlers) {
		w.facts.UnusedPools, w.facts.ByName = w.UnusedPools(w.requestPools), w.SelectsByName() && len(w.BeansOf(wiring.IsDataSource)) == 0
	}
	var remarks model.Remarks
	for _, n := range w.facts.Nestings {
		delete(w.latent, n.At)
	}
	for _, at := range slices.SortedFunc(maps.Keys(w.latent), model.Pos.Compare) {
		remarks.Skip(model.AboutCode, at, "a second connection (%s) is taken only if the environment switches a feature on, so its threads are not counted", w.latent[at])
	}
	if w.steps > MaxSteps {
		remarks.Skip(model.AboutCode, w.Build, "the code has more paths than the limit of %d calls, so some were not followed", MaxSteps)
	}
	w.facts.Gaps = remarks.Gaps
}

// gatherNestings makes one nesting of the ways that agree on a place. A sure way hides the unsure one of its threads.
func (w *walker) gatherNestings() {
	type kind struct {
		at          model.Pos
		connections int
		unsure      bool
	}
	gathered := map[kind]*Nesting{}
	for _, way := range w.nestings {
		sure := way.nestingKey
		if sure.unsure = false; way.unsure && w.nestingWays[sure] != nil {
			continue
		}
		key := kind{way.at, way.nesting.Connections, way.unsure}
		if gathered[key] == nil {
			gathered[key], w.facts.Nestings = &way.nesting, append(w.facts.Nestings, &way.nesting)
		}
		gathered[key].Entries = append(gathered[key].Entries, Entry{way.workers, way.caps.all(), way.trail.chain(nil)})
	}
}

func (w *walker) gatherRemoteCalls() {
	for way := range maps.Values(w.remoteCalls) {
		way.call.Chain = way.trail.chain(nil)
		for _, r := range w.callers[way.trail.op.At.Pos()] {
			way.call.Entries = append(way.call.Entries, Entry{Workers: r.workers, Caps: r.caps.all()})
		}
		w.facts.RemoteCalls = append(w.facts.RemoteCalls, &way.call)
	}
	slices.SortFunc(w.facts.RemoteCalls, compareRemoteCalls)
	// An inherited method is one place, however many classes run it.
	w.facts.RemoteCalls = slices.CompactFunc(w.facts.RemoteCalls, func(a, b *RemoteCall) bool { return a.At() == b.At() })
}

func compareRemoteCalls(a, b *RemoteCall) int {
	if order := a.At().Compare(b.At()); order != 0 || a.OpenInView == b.OpenInView {
		return cmp.Or(order, slices.CompareFunc(a.Chain, b.Chain, func(x, y model.Step) int { return cmp.Or(x.At.Compare(y.At), cmp.Compare(x.Label, y.Label)) }))
	}
	if a.OpenInView {
		return 1
	}
	return -1
}

func (a *analysis) unusedCaps(handlers [][]Entry) []*flow.Cap {
	unused := a.Caps()
	for _, handler := range handlers {
		for _, entry := range handler {
			unused = slices.DeleteFunc(unused, func(c *flow.Cap) bool { return slices.Contains(entry.Caps, c) })
		}
	}
	for _, c := range unused {
		if c.Flaw == "" {
			c.Flaw = "no request's database work goes through it"
		}
	}
	return unused
}
