package rules

import (
	"fmt"

	"poolcheck/internal/model"
)

var remoteCallInTransaction = Rule{
	ID: "remote-call-in-transaction", Severity: model.Warning,
	Summary: "HTTP, mail, object storage, a blocking send or a sleep while a connection is held",
	service: func(c scope) {
		if len(c.service.Pools) == 0 {
			return
		}
		for _, call := range c.service.Activity.RemoteCalls {
			if call.OpenInView {
				continue
			}
			f := model.Finding{
				Severity: model.Warning, At: call.At, Subject: method(call.Chain), Chain: call.Chain,
				Message:     fmt.Sprintf("a transaction holds its connection during %s", withArticle(call.What)),
				Consequence: "When the other side slows down, these transactions take the whole pool, and requests that never call it fail too.",
				Help:        "make the call before the transaction starts or after it has ended",
			}
			if pool := c.service.Pools[0]; model.Bounded(pool.Size) {
				f.Consequence = fmt.Sprintf("When the other side slows down, %d of these take the whole pool, and requests that never call it fail too.", pool.Size.V)
			}
			c.report("call", f)
		}
	},
}
