package walk

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/jvm/wiring"
	"poolcheck/internal/model"
)

// findings is what a walk has met so far, each thing once.
type findings struct {
	facts        *Facts
	nestings     []*nestingWay
	nestingWays  map[nestingKey]*nestingWay
	remoteCalls  map[*flow.Op]remoteWay
	callers      map[model.Pos][]reach // of each remote call
	timeouts     map[model.Pos]*Transaction
	pinned       map[*flow.Op]bool
	requestPools map[string]bool
	reached      []reach // by the handler that is being walked
}

// nestingKey is one group of threads at one nesting.
type nestingKey struct {
	at      model.Pos
	workers *flow.Workers
	caps    *capList
	unsure  bool
}

type nestingWay struct {
	nestingKey
	nesting Nesting
	trail   *trail
}

type remoteWay struct {
	call  RemoteCall
	trail *trail
}

// reach is a group of threads arriving somewhere, inside some caps.
type reach struct {
	workers *flow.Workers
	caps    *capList
	trail   *trail
}

func newFindings() findings {
	return findings{
		facts:       &Facts{},
		nestingWays: map[nestingKey]*nestingWay{}, remoteCalls: map[*flow.Op]remoteWay{}, timeouts: map[model.Pos]*Transaction{},
		callers: map[model.Pos][]reach{}, pinned: map[*flow.Op]bool{}, requestPools: map[string]bool{},
	}
}

func distinct(reached []reach) []reach {
	var kept []reach
	for _, r := range reached {
		if !slices.ContainsFunc(kept, func(k reach) bool { return k.workers == r.workers && k.caps == r.caps }) {
			kept = append(kept, r)
		}
	}
	return kept
}

func (w *walker) use(workers *flow.Workers) {
	if !workers.Used {
		workers.Used, w.facts.Workers = true, append(w.facts.Workers, workers)
	}
}

// noteNesting keeps the way with the most connections, and of those the shortest.
func (w *walker) noteNesting(n Nesting, at model.Text, t thread, way *trail) {
	if w.surveying || strings.HasPrefix(n.Pool, wiring.UnknownPool) {
		return
	}
	n.At, n.Unsure = at.Pos(), n.Unsure || t.unsure || t.latent || t.loose
	key := nestingKey{n.At, t.workers, t.caps, n.Unsure}
	switch known := w.nestingWays[key]; {
	case known == nil:
		w.nestingWays[key] = &nestingWay{key, n, way}
		w.nestings = append(w.nestings, w.nestingWays[key])
	case cmp.Or(n.Connections-known.nesting.Connections, known.trail.depth-way.depth) > 0:
		known.nesting, known.trail = n, way
	}
}

func (w *walker) noteLoan(pool string, t thread, way *trail) {
	if t.workers == nil {
		w.requestPools[pool] = true
	} else if !slices.Contains(t.workers.Pools, pool) {
		t.workers.Pools = append(t.workers.Pools, pool)
	}
	if t.retry != nil {
		t.retry.Database = true
	}
	if t.requested && w.launch.VirtualThreads {
		w.reached = append(w.reached, reach{t.workers, t.caps, way})
	}
}

func (w *walker) noteTimeout(tx flow.Transaction, t thread, way *trail) {
	if !tx.Timeout.Present() {
		return
	}
	at := way.op.At.Pos()
	if w.timeouts[at] == nil {
		w.timeouts[at] = &Transaction{Timeout: tx.Timeout, Pool: tx.Pool}
		w.facts.Transactions = append(w.facts.Transactions, w.timeouts[at])
	}
	if known := w.timeouts[at]; t.workers == nil && !t.unsure && known.ByRequest == nil {
		known.ByRequest = way.chain(nil)
	}
}

func (w *walker) notePinning(t thread, way *trail) {
	virtual := t.workers == nil || t.workers.Sizing != flow.ByCode && t.workers.Sizing != flow.ByQuartz
	if t.monitor != nil && virtual && !t.unsure && !w.pinned[t.monitor] {
		w.pinned[t.monitor] = true
		w.facts.Pinnings = append(w.facts.Pinnings, way.chain(t.monitor))
	}
}

// noteRemoteCall prefers a transaction to open-in-view, and then the shortest way.
func (w *walker) noteRemoteCall(client *flow.Client, openInView bool, t thread, way *trail) {
	known, found := w.remoteCalls[way.op]
	if !found || known.call.OpenInView && !openInView || known.call.OpenInView == openInView && way.depth < known.trail.depth {
		w.remoteCalls[way.op] = remoteWay{RemoteCall{Client: client, OpenInView: openInView}, way}
	}
	at := way.op.At.Pos()
	w.callers[at] = distinct(append(w.callers[at], reach{workers: t.workers, caps: t.caps}))
}

func (w *walker) noteHandler(u *flow.Unit) {
	var entries []Entry
	for _, r := range distinct(w.reached) {
		chain := r.trail.chain(nil)
		if chain[0].Label != u.Label() { // the way was first walked for another handler
			chain = model.Chain{{At: u.Method.Text.Pos(), Label: u.Label()}, chain[len(chain)-1]}
		}
		entries = append(entries, Entry{r.workers, r.caps.all(), chain})
	}
	if len(entries) > 0 {
		w.facts.Handlers = append(w.facts.Handlers, entries)
	}
}

func (w *walker) finish() {
	w.gatherNestings()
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
	if w.launch.VirtualThreads {
		w.facts.UnusedCaps = w.unusedCaps(w.facts.Handlers)
	}
	if w.launch.Pools > 1 && w.Mentions(jvm.AboutHandlers) {
		w.facts.UnusedPools = w.UnusedPools(w.requestPools)
	}
	if w.steps > MaxSteps {
		var remarks model.Remarks
		remarks.Skip(model.AboutCode, w.Build, "the code has more paths than the limit of %d calls, so some were not followed", MaxSteps)
		w.facts.Gaps = remarks.Gaps
	}
}

// At is where the call is made.
func (c *RemoteCall) At() model.Pos { return c.Chain[len(c.Chain)-1].At }

func compareRemoteCalls(a, b *RemoteCall) int {
	if order := a.At().Compare(b.At()); order != 0 || a.OpenInView == b.OpenInView {
		return cmp.Or(order, slices.CompareFunc(a.Chain, b.Chain, func(x, y model.Step) int { return cmp.Or(x.At.Compare(y.At), cmp.Compare(x.Label, y.Label)) }))
	}
	if a.OpenInView {
		return 1
	}
	return -1
}

func (w *walker) gatherNestings() {
	for _, way := range w.nestings {
		sure := way.nestingKey
		if sure.unsure = false; way.unsure && w.nestingWays[sure] != nil {
			continue
		}
		n := way.nesting
		i := slices.IndexFunc(w.facts.Nestings, func(known *Nesting) bool {
			return known.At == n.At && known.Connections == n.Connections && known.Unsure == n.Unsure
		})
		if i < 0 {
			i, w.facts.Nestings = len(w.facts.Nestings), append(w.facts.Nestings, &n)
		}
		w.facts.Nestings[i].Entries = append(w.facts.Nestings[i].Entries, Entry{way.workers, way.caps.all(), way.trail.chain(nil)})
	}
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
