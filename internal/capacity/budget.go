// Package capacity holds the arithmetic that rules, reports and fixes share.
package capacity

import (
	"cmp"
	"fmt"
	"slices"

	"poolcheck/internal/model"
)

// HeadroomPercent is the share of a limit that should stay free for migrations, consoles and monitoring.
const HeadroomPercent = 10

// Scope is what a Budget's limit belongs to.
type Scope uint8

// The limits that connections count against.
const (
	Server         Scope = iota
	Account              // a role's or a database's connection limit
	PoolerClients        // a pooler's limit on clients
	PoolerSessions       // the server connections of a pooler in session mode, one for each client
)

// Budget is a limit on connections and everything that counts against it in one deployment.
type Budget struct {
	Deployment *model.Deployment
	Scope      Scope
	Name       string
	Product    string // "PostgreSQL", "PgBouncer"
	Database   *model.Database

	Limit        model.Count
	Reserved     []model.Count
	Usable       int
	UsableAtBest int // above Usable where the limit is only known within a range

	Demands   []Demand
	Uncounted []*model.Client // those whose pool size is not stated
}

// Demand is the connections that one pool, client or pooler wants.
type Demand struct {
	Name      string
	Service   *model.Service // nil for other clients
	Pool      *model.Pool    // nil for other clients
	Target    model.Target
	Instances model.Instances // unknown counts as 1
	Each      model.Count
	Steady    int
	Peak      int
}

// Steady is the demand with every autoscaler at its maximum.
func (b *Budget) Steady() int { return total(b.Demands, func(d Demand) int { return d.Steady }) }

// Peak is the demand while everything is rolled out at once and every job runs.
func (b *Budget) Peak() int { return total(b.Demands, func(d Demand) int { return d.Peak }) }

// Comfortable is the most demand that leaves the headroom free.
func (b *Budget) Comfortable() int { return b.Usable * (100 - HeadroomPercent) / 100 }

// Strain is how a budget's demand compares with its limit.
type Strain uint8

// The strains, lightest first.
const (
	Fits       Strain = iota
	Tight             // a server's headroom is taken
	OverAtPeak        // only during a rollout, or while jobs run
	MaybeOver         // inside the uncertain range of a managed class
	Over
)

// Strain returns the worst that is true of the budget.
func (b *Budget) Strain() Strain {
	switch steady := b.Steady(); {
	case steady > b.UsableAtBest:
		return Over
	case steady > b.Usable:
		return MaybeOver
	case b.Peak() > b.Usable:
		return OverAtPeak
	case steady > b.Comfortable() && b.Scope == Server:
		return Tight
	}
	return Fits
}

// MostInstances is how many instances of a service fit beside everything else.
func (b *Budget) MostInstances(service *model.Service) int {
	free, each := b.Usable, 0
	for _, demand := range b.Demands {
		if demand.Service == service {
			each += demand.Each.V
		} else {
			free -= demand.Steady
		}
	}
	return max(0, free) / max(1, each)
}

func total(demands []Demand, part func(Demand) int) int {
	sum := 0
	for _, demand := range demands {
		sum += part(demand)
	}
	return sum
}

// Budgets returns every known limit of a deployment that something counts against.
func Budgets(d *model.Deployment) []Budget {
	direct, pooled := map[*model.Database][]Demand{}, map[*model.Pooler][]Demand{}
	for _, demand := range demands(d) {
		if pooler := demand.Target.Pooler; pooler != nil {
			pooled[pooler] = append(pooled[pooler], demand)
		} else {
			direct[demand.Target.Database] = append(direct[demand.Target.Database], demand)
		}
	}
	var budgets []Budget
	for _, pooler := range d.Poolers {
		budgets = append(budgets, poolerBudgets(pooler, pooled[pooler])...)
		for _, backend := range pooler.Backends {
			if demand := serverDemand(pooler, backend, pooled[pooler]); demand.Peak > 0 {
				direct[backend.Database] = append(direct[backend.Database], demand)
			}
		}
	}
	for _, database := range d.Databases {
		budgets = append(budgets, serverBudget(d, database, direct[database]))
		budgets = append(budgets, accountBudgets(database, direct[database])...)
	}
	for i := range budgets {
		budgets[i].Deployment = d
	}
	return slices.DeleteFunc(budgets, func(b Budget) bool { return !model.Bounded(b.Limit) || len(b.Demands) == 0 })
}

