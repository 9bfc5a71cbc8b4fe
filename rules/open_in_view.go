package rules

import "poolcheck/internal/model"

var openInView = Rule{
	ID: "open-in-view", Severity: model.Warning,
	Summary: "open-in-view, which keeps a request's connection until the response is complete",
	service: func(c scope) {
		s := c.service
		if !s.OpenInView.V || len(s.Pools) == 0 || s.Batch {
			return
		}
		f := model.Finding{
			Severity: model.Note, At: s.OpenInView.Pos,
			Message: "open-in-view keeps each request's connection from its first query until the response is complete",
			Rows:    []model.Row{c.openInViewRow()},
			Help:    "set spring.jpa.open-in-view to false, and load what the response needs inside the transaction",
		}
		held := func(chain model.Chain, during string) {
			if f.Measure++; f.Measure == 1 {
				f.Severity, f.Chain = model.Warning, chain
				f.Message = "open-in-view keeps a request's connection during " + during
				f.Consequence = "The transaction has ended, but the connection goes back only with the request, so a few slow ones empty the pool."
			}
		}
		for _, chain := range s.Activity.Streams {
			held(chain, "a streamed response")
		}
		for _, call := range s.Activity.RemoteCalls {
			if call.OpenInView {
				held(call.Chain, withArticle(call.What))
			}
		}
		f.Message += andMore(int(f.Measure) - 1)
		c.report("held", f)
	},
}

func (c scope) openInViewRow() model.Row {
	return c.row("open-in-view", "on", model.FlagOf("jpa.open-in-view", c.service.OpenInView))
}
