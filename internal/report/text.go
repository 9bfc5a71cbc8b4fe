package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"poolcheck/internal/model"
)

// Text writes the report that people read.
func Text(w io.Writer, r *Report) error {
	out := &terminal{colored: r.Color}
	tone := good
	for t, f := range r.findings() {
		if r.shows(f) {
			if out.Len() == 0 && f.Severity > model.Note {
				tone = severityStyles[f.Severity]
			}
			out.finding(r, t, f)
		}
	}
	sections := r.changes()
	if allWell := out.Len() == 0 && r.Counts().Unchecked == 0; r.Verbose || !allWell {
		sections = slices.Concat(sections, r.foldedNotes(), r.coverage())
	}
	if len(sections) > 0 && !r.Quiet {
		out.sections(sections)
	}
	out.linef("%s", out.paint(tone, r.verdict()))
	return out.flush(w)
}

func (t *terminal) finding(r *Report, target *Target, f *model.Finding) {
	tone := severityStyles[f.Severity]
	t.linef("%s%s", t.paint(tone, fmt.Sprintf("%s[%s]", f.Severity, f.Rule)), t.paint(strong, ": "+f.Message))
	if at := target.Local(f.At); at.Valid() {
		t.linef("  %s %s:%d", t.paint(frame, "-->"), t.paint(plain, at.String()), max(at.Column, 1))
		t.excerpt(excerptAt(target.Tree, f.At), at.Line, tone)
	}
	var rows, steps [][]string
	for _, row := range r.rows(f) {
		rows = append(rows, []string{row.Label, row.Text, sources(row, target.Local)})
	}
	t.table("   ", []style{plain, plain, faint}, rows)
	for i, step := range f.Chain {
		steps = append(steps, []string{strings.Repeat("→ ", min(i, 1)) + describeStep(step), target.Local(step.At).String()})
	}
	t.table("   ", []style{plain, faint}, steps)
	if f.Consequence != "" {
		t.linef("  %s", t.paint(plain, f.Consequence))
	}
	if len(f.Related) > 0 {
		t.linef("  %s %s", t.paint(strong, "also at:"), t.paint(plain, r.names(places(f.Related, target.Local))))
	}
	if len(target.Deployments) > 1 && len(f.Deployments) > 0 {
		t.linef("  %s %s", t.paint(strong, "in:"), t.paint(plain, r.names(f.Deployments)))
	}
	if f.Help != "" {
		t.linef("  %s %s", t.paint(strong, "help:"), t.paint(plain, f.Help))
	}
	t.linef("")
}

func (t *terminal) excerpt(e excerpt, line int, tone style) {
	if e.value == "" {
		return
	}
	number := fmt.Sprintf("%2s", strconv.Itoa(line))
	gutter := t.paint(frame, strings.Repeat(" ", len(number))+" |")
	carets := strings.Repeat("^", max(widths.StringWidth(Inert(e.value)), 1))
	t.linef("%s", gutter)
	t.linef("%s %s", t.paint(frame, number+" |"), t.paint(plain, e.lead+e.value+e.tail))
	t.linef("%s %s%s", gutter, strings.Repeat(" ", widths.StringWidth(Inert(e.lead))), t.paint(tone, carets))
}

func (t *terminal) sections(sections []section) {
	for _, s := range sections {
		title := t.paint(strong, s.title+":")
		if len(s.items) == 1 && s.items[0].remedy == "" {
			t.linef("%s %s", title, t.paint(plain, s.items[0].text))
			continue
		}
		t.linef("%s", title)
		for _, item := range s.items {
			t.linef("  - %s", t.paint(plain, item.text))
			if item.remedy != "" {
				t.linef("    %s", t.paint(faint, remedyLead+item.remedy))
			}
		}
	}
	t.linef("")
}
