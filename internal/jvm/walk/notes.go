package walk

import (
	"cmp"
	"slices"
	"strings"

	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/jvm/wiring"
	"poolcheck/internal/model"
)

// notes are what a walk has met so far, each thing once.
type notes struct {
	facts        *Facts
	nestings     []*nestingWay
	nestingWays  map[nestingKey]*nestingWay
	latent       map[model.Pos]string // the causes of the nestings that a setting switches off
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

func newNotes() notes {
	return notes{
		facts: &Facts{}, latent: map[model.Pos]string{},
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
	n.At, n.Unsure = at.Pos(), n.Unsure || t.unsure || t.loose
	if t.latent {
		w.latent[n.At] = n.Cause
		return
	}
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
	if pool = cmp.Or(pool, w.selections[t.selected]); t.workers == nil {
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
	w.facts.Followed++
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
