package report

import (
	"cmp"
	"path"

	"poolcheck/internal/model"
	"poolcheck/internal/source"
)

// maxAlike is the most findings with the same advice that the text spells out one by one.
const maxAlike = 3

// A group is a finding that is spelt out, and the others that call for the same repair.
type group struct {
	target  *Target
	first   *model.Finding
	repeats []*model.Finding
}

// groups returns the findings that the text shows, worst first.
func (r *Report) groups() []group {
	type advice struct {
		target   *Target
		severity model.Severity
		rule     model.RuleID
		help     string
	}
	counts := map[advice]int{}
	for t, f := range r.findings() {
		counts[advice{t, f.Severity, f.Rule, cmp.Or(f.Help, f.Message)}]++
	}
	var groups []group
	firsts := map[advice]int{}
	for t, f := range r.findings() {
		same := advice{t, f.Severity, f.Rule, cmp.Or(f.Help, f.Message)}
		if i, told := firsts[same]; told && counts[same] > maxAlike && !r.Verbose {
			groups[i].repeats = append(groups[i].repeats, f)
		} else if r.shows(f) {
			firsts[same], groups = len(groups), append(groups, group{target: t, first: f})
		}
	}
	return groups
}

// citations returns how the text names the lines behind a finding. Source code goes by its base
// name, as in a stack trace, and so does a file whose path has been given, unless two share that name.
func (r *Report) citations(t *Target, f *model.Finding) func(model.Pos) model.Pos {
	if r.Verbose {
		return t.Local
	}
	owners, shared := map[string]string{}, map[string]bool{}
	for _, at := range f.Cited() {
		name := path.Base(at.File)
		if owner, taken := owners[name]; taken && owner != at.File {
			shared[name] = true
		}
		owners[name] = at.File
	}
	given := map[string]bool{f.At.File: true}
	return func(at model.Pos) model.Pos {
		if name := path.Base(at.File); at.File != "" && !shared[name] && (given[at.File] || source.IsCode(at.File)) {
			at.File = name
			return at
		}
		given[at.File] = true
		return t.Local(at)
	}
}
