package fix

import (
	"fmt"
	"slices"
	"strings"

	"poolcheck/internal/capacity"
	"poolcheck/internal/model"
)

// shrinkPools asks for pool sizes that fit every budget that has a finding.
func (r *round) shrinkPools() {
	if r.alarms[fewerConnections.rule()] == nil {
		return
	}
	for _, b := range r.result.Budgets() {
		if r.overdrawn(&b) {
			r.shrink(b)
		}
	}
	smallest := map[site]int{}
	for at, wishes := range r.wishes {
		smallest[at] = int(slices.MinFunc(wishes, func(a, b wish) int { return int(a.amount - b.amount) }).amount)
	}
	// A size reaches every deployment that reads it, so each of those has a say.
	r.eachService(func(d *model.Deployment, s *model.Service) {
		for _, pool := range s.Pools {
			if size, shrinks := smallest[r.siteOf(pool.Size.Origin)]; shrinks {
				r.follow(d, s, pool, size)
			}
		}
	})
}

func (r *round) overdrawn(b *capacity.Budget) bool {
	return b.Strain() != capacity.Fits && r.alarmed(fewerConnections, b.Deployment, nil, func(f *model.Finding) bool {
		return f.At == b.Limit.Pos || slices.ContainsFunc(b.Demands, func(d capacity.Demand) bool { return d.Each.Pos == f.At })
	})
}

// shrink fits one budget. A pool that cannot be edited stays as it is, and the others make room
// for it unless that takes more than half of what would be theirs.
func (r *round) shrink(b capacity.Budget) {
	fair, fits := b.Shrink()
	if !fits {
		r.hold(fewerConnections, b.Limit.Pos, collision(&b, fair))
		return
	}
	wishFor := func(demand capacity.Demand, size int, why string) wish {
		return wish{goal: fewerConnections, service: demand.Service, origin: demand.Each.Origin, amount: int64(size), why: why}
	}
	var stuck []wish
	b.Demands = slices.Clone(b.Demands)
	for i, demand := range b.Demands {
		if fair[i] < demand.Each.V && r.obstacle(demand.Each.Origin) != "" {
			stuck, b.Demands[i].Pool = append(stuck, wishFor(demand, fair[i], "")), nil
		}
	}
	sizes, fits := b.Shrink()
	for i := range sizes {
		fits = fits && sizes[i]*2 >= fair[i]
	}
	if !fits {
		for _, w := range stuck {
			r.holdWish(w, r.obstacle(w.origin))
		}
		return
	}
	why := fmt.Sprintf("%s %q accepts %d, and the peak falls from %d to %d connections", b.Product, b.Name, b.Usable, b.Peak(), b.PeakWith(sizes))
	if len(stuck) > 0 {
		why += fmt.Sprintf("; %s keeps its pool, since %s", stuck[0].service.Name, r.obstacle(stuck[0].origin))
	}
	for i, demand := range b.Demands {
		if sizes[i] < demand.Each.V {
			r.ask(wishFor(demand, sizes[i], why))
		}
	}
}

// collision names the largest of the demands that do not fit together even at their smallest.
func collision(b *capacity.Budget, floors []int) string {
	const named = 4
	order := make([]int, len(floors))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return b.Demands[j].PeakWith(floors[j]) - b.Demands[i].PeakWith(floors[i]) })
	var parts []string
	for _, i := range order[:min(named, len(order))] {
		demand, reason := b.Demands[i], "not a pool of a service"
		if demand.Shrinkable() {
			if _, reason = capacity.Floor(demand.Service, demand.Pool); reason == "" {
				reason = "two connections for each instance"
			}
		}
		parts = append(parts, fmt.Sprintf("%s needs %d (%s)", demand.Name, demand.PeakWith(floors[i]), reason))
	}
	if len(order) > named {
		parts = append(parts, fmt.Sprintf("and %d more", len(order)-named))
	}
	return fmt.Sprintf("no pool sizes fit: %s %q has room for %d with %d%% to spare, but the peak is at least %d: %s",
		b.Product, b.Name, b.Comfortable(), capacity.HeadroomPercent, b.PeakWith(floors), strings.Join(parts, ", "))
}

// follow keeps a pool working at its new size: above its floor, and with no minimum above its maximum.
func (r *round) follow(d *model.Deployment, s *model.Service, pool *model.Pool, size int) {
	at := r.siteOf(pool.Size.Origin)
	if floor, reason := capacity.Floor(s, pool); size < floor {
		r.refuse(at, fmt.Sprintf("%s in %s needs %d for %s", s.Name, d.Name, floor, reason))
	}
	// The other pools lower such a minimum by themselves.
	refusesToStart := pool.Kind == model.Druid || pool.Kind == model.R2DBC
	for _, minimum := range []model.Count{pool.MinIdle, pool.InitialSize} {
		switch obstacle := r.obstacle(minimum.Origin); {
		case !minimum.Known() && minimum.Key != "" && refusesToStart:
			r.refuse(at, fmt.Sprintf("%s does not start with a larger %s, whose value is unknown", pool.Kind, minimum.Key))
		case minimum.V <= size, !refusesToStart && (!minimum.Written() || obstacle != ""):
		case obstacle != "":
			r.refuse(at, fmt.Sprintf("%s does not start with a larger %s, where %s", pool.Kind, minimum.Key, obstacle))
		default:
			r.ask(wish{goal: fewerConnections, service: s, origin: minimum.Origin, amount: int64(size), why: "it may not exceed the pool's new size"})
		}
	}
}
