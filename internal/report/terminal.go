package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"
	"github.com/mattn/go-runewidth"

	"poolcheck/internal/model"
)

// A terminal collects text for people. Whatever passes through paint or table is inert.
type terminal struct {
	strings.Builder
	colored bool
}

type style []color.Attribute

var (
	plain  style
	strong = style{color.Bold}
	faint  = style{color.Faint}
	frame  = style{color.FgBlue, color.Bold}
	good   = style{color.FgGreen, color.Bold}

	severityStyles = [...]style{
		model.Note:    {color.FgCyan, color.Bold},
		model.Warning: {color.FgYellow, color.Bold},
		model.Error:   {color.FgRed, color.Bold},
	}
)

// widths measures East Asian ambiguous characters such as × as narrow, whatever the locale.
var widths = runewidth.Condition{StrictEmojiNeutral: true}

func (t *terminal) paint(s style, text string) string {
	text = Inert(text)
	if !t.colored || len(s) == 0 {
		return text
	}
	c := color.New(s...)
	c.EnableColor()
	return c.Sprint(text)
}

func (t *terminal) linef(format string, args ...any) { fmt.Fprintf(&t.Builder, format+"\n", args...) }

// table writes aligned rows, with one style for each column.
func (t *terminal) table(indent string, styles []style, rows [][]string) {
	columnWidths := make([]int, len(styles))
	for _, row := range rows {
		for i, cell := range row {
			columnWidths[i] = max(columnWidths[i], widthOf(cell))
		}
	}
	for _, row := range rows {
		line := indent
		for i, cell := range row {
			if cell != "" {
				line += t.paint(styles[i], cell)
			}
			line += blanks(columnWidths[i] - widthOf(cell) + 3)
		}
		t.linef("%s", strings.TrimRight(line, " "))
	}
}

func (t *terminal) flush(w io.Writer) error {
	_, err := io.WriteString(w, t.String())
	return err
}
