package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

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
	retold  bool // an earlier group has spelt out the same chain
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
		counts[advice{t, f.Severity, f.Rule, repair(f)}]++
	}
	var groups []group
	firsts := map[advice]int{}
	for t, f := range r.findings() {
		same := advice{t, f.Severity, f.Rule, repair(f)}
		if i, told := firsts[same]; told && counts[same] > maxAlike && !r.Verbose {
			groups[i].repeats = append(groups[i].repeats, f)
		} else if r.shows(f) {
			firsts[same], groups = len(groups), append(groups, group{target: t, first: f})
		}
	}
	if !r.Verbose {
		markRetold(groups)
	}
	return groups
}

func markRetold(groups []group) {
	type calls struct {
		target *Target
		steps  string
	}
	told := map[calls]bool{}
	for i, g := range groups {
		if chain := g.first.Chain; len(chain) > 2 {
			same := calls{g.target, fmt.Sprint(chain)}
			groups[i].retold, told[same] = told[same], true
		}
	}
}

// repair is a finding's help without the name of the key on its line, so that it is the same for every pool.
func repair(f *model.Finding) string {
	for _, row := range f.Rows {
		for _, fact := range row.Facts {
			if origin := fact.Origin; origin.Written() && origin.Pos == f.At && origin.Key != "" && f.Help != "" {
				return strings.ReplaceAll(f.Help, origin.Key, "")
			}
		}
	}
	return cmp.Or(f.Help, f.Message)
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

// Lists are cut to these lengths without --verbose.
const (
	maxNames = 4
	maxItems = 5
)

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

// maxRows is the most rows of one finding that are shown without --verbose.
const maxRows = 12

// rows returns a finding's arithmetic. The last row always stays, since it holds the limit.
func (r *Report) rows(f *model.Finding) []model.Row {
	more := len(f.Rows) - maxRows
	if more <= 1 || r.Verbose {
		return f.Rows
	}
	rest := model.Row{Label: "…", Text: fmt.Sprintf("%d more (--verbose)", more)}
	return slices.Replace(slices.Clone(f.Rows), maxRows-1, len(f.Rows)-1, rest)
}

// splitAt cuts a list after n items, unless the report is verbose or only one would be left over.
func splitAt[T any](r *Report, items []T, n int) (first, rest []T) {
	if r.Verbose || len(items) <= n+1 {
		return items, nil
	}
	return items[:n], items[n:]
}
