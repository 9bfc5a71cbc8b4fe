package report

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/fatih/color"

	"poolcheck/internal/model"
	"poolcheck/internal/report/alike"
	"poolcheck/internal/report/picture"
)

// Without --verbose, this many budgets and services are drawn, and this many more get a line each.
const (
	maxDrawn  = 6
	maxListed = 12
)

// The columns of the drawings.
const (
	labelWidth  = 26
	numberWidth = 11
	rungWidth   = 19
	budgetWidth = 56
)

const legend = "30 is stated, (30) a default, ~30 assumed, ? unknown; │ marks the limit."

var (
	shareFills  = [...]string{"█", "▒", "▓", "░"}
	shareStyles = [...]style{{color.FgBlue}, {color.FgCyan}, {color.FgMagenta}}
)

// Inputs returns the targets as the views take them.
func (r *Report) Inputs() []picture.Input {
	inputs := make([]picture.Input, len(r.Targets))
	for i, t := range r.Targets {
		source := func(origin model.Origin) string { return sourceOf(origin, t.Local) }
		inputs[i] = picture.Input{Result: t.Result, Label: r.Label(t), Module: r.Module, Source: source}
	}
	return inputs
}

// Show draws each connection budget, and each service's request path and timeouts.
func Show(w io.Writer, r *Report) error {
	out, p := &terminal{colored: r.Color}, picture.Of(r.Inputs())
	drawSome(out, r, p.Budgets, out.budget, out.budgetLine)
	drawSome(out, r, p.Services, out.service, out.serviceLine)
	if len(p.Poolless) > 0 {
		out.wrapped(cell{"No connection pool: ", strong}, cell{text: r.names(p.Poolless)})
	}
	if len(p.Services) > 0 {
		out.line(cell{legend, faint})
	}
	out.wrapped(cell{}, cell{r.verdict(), strong})
	return out.flush(w)
}

// drawSome draws the first groups, gives the next a line each, and counts the rest.
func drawSome[T any](t *terminal, r *Report, groups []*alike.Group[T], draw, list func(*alike.Group[T])) {
	drawn, rest := splitAt(r, groups, maxDrawn)
	for _, g := range drawn {
		draw(g)
		t.others(r, g.Others())
		t.linef("")
	}
	if len(rest) == 0 {
		return
	}
	listed, unlisted := splitAt(r, rest, maxListed)
	for _, g := range listed {
		list(g)
	}
	hint := "--service NAME draws one, and --verbose all."
	if len(unlisted) > 0 {
		hint = fmt.Sprintf("And %d more, none worse. %s", members(unlisted), hint)
	}
	t.line(cell{hint, faint})
	t.linef("")
}

// splitAt cuts a list after n items, unless the report is verbose or only one would be left over.
func splitAt[T any](r *Report, items []T, n int) (first, rest []T) {
	if r.Verbose || len(items) <= n+1 {
		return items, nil
	}
	return items[:n], items[n:]
}

func members[T any](groups []*alike.Group[T]) int {
	n := len(groups)
	for _, g := range groups {
		n += len(g.Others())
	}
	return n
}

func groupName[T any](g *alike.Group[T]) string {
	if others := len(g.Others()); others > 0 {
		return fmt.Sprintf("%s +%d", g.Name, others)
	}
	return g.Name
}

func toneOf(severity model.Severity) style {
	if severity == 0 {
		return good
	}
	return severityStyles[severity]
}

func numberCell(n picture.Number) cell {
	if n.Chosen() {
		return cell{n.String(), strong}
	}
	return cell{n.String(), faint}
}

func (t *terminal) budget(g *alike.Group[picture.Budget]) {
	b := g.Item
	t.heading(g.Name, cell{b.Verdict, toneOf(b.Severity)}, b.Product, g.Deployment)
	t.sourced(b.Limit.Source, cell{text: "  limit    " + b.Sum})
	width := min(budgetWidth, pageWidth-12-len(budgetUse(b, b.Bars[len(b.Bars)-1])))
	for _, bar := range b.Bars {
		cells := append([]cell{cell{text: "  " + bar.Name}.left(11)}, budgetBar(bar, b.Mark, width)...)
		t.line(append(cells, cell{text: " " + budgetUse(b, bar)})...)
	}
	for i, share := range b.Shares {
		total := strconv.Itoa(share.Steady)
		if share.Peak > share.Steady {
			total += fmt.Sprintf(" → %d", share.Peak)
		}
		t.sourced(share.Source, cell{text: "  "}, shareCell(i), cell{text: " " + share.Name}.left(labelWidth-3),
			cell{text: share.Sum}.right(numberWidth+1), cell{text: total}.right(numberWidth+1))
	}
	if len(b.Uncounted) > 0 {
		t.wrapped(cell{"  not counted: ", faint}, cell{text: strings.Join(b.Uncounted, ", ")})
	}
}

