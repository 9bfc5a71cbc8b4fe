package rules

import (
	"fmt"
	"slices"
	"time"

	"poolcheck/internal/capacity"
	"poolcheck/internal/model"
)

var httpPool = Rule{
	ID: "http-pool", Severity: model.Warning,
	Summary: "an HTTP client whose own pool is far too small for the threads that call through it",
	service: func(c scope) {
		for _, client := range c.service.Activity.Clients {
			if isRepeated(client.Site) && (client.Reach != model.ReachUnknown || client.HandBuilt) {
				c.checkClientPool(client)
			}
		}
	},
}

// crowdFactor is how many threads for each connection make a long queue.
const crowdFactor = 4

// ampleDefault is the size from which a library's default pool is large enough for a usual server.
const ampleDefault = 50

// tinyPool is the size that two slow calls fill.
const tinyPool = 2

// longPoolWait is a wait for a connection after which a request has failed in its user's eyes.
const longPoolWait = 10 * time.Second

func (c scope) checkClientPool(client model.RemoteClient) {
	size, threads := capacity.ClientPoolSize(client), capacity.Callers(c.service, client.Entries)
	if client.AlwaysHolds && model.Bounded(client.Holds.Size) {
		threads = min(threads, client.Holds.Size.V)
	}
	if !model.Bounded(size) || threads <= size.V || !size.Written() && size.V >= ampleDefault {
		return
	}
	f := findingAt(client.Site)
	f.At, f.Subject = firstWritten(size.Origin, client.Total.Origin), client.What
	f.At, f.Measure = place(f.At, client.At), int64(min(threads, model.Unlimited-1)-size.V)
	if f.At != client.At {
		f.Related = []model.Pos{client.At}
	}
	f.Rows = []model.Row{c.countRow("for one host", "client.connections", size), c.row("callers", amount(threads))}
	if client.Wait.Known() {
		f.Rows = append(f.Rows, c.timeRow("pool wait", "client.wait", client.Wait))
	}
	f.Consequence = "When the other side slows down, callers queue for a connection far longer than any read timeout."
	isFinding := c.judgeClientPool(client, size, threads, &f)
	if !isFinding {
		return
	}
	if client.Doubt.IsRare() && !client.Total.Written() && !client.PerRoute.Written() {
		f.Severity, f.Consequence = model.Note, fmt.Sprintf("It is called %s.", client.Doubt)
	}
	c.report("pool", f)
}

// judgeClientPool words a finding about a client with more callers than connections, and reports whether it is one.
func (c scope) judgeClientPool(client model.RemoteClient, size model.Count, threads int, f *model.Finding) bool {
	limit := fmt.Sprintf("%s makes at most %s to one host at once", client.Engine, model.Plural(size.V, "call"))
	workers := c.outnumbering(client, size)
	switch {
	case client.Unshareable:
		f.Message = "threads share a BasicHttpClientConnectionManager, which serves one call at a time"
		f.Consequence, f.Help = "The second call at the same time fails.", "use a PoolingHttpClientConnectionManager"
	case client.Total.Written() && !client.PerRoute.Written() && client.Total.V > size.V && client.OneHost:
		f.Message = fmt.Sprintf("the pool's total is raised to %d, but %s", client.Total.V, limit)
		f.Help = fmt.Sprintf("set the limit for each route to %d as well", client.Total.V)
	case client.PerRoute.Written() && client.PerRoute.V > client.Total.V:
		f.Message = fmt.Sprintf("the limit for a route is raised to %d, but the pool's total is %d", client.PerRoute.V,
			size.V)
		f.Help = fmt.Sprintf("set the total to at least %d", client.PerRoute.V)
	case workers != nil:
		running := capacity.Running(workers).V
		f.Message = fmt.Sprintf("%d threads of %s call through it, but %s", running, workers.Name, limit)
		f.Consequence = "Most of the threads only wait for a connection, so the work goes no faster than with a few."
		f.Help = fmt.Sprintf("set its limit for each route and its total to %d", running)
	case isLeftSmall(client, size, threads):
		f.Message = "this client's pool is left at its default, so " + limit
		f.Consequence = "Every further caller waits for a connection, and no read timeout limits that wait."
		if model.Finite(client.Wait) && client.Wait.Written() {
			f.Consequence = fmt.Sprintf("Every further caller waits for a connection, and fails after %s.",
				span(client.Wait.V))
		}
		if client.Reach == model.ReachUnknown {
			f.Consequence += " How many threads call it was not seen."
		}
		f.Help = poolHelp(threads)
	case !c.queuesLong(client, size.V, threads):
		return false
	default:
		f.Message = fmt.Sprintf("requests can wait %s for a connection, since %s",
			lasting(queueTime(client, size.V, threads)), limit)
		f.Help = poolHelp(threads)
		isStated := size.Written() || client.Wait.Written()
		everyRequest := slices.ContainsFunc(client.Entries, func(e model.Entry) bool { return e.Filter })
		isProven := isStated && model.Finite(capacity.RequestDeadline(c.service).Duration)
		isWaitForgotten := client.HandBuilt && !client.Wait.Written()
		if !everyRequest && size.V > tinyPool && !isProven && !isWaitForgotten {
			f.Severity = model.Note
		}
	}
	return true
}

