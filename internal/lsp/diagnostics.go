package lsp

import (
	"path/filepath"
	"slices"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/internal/report"
)

const sourceName = "poolcheck"

var severities = [...]severity{model.Note: severityHint, model.Warning: severityWarning, model.Error: severityError}

// diagnostics returns the findings of every file, by URI. An open file also shows the findings elsewhere that rest
// on it, as a budget rests on a replica count, and the checks that could not be made in it.
func (p *project) diagnostics() map[string][]diagnostic {
	byURI := map[string][]diagnostic{}
	add := func(at model.Pos, d diagnostic) {
		uri := p.uri(at.File)
		d.Range = p.span(at)
		d.Source = sourceName
		byURI[uri] = append(byURI[uri], d)
	}
	if fault := p.fault(); fault != nil {
		message := report.Inert(strings.TrimSuffix(fault.Message+"; "+fault.Help, "; "))
		add(fault.At, diagnostic{Severity: severityError, Message: message})
	}
	if p.target == nil {
		return byURI
	}
	untold := p.countCitations()
	for i := range p.target.Findings {
		f := &p.target.Findings[i]
		message := strings.Join((&report.Report{}).Details(p.target, f), "\n")
		for _, at := range p.shownAt(f) {
			d := diagnostic{Severity: severities[f.Severity], Code: string(f.Rule), Message: message, finding: f}
			if at != f.At { // the worst finding of a rule stands for all that cite the line
				count := untold[ruleAt(f, at)]
				if count == 0 {
					continue
				}
				delete(untold, ruleAt(f, at))
				d.Severity = max(d.Severity, severityInformation)
				if count > 1 {
					d.Message += "\nthis line bears on " + model.Plural(count-1, "more finding") + " of this rule"
				}
			}
			d.Related = p.related(f, at)
			add(at, d)
		}
	}
	told := map[model.Unchecked]bool{}
	for _, u := range p.target.Unchecked {
		u.Module = ""
		u.Deployment = ""
		u.Remedy = ""
		if !told[u] && p.isOpen(u.At.File) {
			message := report.Inert("not checked: " + u.Reason)
			add(u.At, diagnostic{Severity: severityHint, Code: string(u.Rule), Message: message})
		}
		told[u] = true
	}
	return byURI
}

// A ruleOnLine is what a line shows once, however many of the rule's findings are about it.
type ruleOnLine struct {
	rule model.RuleID
	file string
	line int
}

func ruleAt(f *model.Finding, at model.Pos) ruleOnLine { return ruleOnLine{f.Rule, at.File, at.Line} }

// countCitations counts the findings that are shown on a line which is not their own.
func (p *project) countCitations() map[ruleOnLine]int {
	counts := map[ruleOnLine]int{}
	for i := range p.target.Findings {
		f := &p.target.Findings[i]
		for _, at := range p.shownAt(f) {
			if at != f.At {
				counts[ruleAt(f, at)]++
			}
		}
	}
	return counts
}

func (p *project) isOpen(name string) bool {
	_, open := p.state.documents[filepath.Join(p.dir, name)]
	return open
}

// shownAt returns a finding's own place, and the first that it cites in each other open file.
func (p *project) shownAt(f *model.Finding) []model.Pos {
	var places []model.Pos
	for _, at := range f.Cited() {
		isNewFile := !slices.ContainsFunc(places, func(shown model.Pos) bool { return shown.File == at.File })
		if at.Valid() && isNewFile && (at == f.At || p.isOpen(at.File)) {
			places = append(places, at)
		}
	}
	return places
}

// related links a finding's other places, each with the part that it plays.
func (p *project) related(f *model.Finding, shown model.Pos) []related {
	var links []related
	linked := map[model.Pos]bool{shown: true}
	link := func(at model.Pos, message string) {
		if at.Valid() && !linked[at] {
			links = append(links, related{location{p.uri(at.File), p.span(at)}, report.Inert(message)})
		}
		linked[at] = true
	}
	for _, row := range f.Rows {
		for _, fact := range row.Facts {
			if fact.Origin.Written() {
				link(fact.Origin.Pos, row.Label+": "+string(fact.Key))
			}
		}
	}
	for _, step := range f.Chain {
		link(step.At, step.Label)
	}
	for _, at := range f.Related {
		link(at, "the same cause")
	}
	link(f.At, "the finding's own line")
	return links
}
