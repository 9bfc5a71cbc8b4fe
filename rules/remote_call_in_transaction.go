package rules

import (
	"fmt"
	"path"
	"slices"

	"poolcheck/internal/capacity"
	"poolcheck/internal/model"
)

var remoteCallInTransaction = Rule{
	ID: "remote-call-in-transaction", Severity: model.Warning,
	Summary: "HTTP, mail, object storage, a blocking send or a sleep while a connection is held",
	service: func(c scope) {
		if len(c.service.Pools) == 0 {
			return
		}
		// The calls of one file are those of one client, and are repaired together.
		var files []string
		calls := map[string][]model.RemoteCall{}
		for _, call := range c.service.Activity.RemoteCalls {
			if call.OpenInView {
				continue
			}
			if calls[call.At.File] == nil {
				files = append(files, call.At.File)
			}
			calls[call.At.File] = append(calls[call.At.File], call)
		}
		for _, file := range files {
			c.reportRemoteCalls(calls[file])
		}
	},
}

// sleep is the What of the one call that waits for no other system.
const sleep = "sleep"

func (c scope) reportRemoteCalls(calls []model.RemoteCall) {
	slices.SortStableFunc(calls, func(a, b model.RemoteCall) int { return c.weight(b) - c.weight(a) })
	first, crowd := calls[0], "these transactions"
	if size := c.service.Pools[0].Size; model.Bounded(size) {
		crowd = model.Plural(size.V, "such transaction")
	}
	f := model.Finding{
		Severity: model.Warning, At: first.At, Subject: path.Base(first.At.File), Chain: first.Chain, Measure: int64(len(calls)),
		Message:     "a transaction holds its connection during " + withArticle(first.What) + andMore(len(calls)-1),
		Consequence: fmt.Sprintf("When the other side slows down, %s can take the whole pool, and requests that never call it fail too.", crowd),
		Help:        "make the call before the transaction starts or after it has ended",
	}
	if first.What == sleep {
		f.Consequence = fmt.Sprintf("The connection does no work meanwhile, and %s can take the whole pool.", crowd)
		f.Help = "sleep outside the transaction; to retry, start a new one for each attempt"
	}
	for _, call := range calls[1:] {
		f.Related = append(f.Related, call.At)
	}
	slices.SortFunc(f.Related, model.Pos.Compare)
	c.report("call", c.judgeByCallers(f, calls...))
}

// weight ranks the calls of a file: first those whose callers crowd the pool, and a real call before a sleep.
func (c scope) weight(call model.RemoteCall) (weight int) {
	if capacity.Crowding(capacity.Callers(c.service, call), c.service.Pools[0]) {
		weight += 2
	}
	if call.What != sleep {
		weight++
	}
	return weight
}

// judgeByCallers makes a note of a finding about calls that cannot crowd requests out of a pool.
func (c scope) judgeByCallers(f model.Finding, calls ...model.RemoteCall) model.Finding {
	switch callers, pools := capacity.Callers(c.service, calls...), c.service.Pools; {
	case len(pools) == 0:
	case pools[0].Kind == model.Unpooled: // connection-budget counts a connection for each thread already
		f.Severity, f.Consequence = model.Note, "There is no pool to empty, but the transaction keeps its locks as long."
	case !capacity.Crowding(callers, pools[0]):
		f.Severity = model.Note
		f.Consequence = fmt.Sprintf("Only %s can be here at once, so the pool holds, but the transaction keeps its locks as long.", model.Plural(callers, "thread"))
	}
	return f
}
