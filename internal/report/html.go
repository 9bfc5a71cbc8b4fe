package report

import (
	"embed"
	"html/template"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/internal/report/alike"
	"poolcheck/internal/report/picture"
)

//go:embed html
var htmlFiles embed.FS

// Without --verbose, a page draws this many budgets and services. The others get a row each.
const maxDrawnInHTML = 24

// maxUnfolded is the most findings that a page shows unfolded at first.
const maxUnfolded = 2

// maxRun is the most findings of one rule that are listed without a common fold.
const maxRun = 3

type htmlPage struct {
	Version      string
	Verdict      string
	Tone         string
	Findings     [][]htmlFinding // a long run of one rule is one entry
	Unfolded     bool
	Budgets      []*alike.Group[picture.Budget]
	MoreBudgets  []*alike.Group[picture.Budget]
	Services     []*alike.Group[picture.Service]
	MoreServices []*alike.Group[picture.Service]
	Poolless     []string
	Sections     []htmlSection
}

type htmlFinding struct {
	*model.Finding
	Place, Where      string
	Lead, Value, Tail string
	Absent            string
	Lines             [][3]string
	Steps             [][2]string
	Also, In          []string
}

type htmlSection struct {
	Title string
	Items [][2]string // the text and its remedy
}

// HTML writes the findings and the pictures of Show as one page that needs no other file and no script.
func HTML(w io.Writer, r *Report) error {
	layout, err := template.New("page.html").Funcs(template.FuncMap{
		"names": r.names,
		"brief": func(source string) string { return clipSource(source, 44) },
		"percent": func(share float64) template.CSS {
			return template.CSS(strconv.FormatFloat(share*100, 'f', 1, 64) + "%")
		},
	}).ParseFS(htmlFiles, "html/*")
	if err != nil {
		return err
	}
	var page strings.Builder
	if err := layout.Execute(&page, r.page()); err != nil {
		return err
	}
	// The template keeps text from forming markup, but the page may also pass through a terminal or a CI log.
	out := &terminal{}
	for line := range strings.SplitSeq(page.String(), "\n") {
		if line = strings.TrimSpace(line); line != "" {
			out.WriteString(Inert(line) + "\n")
		}
	}
	return out.flush(w)
}

func (r *Report) page() htmlPage {
	p := picture.Of(r.Inputs())
	page := htmlPage{Version: r.Version, Verdict: r.verdict(), Poolless: p.Poolless}
	page.Budgets, page.MoreBudgets = splitAt(r, p.Budgets, maxDrawnInHTML)
	page.Services, page.MoreServices = splitAt(r, p.Services, maxDrawnInHTML)
	var findings []htmlFinding
	worst := model.Severity(0)
	for t, f := range r.findings() {
		if r.shows(f) && (r.Module == "" || slices.Contains(f.Modules, r.Module)) {
			findings, worst = append(findings, findingHTML(t, f)), max(worst, f.Severity)
		}
	}
	page.Findings, page.Tone, page.Unfolded = foldRuns(findings), worst.String(), len(findings) <= maxUnfolded
	for _, s := range slices.Concat(r.changes(), r.foldedNotes(), r.coverage()) {
		section := htmlSection{Title: s.title}
		for _, item := range s.items {
			section.Items = append(section.Items, [2]string{item.text, item.remedy})
		}
		page.Sections = append(page.Sections, section)
	}
	return page
}

// foldRuns makes one entry of many findings in a row with the same rule and severity, and one of each other finding.
func foldRuns(findings []htmlFinding) [][]htmlFinding {
	var entries [][]htmlFinding
	for len(findings) > 0 {
		n := 1
		for n < len(findings) && findings[n].Rule == findings[0].Rule && findings[n].Severity == findings[0].Severity {
			n++
		}
		if n <= maxRun {
			n = 1
		}
		entries, findings = append(entries, findings[:n]), findings[n:]
	}
	return entries
}

func findingHTML(t *Target, f *model.Finding) htmlFinding {
	e := excerptOf(t.Tree, f)
	h := htmlFinding{Finding: f, Lead: strings.TrimLeft(e.lead, " "), Value: e.value, Tail: e.tail, Absent: e.absent, Also: places(f.Related, t.Local)}
	if f.At.Valid() {
		h.Place = t.Local(f.At).String()
	}
	for _, row := range f.Rows {
		h.Lines = append(h.Lines, [3]string{row.Label, row.Text, sources(row, t.Local)})
	}
	for _, step := range f.Chain {
		h.Steps = append(h.Steps, [2]string{describeStep(step), t.Local(step.At).String()})
	}
	if len(f.Modules) == 1 && f.Modules[0] != "." {
		h.Where = path.Base(f.Modules[0])
	}
	if len(t.Deployments) > 1 {
		h.In = f.Deployments
	}
	return h
}
