package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"poolcheck/internal/model"
)

// proseWidth is where the sentences of a finding wrap.
const proseWidth = 100

// Text writes the report that people read.
func Text(w io.Writer, r *Report) error {
	out := &terminal{colored: r.Color}
	tone := good
	for _, group := range r.groups() {
		if severity := group.first.Severity; out.Len() == 0 && severity > model.Note {
			tone = severityStyles[severity]
		}
		out.finding(r, group)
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

func (t *terminal) finding(r *Report, g group) {
	f, tone := g.first, severityStyles[g.first.Severity]
	t.linef("%s%s", t.paint(tone, fmt.Sprintf("%s[%s]", f.Severity, f.Rule)), t.paint(strong, ": "+f.Message))
	cite := r.citations(g.target, f)
	if f.At.Valid() {
		t.location(g.target, f.At)
		t.excerpt(excerptOf(g.target.Tree, f), f.At.Line, tone)
	}
	var rows, steps [][]string
	for _, row := range r.rows(f) {
		rows = append(rows, []string{row.Label, row.Text, sources(row, cite)})
	}
	t.table("   ", []style{plain, plain, faint}, rows)
	for i, step := range f.Chain {
		steps = append(steps, []string{strings.Repeat("→ ", min(i, 1)) + describeStep(step), cite(step.At).String()})
	}
	if g.retold {
		steps = slices.Replace(steps, 1, len(steps)-1, []string{"→ … as above", ""})
	}
	t.table("   ", []style{plain, faint}, steps)
	t.remark("", f.Consequence)
	t.remark("also at: ", r.names(places(f.Related, cite)))
	if r.Verbose || len(f.Deployments) < len(g.target.Deployments) {
		t.remark("in: ", r.names(f.Deployments))
	}
	t.remark("help: ", f.Help)
	if len(g.repeats) > 0 {
		t.remark("", fmt.Sprintf("The same help holds for %d more (--verbose shows each):", len(g.repeats)))
	}
	varied := slices.ContainsFunc(g.repeats, func(repeat *model.Finding) bool { return repeat.Message != f.Message })
	for _, repeat := range g.repeats {
		if t.location(g.target, repeat.At); varied {
			t.linef("      %s", t.paint(faint, repeat.Message))
		}
	}
	t.linef("")
}

func (t *terminal) location(target *Target, at model.Pos) {
	t.linef("  %s %s:%d", t.paint(frame, "-->"), t.paint(plain, target.Local(at).String()), max(at.Column, 1))
}

func (t *terminal) remark(label, text string) {
	if text != "" {
		t.wrappedAt(proseWidth, cell{"  " + label, strong}, cell{text: text})
	}
}

func (t *terminal) excerpt(e excerpt, line int, tone style) {
	if e.absent != "" {
		t.linef("   %s %s", t.paint(frame, "="), t.paint(plain, e.absent))
	}
	if e.value == "" {
		return
	}
	number := fmt.Sprintf("%2d", line)
	gutter := t.paint(frame, blanks(len(number))+" |")
	carets := strings.Repeat("^", max(widthOf(e.value), 1))
	t.linef("%s", gutter)
	t.linef("%s %s", t.paint(frame, number+" |"), t.paint(plain, e.lead+e.value+e.tail))
	t.linef("%s %s%s", gutter, blanks(widthOf(e.lead)), t.paint(tone, carets))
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