func budgetUse(b picture.Budget, bar picture.Bar) string {
	return fmt.Sprintf("%d of %d", bar.Total, b.Usable)
}

func shareCell(i int) cell {
	return cell{shareFills[i%len(shareFills)], shareStyles[i%len(shareStyles)]}
}

func budgetBar(bar picture.Bar, mark float64, width int) []cell {
	var cells []cell
	end := 0.0
	for i, part := range bar.Parts {
		for end += part; len(cells) < max(columns(end, width), 1); {
			cells = append(cells, shareCell(i))
		}
	}
	for len(cells) < width {
		cells = append(cells, cell{text: " "})
		if len(cells) <= columns(mark, width) {
			cells[len(cells)-1] = cell{"·", faint}
		}
	}
	cells[max(columns(mark, width), 1)-1] = cell{"│", strong}
	return runs(cells)
}

func columns(length float64, width int) int { return int(math.Round(length * float64(width))) }

// runs joins equal neighbours, so that a bar is coloured once and not at every column.
func runs(cells []cell) []cell {
	var joined []cell
	for i, c := range cells {
		if i > 0 && c.text == cells[i-1].text && fmt.Sprint(c.style) == fmt.Sprint(cells[i-1].style) {
			joined[len(joined)-1].text += c.text
		} else {
			joined = append(joined, c)
		}
	}
	return joined
}

func (t *terminal) budgetLine(g *alike.Group[picture.Budget]) {
	b := g.Item
	t.heading(groupName(g), cell{b.Verdict, toneOf(b.Severity)}, budgetUse(b, b.Bars[len(b.Bars)-1]), g.Deployment)
}

func alarmCell(s picture.Service) cell {
	if s.Severity == 0 {
		return cell{"no alarm", good}
	}
	return cell{s.Severity.String(), toneOf(s.Severity)}
}

func (t *terminal) serviceLine(g *alike.Group[picture.Service]) {
	s := g.Item
	t.heading(groupName(g), alarmCell(s), fmt.Sprintf("pool %s, wait %s", s.Pool, s.Wait), g.Deployment)
}

func (t *terminal) service(g *alike.Group[picture.Service]) {
	s := g.Item
	t.heading(g.Name, alarmCell(s), s.Instances, g.Deployment)
	t.line(cell{"  path", faint}.left(labelWidth), cell{"at once", faint}.right(numberWidth), cell{"waits", faint}.right(numberWidth))
	for i, gate := range s.Gates {
		t.gate(gate, i == len(s.Gates)-1)
	}
	t.line(cell{"  timeouts", faint})
	for _, rung := range s.Ladder.Rungs {
		t.rung(rung, s.Ladder.Deadline)
	}
	var rules []string
	for _, alarm := range s.Alarms {
		rules = append(rules, string(alarm.Rule))
	}
	if len(rules) > 0 {
		t.wrapped(cell{"  alarms: ", faint}, cell{strings.Join(rules, ", "), toneOf(s.Severity)})
	}
}

func (t *terminal) gate(g picture.Gate, last bool) {
	arrow := "  ↓ "
	if last {
		arrow = "  ■ "
	}
	t.sourced(g.Source(), cell{arrow, frame}, cell{text: strings.TrimSpace(g.Name + " " + g.Detail)}.left(labelWidth-4),
		numberCell(g.Width).right(numberWidth), numberCell(g.Wait).right(numberWidth))
	if g.Queue != "" {
		t.wrapped(cell{"    ▲ ", frame}, cell{"the queue forms here: " + g.Queue, frame})
	}
}

func (t *terminal) rung(rung picture.Rung, deadline float64) {
	stroke, length, mark := cell{"╌", faint}, columns(rung.Length, rungWidth), -1
	if rung.Time.Chosen() {
		stroke = cell{text: "━"}
	}
	if rung.Length > 0 {
		length = max(length, 1)
	}
	if deadline > 0 {
		mark = max(columns(deadline, rungWidth), 1) - 1
	}
	bar := make([]cell, rungWidth)
	for i := range bar {
		if rung.Late && i > mark {
			stroke.style = severityStyles[model.Error]
		}
		switch {
		case i == mark:
			bar[i] = cell{"│", strong}
		case i >= length:
			bar[i] = cell{text: " "}
		case rung.Beyond && i == rungWidth-1:
			bar[i] = cell{"→", stroke.style}
		default:
			bar[i] = stroke
		}
	}
	flag := cell{text: "    "}
	if rung.Late {
		flag = cell{"  ! ", severityStyles[model.Error]}
	}
	cells := []cell{flag, cell{text: rung.Name}.left(labelWidth - 6), numberCell(rung.Time).right(numberWidth), {text: " "}}
	t.sourced(rung.Time.Source, append(cells, runs(bar)...)...)
}
