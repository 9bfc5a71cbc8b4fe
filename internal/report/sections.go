package report

import (
	"fmt"
	"path"
	"slices"
)

// A section is a titled list at the end of a report.
type section struct {
	title string
	items []item
}

type item struct{ text, remedy string }

const remedyLead = "in poolcheck.toml, for example: "

// changes returns what moved or went since the revision or the baseline.
func (r *Report) changes() []section {
	var moved, gone []item
	for _, t := range r.Targets {
		for _, outcome := range t.Outcomes {
			for _, move := range outcome.Moves {
				moved = append(moved, item{text: fmt.Sprintf("%s in %s", move, r.qualified(t, move.Deployment))})
			}
			for _, entry := range outcome.Gone {
				gone = append(gone, item{text: fmt.Sprintf("%s: %s (was in %s)", entry.Rule, entry.Message, outcome.Against)})
			}
		}
	}
	return r.sections(section{"Moved", moved}, section{"No longer found", gone})
}

// coverage returns what was checked, skipped and paired, and what could not be checked.
func (r *Report) coverage() []section {
	var checked, skipped, parts []string
	var paired, unchecked []item
	for _, t := range r.Targets {
		for _, d := range t.Deployments {
			checked = append(checked, r.qualified(t, d.Name))
		}
		for _, d := range t.Skipped {
			skipped = append(skipped, r.qualified(t, d.Name))
		}
		for _, pairing := range t.pairings() {
			paired = append(paired, item{text: pairing})
		}
		unchecked = append(unchecked, r.unchecked(t)...)
		if t.Partial && len(t.Unchecked) > 0 {
			parts = append(parts, t.RepoDir)
		}
	}
	return r.sections(section{"Checked", r.oneItem(checked, "")}, section{"Skipped", r.oneItem(skipped, " (--env NAME or --all checks them)")},
		section{"Paired", paired}, section{"Not checked", unchecked},
		section{"Read", r.oneItem(parts, " only (a run from the repository's root also sees the files above)")})
}

// foldedNotes names the rules of the notes that are not shown.
func (r *Report) foldedNotes() []section {
	var names []string
	for _, f := range r.findings() {
		if !r.shows(f) {
			names = append(names, string(f.Rule))
		}
	}
	return r.sections(section{"Notes", r.oneItem(distinct(names), " (--verbose shows them)")})
}

func (t *Target) pairings() []string {
	var pairings []string
	for _, d := range t.Deployments {
		pairings = append(pairings, d.Pairings...)
	}
	return distinct(pairings)
}

func (r *Report) qualified(t *Target, name string) string { return path.Join(r.Label(t), name) }

// sections drops the empty ones and shortens the long ones.
func (r *Report) sections(all ...section) []section {
	all = slices.DeleteFunc(all, func(s section) bool { return len(s.items) == 0 })
	for i, s := range all {
		if more := len(s.items) - maxItems; more > 1 && !r.Verbose {
			all[i].items = slices.Replace(s.items, maxItems, len(s.items), item{text: fmt.Sprintf("and %d more (--verbose lists them)", more)})
		}
	}
	return all
}

func (r *Report) oneItem(names []string, tail string) []item {
	if len(names) == 0 {
		return nil
	}
	return []item{{text: r.names(names) + tail}}
}

// distinct drops repeated and empty strings, and keeps the order.
func distinct(all []string) []string {
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(all, func(s string) bool {
		repeated := seen[s]
		seen[s] = true
		return repeated
	})
}
