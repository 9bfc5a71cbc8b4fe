package rules

import (
	"fmt"
	"strings"

	"poolcheck/internal/model"
)

var connectionLeak = Rule{
	ID: "connection-leak", Severity: model.Error,
	Summary: "a connection, a transaction, a response or a permit that is not given back on every path",
	service: func(c scope) {
		for _, leak := range c.service.Activity.Leaks {
			c.reportLeak(leak)
		}
	},
}

const tryWithResources = "in try-with-resources"

const closeIt = "close it " + tryWithResources

// leakWords hold the wording for each resource: what is lost, what releases it, how to make sure of that, and what
// limits its number.
var leakWords = map[model.Resource]struct {
	noun, released, help, size string
	key                        model.FactKey
}{
	model.Connection: {noun: "connection", released: "closed", help: closeIt, size: "pool size", key: "pool.size"},
	model.OpenTransaction: {
		noun: "transaction", released: "committed or rolled back", size: "pool size", key: "pool.size",
		help: "run the work in a TransactionTemplate, or roll back on every other way out",
	},
	model.Response: {
		noun: "response", released: "closed", help: closeIt,
		size: "connections for one host", key: "client.connections",
	},
	model.OwnClient: {
		noun: "client", released: "closed",
		help: "close it in try-with-resources once its response is read, or build one client and size its pool",
	},
	model.CollectedClient: {help: "build one client, in a field or a bean, and share it among all calls"},
	model.OwnPool: {
		noun: "pool", released: "closed",
		help: "close it in try-with-resources when the call is done, or keep one pool for each database",
	},
	model.Permit: {
		noun: "permit", released: "given back", size: "permits", key: "bulkhead.size",
		help: "give it back in a finally block that starts right after it is taken",
	},
}

// lossConsequence says what the loss of one of so many leads to.
func lossConsequence(of model.Resource, size int) string {
	stock := "the pool's " + model.Plural(size, "connection")
	switch of {
	case model.Response:
		stock = "the client's " + model.Plural(size, "connection")
	case model.Permit:
		stock = model.Plural(size, "permit")
	}
	return whenLost(of) + ", one of " + stock + " is lost for good. With none left, every caller waits until a restart."
}

// whenLost starts a sentence on a leak. A response with no body gives its connection back by itself.
func whenLost(of model.Resource) string {
	if of == model.Response {
		return "Each time that it has a body"
	}
	return "Each time"
}

func leakMessage(leak model.Leak) string {
	if leak.Of == model.CollectedClient {
		return fmt.Sprintf("each %s builds a client of its own%s", leak.What, andMore(len(leak.Ends)-1))
	}
	words := leakWords[leak.Of]
	thing := "the " + words.noun
	if leak.What != "" && leak.Of != model.OpenTransaction {
		thing += " of this " + leak.What
	}
	switch leak.How {
	case model.NeverReleased:
		return fmt.Sprintf("%s is never %s", thing, words.released)
	case model.KeptOnThread:
		return thing + " is kept in a ThreadLocal that nothing closes"
	case model.KeptInField:
		return thing + " is kept in a field that nothing closes"
	case model.OnReturn:
		return fmt.Sprintf("%s is not %s when line %d returns", thing, words.released, leak.Left.Line)
	case model.OnThrow:
		return fmt.Sprintf("%s is not %s when line %d throws", thing, words.released, leak.Left.Line)
	case model.OnFailure:
		return fmt.Sprintf("%s is not %s if line %d fails", thing, words.released, leak.Left.Line)
	}
	return fmt.Sprintf("%s is not %s on every path", thing, words.released)
}

func (c scope) reportLeak(leak model.Leak) {
	f := findingAt(leak.Site)
	f.Message = leakMessage(leak)
	f.Help = leakWords[leak.Of].help
	if strings.HasSuffix(leak.At.File, ".kt") {
		f.Help = strings.Replace(f.Help, tryWithResources, "with use { }", 1)
	}
	if leak.Left.Valid() {
		f.Related = []model.Pos{leak.Left}
	}
	size := c.leakedFrom(leak, &f)
	switch {
	case leak.Of == model.OwnClient:
		f.Related = leak.Ends[1:]
		f.Consequence = "Each call builds a client with a pool of its own, " +
			"whose sockets stay open until it is collected."
		if leak.Reach < model.ReachJobs {
			f.Severity = model.Note
		}
	case leak.Of == model.CollectedClient:
		f.Related = leak.Ends[1:]
		f.Consequence = "No connection is ever reused, and each client's stays open for minutes, so under load " +
			"sockets and threads pile up."
		if leak.Reach < model.ReachMessages {
			f.Severity = model.Note
		}
	case leak.Of == model.OwnPool:
		f.Consequence = "Each call builds a pool whose connections stay open, until the database refuses more."
	case leak.How == model.KeptOnThread:
		f.Consequence = "Each thread that comes here keeps one for good, so the first few own the whole pool."
		f.Help = "take a connection for each piece of work, and close it there"
	case leak.How == model.KeptInField:
		f.Consequence = "All threads share that one connection, and nothing replaces it when the database drops it."
		f.Help = "take a connection for each piece of work, and close it there"
	case model.Bounded(size):
		f.Consequence = lossConsequence(leak.Of, size.V)
		if leak.How == model.NeverReleased && leak.Reach > model.ReachStartUp {
			f.Severity = model.Error
		}
	case leak.Client != nil && !leak.Client.LeakHurts && leak.Client.Engine != "" && !leak.Client.Pooled:
		f.Severity, f.Consequence = model.Note, "Each time a socket stays open, but no pool was seen to run dry."
	default:
		f.Consequence = whenLost(leak.Of) + ", one is lost for good, until none is left."
	}
	if leak.How == model.NeverReleased || leak.Doubt > model.AfterFailure {
		f = withDoubt(f, leak.Doubt)
	}
	if leak.Of == model.Response { // A small body may have been read whole, which gives its connection back.
		f.Severity = min(f.Severity, model.Warning)
	}
	if leak.Doubt == model.RareRoute && leak.How == model.OnFailure { // It takes a failure on a route that few call.
		f.Severity = model.Note
	}
	if leak.Doubt == model.FirstUse && leak.How == model.KeptInField && leak.Pool == nil { // It is kept on purpose.
		f.Severity = model.Note
	}
	f = whenRepeated(f, leak.Site)
	if leak.Reach == model.ReachStartUp && leak.How == model.NeverReleased && leak.Of == model.Connection &&
		leak.Pool != nil {
		f.Severity = model.Warning
		f.Consequence = "It runs only at start-up, but the pool is one connection short from then on."
	}
	c.report("leak", f)
}

// leakedFrom returns how many of the resource there are, and adds that number to the finding.
func (c scope) leakedFrom(leak model.Leak, f *model.Finding) model.Count {
	var size model.Count
	switch {
	case leak.Cap != nil:
		size = leak.Cap.Size
	case leak.Client != nil:
		size = clientPoolSize(*leak.Client)
	case leak.Pool != nil && leak.Pool.Kind != model.Unpooled:
		f.Rows = c.knownSizeRow(leak.Pool)
		return leak.Pool.Size
	}
	if model.Bounded(size) {
		words := leakWords[leak.Of]
		f.Rows = []model.Row{c.countRow(words.size, words.key, size)}
	}
	return size
}
