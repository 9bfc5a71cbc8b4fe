package rules

import (
	"fmt"
	"slices"

	"poolcheck/internal/capacity"
	"poolcheck/internal/model"
)

var poolDeadlock = Rule{
	ID: "pool-deadlock", Severity: model.Error,
	Summary: "threads that each hold a connection while they wait for another from the same pool",
	service: func(c scope) {
		for _, pool := range c.service.Pools {
			switch {
			case pool.Kind == model.Unpooled || pool.Kind == model.R2DBC:
			case model.Bounded(pool.Size):
				c.checkNestings(pool)
			case !pool.Size.Known() && len(capacity.Nestings(c.service, pool)) > 0:
				c.unknown("threads take nested connections, and the pool size", pool.Size.Origin, "10")
			}
		}
	},
}

func (c scope) checkNestings(pool *model.Pool) {
	s := c.service
	nestings, alone := capacity.Nestings(s, pool), false
	proven := 0 // the highest minimum that the code has shown; a declared nesting up to it says nothing new
	for _, group := range byRepair(nestings) {
		nesting, minimum := group[0], capacity.DeadlockMinimum(group, s)
		if nesting.Cause == "" && minimum <= proven {
			continue
		}
		if alone = c.checkDeadlock(pool, group) || alone; !nesting.TableIDs && !nesting.Unsure && minimum != model.Unlimited {
			proven = max(proven, minimum)
		}
	}
	if !alone && (len(nestings) < 2 || !c.checkDeadlock(pool, nestings)) {
		c.listUnknownCrowds(pool, nestings)
	}
	threads := capacity.RequestThreads(s)
	if !s.Activity.Read && !s.ConnectionsPerThread.Known() && pool == s.Pools[0] && model.Bounded(threads) && threads.V >= pool.Size.V {
		c.unchecked(c.declare("connections-per-thread = 1"),
			"there is no source to read; safe unless a request nests: two connections each would need %d, and the pool has %d", threads.V+1, pool.Size.V)
	}
}

// byRepair puts together the nestings that switching open-in-view off repairs. Each other one stands alone.
func byRepair(nestings []model.Nesting) [][]model.Nesting {
	var groups [][]model.Nesting
	var besideView []model.Nesting
	for _, nesting := range nestings {
		if nesting.Cause == model.BesideView {
			besideView = append(besideView, nesting)
		} else {
			groups = append(groups, []model.Nesting{nesting})
		}
	}
	if besideView != nil {
		groups = append(groups, besideView)
	}
	return groups
}

// listUnknownCrowds lists the nestings that threads of unknown number reach.
func (c scope) listUnknownCrowds(pool *model.Pool, nestings []model.Nesting) {
	for _, nesting := range nestings {
		for _, entry := range nesting.Entries {
			if threads := capacity.Entering(c.service, entry); !threads.Known() {
				who := "request"
				if entry.Workers != nil {
					who = entry.Workers.Name
				}
				c.unchecked("", "the pool of %d deadlocks if over %d %s threads take nested connections, and their number is unknown%s",
					pool.Size.V, safeThreads(pool, nesting.Connections), who, because(threads.Origin))
				return
			}
		}
	}
}

// safeThreads is the most threads that may each hold so many connections of a pool.
func safeThreads(pool *model.Pool, connections int) int { return (pool.Size.V - 1) / (connections - 1) }

// checkDeadlock reports nestings that together can drain the pool.
func (c scope) checkDeadlock(pool *model.Pool, nestings []model.Nesting) bool {
	minimum := capacity.DeadlockMinimum(nestings, c.service)
	if pool.Size.V >= minimum {
		return false
	}
	crowds := capacity.Crowds(nestings, c.service)
	slices.SortStableFunc(crowds, func(a, b capacity.Crowd) int { return b.Threads.V - a.Threads.V })
	nesting, largest := nestings[0], crowds[0]
	f := model.Finding{
		Severity: model.Error, At: nesting.At, Chain: largest.Chain, Subject: method(largest.Chain), Measure: int64(minimum - pool.Size.V),
		Message: fmt.Sprintf("%s can each hold %d connections at once, which needs a pool of %d, and it has %d",
			model.Plural(largest.Threads.V, "thread"), largest.Connections, minimum, pool.Size.V),
		Consequence: "One burst leaves every connection with a thread that waits for another. All of them stall until the pool wait runs out, and so does every other request.",
		Help:        deadlockHelp(nesting, pool, largest.Connections, minimum),
	}
	if minimum == model.Unlimited {
		f.Message = fmt.Sprintf("any number of threads can each hold %d connections at once, and the pool has %d", largest.Connections, pool.Size.V)
	} else if len(crowds) > 1 {
		f.Message = fmt.Sprintf("threads that hold up to %d connections at once need a pool of %d, and it has %d", largest.Connections, minimum, pool.Size.V)
	}
	if slices.ContainsFunc(nestings, func(n model.Nesting) bool { return n.TableIDs || n.Unsure }) {
		f.Severity = model.Warning
	}
	for _, crowd := range crowds {
		f.Rows = append(f.Rows, c.crowdRow(crowd))
	}
	if minimum < model.Unlimited {
		f.Rows = append(f.Rows, c.row("minimum", amount(minimum)+", with one to finish"))
	}
	f.Rows = append(f.Rows, c.sizeRow(pool))
	c.report("nesting", c.placeDeadlock(f, pool, nestings))
	return true
}

// placeDeadlock moves a finding to a setting, where that is the line to edit.
func (c scope) placeDeadlock(f model.Finding, pool *model.Pool, nestings []model.Nesting) model.Finding {
	switch s := c.service; nestings[0].Cause {
	case "": // declared
		f.At, f.Rows = pool.Size.Pos, append(f.Rows, c.countRow("each holds", "connections-per-thread", s.ConnectionsPerThread))
	case model.BesideView:
		f.At, f.Rows, f.Message = s.OpenInView.Pos, append(f.Rows, c.openInViewRow()), "under open-in-view "+f.Message
		for _, nesting := range nestings {
			f.Related = append(f.Related, nesting.At)
		}
	}
	return f
}

func (c scope) crowdRow(crowd capacity.Crowd) model.Row {
	label, key := "requests", model.FactKey("server.threads")
	if crowd.Workers != nil {
		label, key = crowd.Workers.Name, "workers.threads"
	}
	text := "unlimited threads"
	if model.Bounded(crowd.Threads) {
		text = fmt.Sprintf("%s × (%d − 1) = %d", model.Plural(crowd.Threads.V, "thread"), crowd.Connections, crowd.Threads.V*(crowd.Connections-1))
	}
	return c.row(label, text, model.CountOf(key, crowd.Threads))
}

func deadlockHelp(nesting model.Nesting, pool *model.Pool, connections, minimum int) string {
	var help string
	switch {
	case nesting.TableIDs:
		help = "take ids from an identity column or a real sequence"
	case nesting.Cause == model.AfterCommit:
		help = "run this before the commit (phase = BEFORE_COMMIT) or on another thread (@Async); only dropping REQUIRES_NEW would lose its writes"
	case nesting.Cause == model.BesideView:
		help = "set spring.jpa.open-in-view to false, or run the JDBC call inside a transaction"
	default:
		help = "remove the nesting: join the outer transaction, or run the inner work after it has ended"
	}
	if safe := safeThreads(pool, connections); safe > 0 {
		help += fmt.Sprintf("; else let at most %s in at once, from outside the transaction", model.Plural(safe, "thread"))
	}
	if minimum < model.Unlimited {
		help += fmt.Sprintf("; a pool of %d is the last resort", minimum)
	}
	return help
}
