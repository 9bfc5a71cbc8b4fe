package capacity

import (
	"slices"
	"time"

	"poolcheck/internal/model"
)

// Deadline is the time after which nobody waits for an answer.
type Deadline struct {
	model.Duration
	Who string // "nginx", "the client"
}

// PathDeadline is the shortest timeout on a path; on a tie, that of the hop nearest to the service.
func PathDeadline(path model.Path) Deadline {
	var deadline Deadline
	for _, hop := range slices.Backward(path.Hops) {
		if hop.Timeout.Known() && (!deadline.Known() || hop.Timeout.V < deadline.V) {
			deadline = Deadline{hop.Timeout, hop.Product}
		}
	}
	return deadline
}

// MainPath is the way most requests take: the catch-all, else the most generous. It has no hops where no proxy is known.
func MainPath(s *model.Service) model.Path {
	var main model.Path
	for _, path := range s.Paths {
		if main.Hops == nil || catchAll(path) && !catchAll(main) || catchAll(path) == catchAll(main) && patience(path) > patience(main) {
			main = path
		}
	}
	return main
}

func catchAll(path model.Path) bool {
	return !slices.ContainsFunc(path.Hops, func(hop *model.Route) bool { return hop.Path != "/" })
}

func patience(path model.Path) time.Duration {
	if deadline := PathDeadline(path); deadline.Known() {
		return deadline.V
	}
	return model.Forever
}

// ProxyDeadline is how long the proxies on the main path wait.
func ProxyDeadline(s *model.Service) Deadline {
	if s.ProxyTimeout.Known() {
		return Deadline{s.ProxyTimeout, "the proxy"}
	}
	return PathDeadline(MainPath(s))
}

// RequestDeadline is the shortest timeout of a service's client and of the proxies on its main path.
func RequestDeadline(s *model.Service) Deadline {
	proxy := ProxyDeadline(s)
	if s.ClientTimeout.Known() && (!proxy.Known() || s.ClientTimeout.V < proxy.V) {
		return Deadline{s.ClientTimeout, "the client"}
	}
	return proxy
}

// RequestPools returns the pools for which a request's thread waits: with no source, the primary one.
func RequestPools(s *model.Service) []*model.Pool {
	if s.Server.Kind == model.NoServer || s.Batch {
		return nil
	}
	var pools []*model.Pool
	for i, pool := range s.Pools {
		if (i == 0 || s.Activity.Read) && pool.Kind != model.R2DBC && !slices.Contains(s.Activity.UnusedPools, pool) {
			pools = append(pools, pool)
		}
	}
	return pools
}

// Session returns the server's limits on one of the pool's connections.
func Session(pool *model.Pool) model.SessionTimeouts {
	var session model.SessionTimeouts
	if database := pool.Target.Database; database != nil {
		session = database.Timeouts
		for _, account := range database.Accounts {
			if covers(account, pool.Target) {
				session.Statement = account.Timeouts.Statement.Or(session.Statement)
				session.Transaction = account.Timeouts.Transaction.Or(session.Transaction)
				session.Idle = account.Timeouts.Idle.Or(session.Idle)
			}
		}
	}
	session.Statement, session.Idle = pool.StatementTimeout.Or(session.Statement), pool.IdleLimit.Or(session.Idle)
	return session
}

// Limit is a timeout with its name in plain words.
type Limit struct {
	model.Duration
	Name string
	Key  model.FactKey
}

// StatementLimit is the server's limit on one statement.
func StatementLimit(pool *model.Pool) Limit {
	return Limit{Session(pool).Statement, "statement timeout", "database.statement-timeout"}
}

// QueryLimit is the application's limit on one statement.
func QueryLimit(pool *model.Pool) Limit {
	return Limit{Least(pool.QueryTimeouts...), "query timeout", "query.timeout"}
}

// TransactionLimit is the limit on a whole transaction, be it Spring's or the server's.
func TransactionLimit(timeout model.Duration, pool *model.Pool) Limit {
	return Limit{Least(timeout, Session(pool).Transaction), "transaction timeout", "transaction.timeout"}
}

// WorkLimit is how long a request may work once it has its connection: the transaction timeout if
// there is one, else the shorter of the query and statement timeouts.
func WorkLimit(s *model.Service, pool *model.Pool) Limit {
	if transaction := TransactionLimit(s.TransactionTimeout, pool); model.Finite(transaction.Duration) {
		return transaction
	}
	return tightest(QueryLimit(pool), StatementLimit(pool))
}

// CancelLimit is the shortest timeout that cancels a running statement on the server.
func CancelLimit(s *model.Service, pool *model.Pool) Limit {
	return tightest(TransactionLimit(s.TransactionTimeout, pool), QueryLimit(pool), StatementLimit(pool))
}

func tightest(limits ...Limit) Limit {
	var best Limit
	for _, limit := range limits {
		if model.Finite(limit.Duration) && (!best.Known() || limit.V < best.V) {
			best = limit
		}
	}
	return best
}

// Bounds on the pool wait that we advise. Measured under overload, a wait just under the deadline
// still lost half of the answers, and a short one lost none.
const (
	longestAdvisedWait = 3 * time.Second
	shortestWait       = 250 * time.Millisecond // HikariCP's floor
)

// AdvisedWait is a pool wait that leaves room for the work under the deadline. It fails where none does.
func AdvisedWait(deadline time.Duration, work model.Duration) (time.Duration, bool) {
	wait := min(longestAdvisedWait, deadline/2)
	if model.Finite(work) && work.V <= deadline {
		wait = min(wait, deadline-work.V)
	}
	if wait >= time.Second {
		wait = wait.Truncate(time.Second)
	}
	return wait.Truncate(shortestWait), wait >= shortestWait
}
