package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"poolcheck/internal/model"
)

// Lists are cut to these lengths without --verbose.
const (
	maxNames = 4
	maxItems = 5
)

// Counts sums a run up.
type Counts struct {
	Errors      int `json:"errors"`
	Warnings    int `json:"warnings"`
	Notes       int `json:"notes"`
	Unchecked   int `json:"unchecked"`
	Silenced    int `json:"silenced"`
	Services    int `json:"services"`
	Deployments int `json:"deployments"`
	Skipped     int `json:"skipped"`
}

// Counts adds up all targets.
func (r *Report) Counts() Counts {
	var c Counts
	for _, f := range r.findings() {
		*[...]*int{model.Note: &c.Notes, model.Warning: &c.Warnings, model.Error: &c.Errors}[f.Severity]++
	}
	for _, t := range r.Targets {
		c.Services += len(t.deploymentsByModule())
		c.Deployments += len(t.Deployments)
		c.Skipped += len(t.Skipped)
		c.Unchecked += len(t.Unchecked)
		c.Silenced += t.Silenced
	}
	return c
}

// verdict is the last line of a report, and the only one when all is well.
func (r *Report) verdict() string {
	c := r.Counts()
	var known, gone, paired, open int
	var against []string
	for _, t := range r.Targets {
		for _, outcome := range t.Outcomes {
			known, gone, against = known+outcome.Known, gone+len(outcome.Gone), append(against, outcome.Against)
		}
		paired, open = paired+len(t.pairings()), open+len(r.unchecked(t))
	}
	found := cmp.Or(strings.Join(nonZero(count{c.Errors, "error", ""}, count{c.Warnings, "warning", ""}), " and "), "No problems")
	if len(against) > 0 {
		found += " beyond " + strings.Join(distinct(against), " and ")
	}
	line := fmt.Sprintf("%s in %s (%s)", found, model.Plural(c.Services, "service"), model.Plural(c.Deployments, "deployment"))
	rest := nonZero(count{c.Notes, "note", ""}, count{open, "check", " not made"}, count{c.Skipped, "deployment", " skipped"},
		count{paired, "pairing", " inferred"}, count{c.Silenced, "finding", " silenced"},
		count{known, "known finding", ""}, count{gone, "finding", " gone"})
	if len(rest) > 0 {
		line += "; " + strings.Join(rest, ", ")
	}
	return line + "."
}

type count struct {
	n          int
	noun, tail string
}

func nonZero(counts ...count) []string {
	var phrases []string
	for _, c := range counts {
		if c.n > 0 {
			phrases = append(phrases, model.Plural(c.n, c.noun)+c.tail)
		}
	}
	return phrases
}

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

func (r *Report) names(names []string) string {
	if r.Verbose {
		return strings.Join(names, ", ")
	}
	return shortList(names)
}

func shortList(names []string) string {
	if more := len(names) - maxNames; more > 1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxNames], ", "), more)
	}
	return strings.Join(names, ", ")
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
