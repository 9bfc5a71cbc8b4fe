// Package compare tells new and worse findings from those of a baseline or of an earlier revision.
package compare

import (
	"cmp"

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
	Message  string       `json:"message"`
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

// likenesses are the ways in which an entry may be the same finding as another, closest first.
// Each keeps the fields that must be equal.
var likenesses = []func(Entry) Entry{
	func(e Entry) Entry { return Entry{"", e.Rule, e.Subject, e.File, e.Severity, e.Measure, ""} },
	func(e Entry) Entry { return Entry{Rule: e.Rule, Subject: e.Subject, File: e.File} },
	func(e Entry) Entry { return Entry{Rule: e.Rule, Subject: e.Subject} },               // its cause has moved to another file
	func(e Entry) Entry { return Entry{Rule: e.Rule, File: e.File, Message: e.Message} }, // its method or module was renamed
}

// Subtract returns the findings that are new or worse than the earlier ones, in their order.
func Subtract(findings []model.Finding, earlier []Entry) (fresh []model.Finding, outcome Outcome) {
	today := Entries("", findings)
	matches, gone := match(today, earlier)
	for i, old := range matches {
		if old == nil || cmp.Or(cmp.Compare(today[i].Severity, old.Severity), cmp.Compare(today[i].Measure, old.Measure)) > 0 {
			fresh = append(fresh, findings[i])
		}
	}
	return fresh, Outcome{Known: len(findings) - len(fresh), Gone: gone}
}

// match returns the earlier entry, if any, for each of today's, and those that are left over. Each answers for one.
func match(today, earlier []Entry) (matches []*Entry, left []Entry) {
	matches, taken := make([]*Entry, len(today)), make([]bool, len(earlier))
	for _, like := range likenesses {
		waiting := map[Entry][]int{}
		for j, old := range earlier {
			if !taken[j] {
				waiting[like(old)] = append(waiting[like(old)], j)
			}
		}
		for i, e := range today {
			if queue := waiting[like(e)]; matches[i] == nil && len(queue) > 0 {
				matches[i], taken[queue[0]], waiting[like(e)] = &earlier[queue[0]], true, queue[1:]
			}
		}
	}
	for j, old := range earlier {
		if !taken[j] {
			left = append(left, old)
		}
	}
	return matches, left
}