// isLeftSmall reports whether the code builds a pool for a crowd of threads and does not size it.
func isLeftSmall(client model.RemoteClient, size model.Count, threads int) bool {
	if !client.HandBuilt || size.Written() || threads <= crowdFactor*size.V {
		return false
	}
	if size.V <= tinyPool {
		return true
	}
	isLimited := model.Finite(client.Limited) && client.Limited.V < longPoolWait
	mayServeRequests := len(byRequests(client.Entries)) > 0 || client.Reach == model.ReachUnknown
	return mayServeRequests && !isLimited && client.Wait.Known() && client.Wait.V >= longPoolWait
}

// usualThreads stands for the callers where nothing limits their number.
const usualThreads = 200

// poolHelp puts the size first, since a short wait for a small pool fails calls that succeed today.
func poolHelp(threads int) string {
	return fmt.Sprintf("raise its limit for each route and its total to %d, or to what the other side can take, "+
		"and then give it a pool wait of about a second", min(threads, usualThreads))
}

// outnumbering returns workers whose stated number is at least twice a client's default size, or nil.
func (c scope) outnumbering(client model.RemoteClient, size model.Count) *model.Workers {
	for _, entry := range client.Entries {
		threads := capacity.Entering(c.service, entry)
		isStated := threads.Written() && model.Bounded(threads)
		if entry.Workers != nil && !size.Written() && isStated && threads.V >= 2*size.V {
			return entry.Workers
		}
	}
	return nil
}

// queuesLong reports whether requests can wait for the client's pool until their caller has left.
func (c scope) queuesLong(client model.RemoteClient, size, threads int) bool {
	deadline := usualDeadline
	if known := capacity.RequestDeadline(c.service); model.Finite(known.Duration) {
		deadline = known.V
	}
	if len(byRequests(client.Entries)) == 0 || model.Finite(client.Limited) && client.Limited.V < deadline {
		return false
	}
	return threads > crowdFactor*size && client.Wait.Known() && queueTime(client, size, threads) >= deadline
}

// queueTime is how long the last caller waits when each call before it takes its whole read timeout.
func queueTime(client model.RemoteClient, size, threads int) time.Duration {
	waiters := threads - size
	if client.Waiters.Known() && client.Waiters.V >= 0 {
		waiters = min(waiters, client.Waiters.V)
	}
	if !model.Finite(client.Timeout) {
		return client.Wait.V
	}
	rounds := (waiters + size - 1) / size
	return min(client.Wait.V, model.Scale(float64(rounds), client.Timeout.V))
}

func clientPoolSize(client model.RemoteClient) model.Count { return capacity.ClientPoolSize(client) }
