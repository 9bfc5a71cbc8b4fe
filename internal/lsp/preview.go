package lsp

import (
	"bytes"
	"slices"

	"poolcheck/internal/analyze"
	"poolcheck/internal/model"
	"poolcheck/internal/source"
)

// settled is what the last run that was whole and not stopped has shown.
type settled struct {
	*analyze.Result
	diagnostics map[string][]diagnostic // by URI
	lines       map[string][]string     // of the files that have any
}

// editedSource returns the source files that differ from what the run has read.
func (s settled) editedSource(edits source.Edits) []string {
	var files []string
	for file, text := range edits {
		if s.Result == nil || !source.IsCode(file) {
			continue
		}
		was, err := s.Tree.Bytes(file)
		if err == nil && !bytes.Equal(was, text) {
			files = append(files, file)
		}
	}
	return files
}

// preview returns the diagnostics of an edited file while target is a run that was focused on it. Such a run misses
// many threads, and those may decide how grave a finding is. So it only adds the file's
// new alarms, and takes away the findings whose calls it has followed. The others stay as they were, or they would
// flicker at each keystroke.
func (p *project) preview(file string) []diagnostic {
	uri := p.uri(file)
	shown := []diagnostic{}
	move := lineMover(p.last.lines[file], p.lines(file))
	for _, d := range p.last.diagnostics[uri] {
		f := d.finding
		if f == nil || !f.Chain.Passes(file) || has(p.target.Findings, f) {
			d.Range.Start.Line, d.Range.End.Line = move(d.Range.Start.Line), move(d.Range.End.Line)
			shown = append(shown, d)
		}
	}
	for _, d := range p.diagnostics()[uri] {
		if d.finding != nil && d.Severity <= severityWarning && !has(p.last.Findings, d.finding) {
			shown = append(shown, d)
		}
	}
	return shown
}

func has(findings []model.Finding, wanted *model.Finding) bool {
	return slices.ContainsFunc(findings, func(f model.Finding) bool { return isSame(&f, wanted) })
}

// lineMover says where a line is after an edit, taking all that differs as one change.
func lineMover(before, after []string) func(line int) int {
	start := 0
	for start < min(len(before), len(after)) && before[start] == after[start] {
		start++
	}
	return func(line int) int {
		if line < start {
			return line
		}
		return max(start, line+len(after)-len(before))
	}
}
