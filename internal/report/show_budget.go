package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/fatih/color"

	"poolcheck/internal/report/alike"
	"poolcheck/internal/report/picture"
)

var (
	shareFills  = [...]string{"█", "▒", "▓", "░"}
	shareStyles = [...]style{{color.FgBlue}, {color.FgCyan}, {color.FgMagenta}}
)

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

func (t *terminal) budgetLine(g *alike.Group[picture.Budget]) {
	b := g.Item
	t.heading(groupName(g), cell{b.Verdict, toneOf(b.Severity)}, budgetUse(b, b.Bars[len(b.Bars)-1]), g.Deployment)
}
