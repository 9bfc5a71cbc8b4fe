package compare

import (
	"fmt"
	"maps"
	"slices"

	"poolcheck/internal/analyze"
	"poolcheck/internal/model"
)

// Since returns what is new or worse after than before, which is the named revision. Each finding
// stands on the line that changed, and a check that can no longer be made counts as an error.
func Since(revision string, before, after *analyze.Result) ([]model.Finding, Outcome) {
	fresh, outcome := Subtract(after.Findings, Entries("", before.Findings))
	outcome.Against, outcome.Moves = revision, moves(before.Budgets(), after.Budgets())
	opened := newlyUnchecked(before.Unchecked, after.Unchecked)
	if len(fresh)+len(opened) == 0 {
		return nil, outcome
	}
	then, now := index(before), index(after)
	changed := changedPlaces(then, now)
	for i := range fresh {
		blame(&fresh[i], changed)
	}
	lost := lostChecks(revision, opened, then, now)
	// What can no longer be checked is not thereby repaired.
	outcome.Gone = slices.DeleteFunc(outcome.Gone, func(e Entry) bool {
		return slices.ContainsFunc(lost, func(f model.Finding) bool { return f.Rule == e.Rule })
	})
	return append(lost, fresh...), outcome
}

// A unit is a service in a deployment.
type unit struct{ deployment, module string }

// A snapshot holds the known facts of one revision.
type snapshot struct {
	units       []unit
	facts       map[unit][]model.Fact
	services    map[unit]*model.Service
	deployments map[string][]unit
}

func index(result *analyze.Result) snapshot {
	s := snapshot{facts: map[unit][]model.Fact{}, services: map[unit]*model.Service{}, deployments: map[string][]unit{}}
	for _, fact := range result.Facts() {
		if u := (unit{fact.Deployment, fact.Module}); fact.Origin.Known() {
			s.facts[u] = append(s.facts[u], fact)
		}
	}
	for _, d := range result.Deployments {
		for _, service := range d.Services {
			u := unit{d.Name, service.Module.Dir}
			s.units = append(s.units, u)
			s.services[u], s.deployments[d.Name] = service, append(s.deployments[d.Name], u)
		}
	}
	return s
}

const (
	steadyKey model.FactKey = "instances.steady"
	peakKey   model.FactKey = "instances.peak"
)

// changedPlaces maps the place of each number that differs from before to the line that made it differ.
func changedPlaces(then, now snapshot) map[model.Pos]model.Pos {
	changed, kept := map[model.Pos]model.Pos{}, map[model.Pos]bool{}
	for _, u := range now.units {
		var steady model.Pos // where the instance count changed, which also moves the peak
		for _, fact := range now.facts[u] {
			at := fact.Origin.Pos
			same := func(old model.Fact) bool {
				return old.Key == fact.Key && old.Of == fact.Of && old.Number == fact.Number
			}
			switch {
			case slices.ContainsFunc(then.facts[u], same):
				kept[at] = kept[at] || fact.Origin.Written() && fact.Key != peakKey
			case fact.Key == peakKey && steady.Valid():
				changed[at] = steady
			case fact.Origin.Written() && at.Valid():
				if changed[at] = at; fact.Key == steadyKey {
					steady = at
				}
			}
		}
	}
	// To a new service every number is new, even the database's limit that the others always had.
	maps.DeleteFunc(changed, func(_, line model.Pos) bool { return kept[line] })
	return changed
}

// blame moves a finding to the line that changed one of its numbers, unless its own line did.
func blame(f *model.Finding, changed map[model.Pos]model.Pos) {
	places := []model.Pos{f.At}
	for _, row := range f.Rows {
		for _, fact := range row.Facts {
			places = append(places, fact.Origin.Pos)
		}
	}
	for _, at := range append(places, f.Related...) {
		if line, found := changed[at]; found {
			f.At = line
			return
		}
	}
}

func newlyUnchecked(before, after []model.Unchecked) []model.Unchecked {
	old := map[model.Unchecked]bool{}
	for _, u := range before {
		u.At = model.Pos{}
		old[u] = true
	}
	return slices.DeleteFunc(slices.Clone(after), func(u model.Unchecked) bool {
		u.At = model.Pos{}
		return old[u]
	})
}

// needs lists the numbers without which a rule cannot judge a service.
var needs = map[model.RuleID][]model.FactKey{
	"connection-budget":        {"database.max-connections", "pool.size", steadyKey},
	"timeout-order":            {"proxy.timeout", "client.timeout", "pool.wait"},
	"pool-deadlock":            {"pool.size", "server.threads"},
	"virtual-threads-bulkhead": {"pool.size", "server.virtual-threads"},
}

// lostChecks returns a finding for each open check that lacks a number which the revision had.
// A check that was never possible, as for a new service, is no loss.
func lostChecks(revision string, opened []model.Unchecked, then, now snapshot) []model.Finding {
	inherited := map[string][]model.Fact{} // by module, from deployments that have gone or been renamed
	for u, facts := range then.facts {
		if now.services[u] == nil {
			inherited[u.module] = append(inherited[u.module], facts...)
		}
	}
	var lost []model.Finding
	bySubject := map[string]int{}
	for _, open := range opened {
		for _, u := range now.deployments[open.Deployment] {
			if open.Module != "" && open.Module != u.module {
				continue
			}
			had, existed := then.facts[u]
			if !existed {
				had = inherited[u.module]
			}
			if !slices.ContainsFunc(needs[open.Rule], func(key model.FactKey) bool { return has(had, key) && !has(now.facts[u], key) }) {
				continue
			}
			f := lostCheck(revision, open, now.services[u])
			if _, seen := bySubject[f.Subject]; !seen {
				bySubject[f.Subject], lost = len(lost), append(lost, f)
			}
			merged := &lost[bySubject[f.Subject]]
			merged.Modules, merged.Deployments = including(merged.Modules, u.module), including(merged.Deployments, u.deployment)
		}
	}
	return lost
}

func has(facts []model.Fact, key model.FactKey) bool {
	return slices.ContainsFunc(facts, func(f model.Fact) bool { return f.Key == key })
}

func including(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

func lostCheck(revision string, open model.Unchecked, service *model.Service) model.Finding {
	f := model.Finding{
		Rule: open.Rule, Severity: model.Error, At: open.At, Subject: fmt.Sprintf("unchecked %s: %s", open.Rule, open.Reason),
		Message:     fmt.Sprintf("this could be checked at %s, but now %s", revision, open.Reason),
		Consequence: "A fault here would pass unseen.",
		Help:        "restore what linked the files",
	}
	if !f.At.Valid() {
		f.At = service.At
	}
	if open.Remedy != "" {
		f.Help += ", or declare it in poolcheck.toml, as in " + open.Remedy
	}
	return f
}
