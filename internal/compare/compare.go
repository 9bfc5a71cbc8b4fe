// Package compare tells new and worse findings from those of a baseline or of an earlier revision.
package compare

import (
	"cmp"
	"slices"

	"poolcheck/internal/model"
)

// Entry is what is remembered of a finding.
type Entry struct {
	Path     string       `json:"path,omitempty"` // the checked folder, where one run checks several
	Rule     model.RuleID `json:"rule"`
	Subject  string       `json:"subject"`
	File     string       `json:"file"`
	Severity Severity     `json:"severity"`
	Measure  int64        `json:"measure"`
	Message  string       `json:"message"` // for the reader; it plays no part in matching
}

// Entries returns what to remember of the findings of one checked folder.
func Entries(path string, findings []model.Finding) []Entry {
	entries := make([]Entry, len(findings))
	for i, f := range findings {
		entries[i] = Entry{path, f.Rule, f.Subject, f.At.File, Severity(f.Severity), f.Measure, f.Message}
	}
	return entries
}

// Outcome is how findings compare with earlier ones.
type Outcome struct {
	Against string  // the baseline file or the revision
	Known   int     // findings that are no worse than they were
	Gone    []Entry // earlier findings that are no longer found
	Moves   []Move  // only against a revision
}

// Subtract returns the findings that are new or worse than the earlier ones, in their order.
// An entry answers for one finding: that of its own file, else one whose cause has moved to another.
func Subtract(findings []model.Finding, earlier []Entry) (fresh []model.Finding, outcome Outcome) {
	type identity struct {
		rule    model.RuleID
		subject string
	}
	unmatched := map[identity][]*Entry{}
	for i, e := range earlier {
		unmatched[identity{e.Rule, e.Subject}] = append(unmatched[identity{e.Rule, e.Subject}], &earlier[i])
	}
	matches, taken := make([]*Entry, len(findings)), map[*Entry]bool{}
	for _, accepts := range []func(*Entry, *model.Finding) bool{
		func(e *Entry, f *model.Finding) bool { return e.File == f.At.File && growth(e, f) == 0 },
		func(e *Entry, f *model.Finding) bool { return e.File == f.At.File },
		func(*Entry, *model.Finding) bool { return true },
	} {
		for i := range findings {
			if f := &findings[i]; matches[i] == nil {
				id := identity{f.Rule, f.Subject}
				if j := slices.IndexFunc(unmatched[id], func(e *Entry) bool { return accepts(e, f) }); j >= 0 {
					matches[i], taken[unmatched[id][j]] = unmatched[id][j], true
					unmatched[id] = slices.Delete(unmatched[id], j, j+1)
				}
			}
		}
	}
	for i, f := range findings {
		if matches[i] == nil || growth(matches[i], &f) > 0 {
			fresh = append(fresh, f)
		}
	}
	outcome.Known = len(findings) - len(fresh)
	for i, e := range earlier {
		if !taken[&earlier[i]] {
			outcome.Gone = append(outcome.Gone, e)
		}
	}
	return fresh, outcome
}

// growth is positive where the finding is worse than the entry, and negative where it is milder.
func growth(e *Entry, f *model.Finding) int {
	return cmp.Or(cmp.Compare(f.Severity, model.Severity(e.Severity)), cmp.Compare(f.Measure, e.Measure))
}
