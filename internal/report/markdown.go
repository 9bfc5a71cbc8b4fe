package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"poolcheck/internal/model"
)

// maxMarkdownPart keeps the findings, the budgets and the lists together under the 1 MiB beyond
// which GitHub drops a job summary whole.
const maxMarkdownPart = 300 << 10

// Markdown writes a report for a job summary or a comment on a pull request.
func Markdown(w io.Writer, r *Report) error {
	var findings []string
	for t, f := range r.findings() {
		if r.shows(f) {
			findings = append(findings, findingMarkdown(t, f))
		}
	}
	_, err := io.WriteString(w, "## poolcheck\n\n"+escapeMarkdown(r.verdict())+"\n"+
		fitted(sectionsMarkdown(r.changes()))+fitted(findings)+fitted(budgetsMarkdown(r))+
		fitted(sectionsMarkdown(slices.Concat(r.foldedNotes(), r.coverage()))))
	return err
}

// fitted joins as many blocks as fit.
func fitted(blocks []string) string {
	size := 0
	for i, block := range blocks {
		if size += len(block); size > maxMarkdownPart {
			return strings.Join(blocks[:i], "") + fmt.Sprintf("\n%d more are left out here; the text report has them all.\n", len(blocks)-i)
		}
	}
	return strings.Join(blocks, "")
}

func findingMarkdown(t *Target, f *model.Finding) string {
	var out strings.Builder
	fmt.Fprintf(&out, "\n### %s `%s`: %s\n\n%s\n", f.Severity, f.Rule, escapeMarkdown(f.Message), escapeMarkdown(t.inRepository(f.At).String()))
	if len(f.Rows) > 0 {
		out.WriteString("\n| | | From |\n|---|---|---|\n")
	}
	for _, row := range f.Rows {
		out.WriteString(rowMarkdown(row.Label, row.Text, sources(row, t.inRepository)))
	}
	if len(f.Chain) > 0 {
		out.WriteString("\n")
	}
	for i, step := range f.Chain {
		fmt.Fprintf(&out, "%d. %s (%s)\n", i+1, escapeMarkdown(describeStep(step)), escapeMarkdown(t.inRepository(step.At).String()))
	}
	if f.Consequence != "" {
		fmt.Fprintf(&out, "\n%s\n", escapeMarkdown(f.Consequence))
	}
	if len(f.Related) > 0 {
		fmt.Fprintf(&out, "\n**Also at:** %s\n", escapeMarkdown(shortList(places(f.Related, t.inRepository))))
	}
	if f.Help != "" {
		fmt.Fprintf(&out, "\n**Help:** %s\n", escapeMarkdown(f.Help))
	}
	return out.String()
}

func budgetsMarkdown(r *Report) []string {
	var rows []string
	for _, t := range r.Targets {
		for _, b := range t.Budgets() {
			rows = append(rows, rowMarkdown(r.qualified(t, b.Deployment.Name), b.Label(), fmt.Sprint(b.Steady()), fmt.Sprint(b.Peak()), fmt.Sprint(b.Usable)))
		}
	}
	if len(rows) == 0 {
		return nil
	}
	return slices.Insert(rows, 0, "\n### Connection budgets\n\n| Deployment | Limit of | Steady | At peak | Usable |\n|---|---|--:|--:|--:|\n")
}

func sectionsMarkdown(sections []section) []string {
	var lines []string
	for _, s := range sections {
		lines = append(lines, "\n### "+s.title+"\n\n")
		for _, item := range s.items {
			if item.remedy != "" {
				item.text += "; " + remedyLead + item.remedy
			}
			lines = append(lines, "- "+escapeMarkdown(item.text)+"\n")
		}
	}
	return lines
}

func rowMarkdown(cells ...string) string {
	for i, cell := range cells {
		cells[i] = escapeMarkdown(cell)
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

// escapeMarkdown keeps text from forming markup, a link or a mention.
func escapeMarkdown(text string) string {
	const wordJoiner = "&#8288;"
	var out strings.Builder
	text = Inert(text)
	for i, r := range text {
		switch {
		case strings.ContainsRune("\\`*_[]<>|~#&$", r), i == 0 && strings.ContainsRune("-+=", r):
			out.WriteByte('\\')
		case r == ':' && strings.HasPrefix(text[i:], "://"), r == '.' && strings.HasSuffix(text[:i], "www"), i > 0 && text[i-1] == '@':
			out.WriteString(wordJoiner)
		}
		out.WriteRune(r)
	}
	return out.String()
}
