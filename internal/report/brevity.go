package report

import (
	"path"

	"poolcheck/internal/model"
	"poolcheck/internal/source"
)

// maxAlike is the most findings with the same words that the text spells out one by one.
const maxAlike = 3

// A group is a finding that is spelt out, and the places of those that would read the same.
type group struct {
	target  *Target
	first   *model.Finding
	repeats []model.Pos
}

// groups returns the findings that the text shows, worst first.
func (r *Report) groups() []group {
	type wording struct {
		target        *Target
		severity      model.Severity
		message, help string
	}
	counts := map[wording]int{}
	for t, f := range r.findings() {
		counts[wording{t, f.Severity, f.Message, f.Help}]++
	}
	var groups []group
	firsts := map[wording]int{}
	for t, f := range r.findings() {
		words := wording{t, f.Severity, f.Message, f.Help}
		if i, told := firsts[words]; told && counts[words] > maxAlike && !r.Verbose {
			groups[i].repeats = append(groups[i].repeats, f.At)
		} else if r.shows(f) {
			firsts[words], groups = len(groups), append(groups, group{target: t, first: f})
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