func demands(d *model.Deployment) []Demand {
	var all []Demand
	for _, service := range d.Services {
		for _, pool := range service.Pools {
			demand := newDemand(service.Name, service.Instances, Connections(service, pool), pool.Target)
			demand.Service, demand.Pool = service, pool
			if service.Batch { // it runs only now and then
				demand.Steady = 0
			}
			if len(service.Pools) > 1 {
				demand.Name += " " + pool.Name
			}
			all = append(all, demand)
		}
	}
	for _, client := range d.Clients {
		all = append(all, newDemand(client.Name, client.Instances, client.Size, client.Target))
	}
	return slices.DeleteFunc(all, func(d Demand) bool { return !model.Bounded(d.Each) || d.Peak == 0 })
}

func newDemand(name string, instances model.Instances, each model.Count, target model.Target) Demand {
	steady := Instances(instances.Steady)
	return Demand{
		Name: name, Instances: instances, Each: each, Target: target,
		Steady: times(steady, each.V), Peak: times(max(steady, instances.Peak.V), each.V),
	}
}

// times multiplies counts; the result stops at Unlimited, so that sums of them cannot overflow.
func times(a, b int) int {
	return min(min(a, model.Unlimited)*min(b, model.Unlimited), model.Unlimited)
}

// Instances is a count of instances, where an unknown one is at least 1.
func Instances(count model.Count) int {
	if count.Known() {
		return count.V
	}
	return 1
}

// Connections is the most connections that one instance opens through a pool.
func Connections(s *model.Service, pool *model.Pool) model.Count {
	if pool.Kind == model.Unpooled || pool.Size.Known() && !model.Bounded(pool.Size) {
		return RequestThreads(s)
	}
	return pool.Size
}

func serverBudget(d *model.Deployment, database *model.Database, demands []Demand) Budget {
	b := Budget{
		Name: database.Name, Product: cmp.Or(string(database.Engine), "database"), Database: database,
		Limit: database.MaxConnections, Reserved: database.Reserved, Usable: usable(database), Demands: demands,
	}
	b.UsableAtBest = b.Usable + max(0, database.MaxAtBest-b.Limit.V)
	if database.OtherClients.V > 0 {
		b.Demands = append(slices.Clip(demands), newDemand("other clients", model.Instances{}, database.OtherClients, model.Target{}))
	}
	for _, client := range d.Clients {
		if client.Target.Database == database && client.Target.Pooler == nil && !client.Size.Known() && !database.OtherClients.Known() {
			b.Uncounted = append(b.Uncounted, client)
		}
	}
	return b
}

func usable(database *model.Database) int {
	slots := database.MaxConnections.V
	for _, reserved := range database.Reserved {
		slots -= reserved.V
	}
	return max(0, slots)
}

func accountBudgets(database *model.Database, demands []Demand) []Budget {
	var budgets []Budget
	seen := map[[2]string]bool{}
	for _, account := range slices.Backward(database.Accounts) {
		key := [2]string{account.Role, account.Database}
		if !account.Limit.Known() || seen[key] {
			continue
		}
		seen[key] = true
		members := matching(demands, func(d Demand) bool { return covers(account, d.Target) })
		groups := [][]Demand{members}
		if account.Role == "" && account.Database == "" {
			groups = byUser(members, "")
		}
		for _, group := range groups {
			b := limited(Account, database.Name, fmt.Sprintf("an account on %s", database.Engine), account.Limit, account.Limit.V, group)
			b.Database = database
			budgets = append(budgets, b)
		}
	}
	return budgets
}

func covers(account model.Account, target model.Target) bool {
	return (account.Role == "" || account.Role == target.User) && (account.Database == "" || account.Database == target.Name)
}

func limited(scope Scope, name, product string, limit model.Count, usable int, demands []Demand) Budget {
	return Budget{Scope: scope, Name: name, Product: product, Limit: limit, Usable: usable, UsableAtBest: usable, Demands: demands}
}

func matching(demands []Demand, keep func(Demand) bool) []Demand {
	return slices.DeleteFunc(slices.Clone(demands), func(d Demand) bool { return !keep(d) })
}

// byUser groups demands by their login, in order of appearance. A forced user replaces each one's own.
func byUser(demands []Demand, forced string) [][]Demand {
	var groups [][]Demand
	index := map[string]int{}
	for _, demand := range demands {
		user := cmp.Or(forced, demand.Target.User)
		if _, found := index[user]; !found {
			index[user], groups = len(groups), append(groups, nil)
		}
		groups[index[user]] = append(groups[index[user]], demand)
	}
	return groups
}
