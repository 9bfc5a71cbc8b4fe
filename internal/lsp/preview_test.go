package lsp

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"poolcheck/internal/analyze"
	"poolcheck/internal/source/sourcetest"
)

const (
	parcels     = "src/main/java/Parcels.java"
	parcelsCode = `import org.springframework.transaction.annotation.Transactional;
@org.springframework.stereotype.Service class Parcels {
  org.springframework.jdbc.core.JdbcTemplate jdbc;
  @Transactional public void ship() throws Exception { jdbc.update("a"); Thread.sleep(5000); }
  public void track() throws Exception { jdbc.update("b"); Thread.sleep(6000); }
}`
	controllerCode = `import org.springframework.web.bind.annotation.*;
@org.springframework.boot.autoconfigure.SpringBootApplication @RestController class Api {
  Parcels parcels;
  @PostMapping("/ship") public void ship() throws Exception { parcels.ship(); }
  @PostMapping("/track") public void track() throws Exception { parcels.track(); }
}`
)

func startLarge(t *testing.T) *editor {
	files := shop + "-- " + parcels + " --\n" + parcelsCode + "\n-- src/main/java/Api.java --\n" + controllerCode + "\n"
	var fillers strings.Builder
	for i := range analyze.LargeProgram {
		fmt.Fprintf(&fillers, "-- src/main/java/C%d.java --\nclass C%[1]d {}\n", i)
	}
	dir := filepath.Join(t.TempDir(), "shop")
	must(t, os.CopyFS(dir, sourcetest.Files(files+fillers.String())))
	return startIn(t, dir, load)
}

// publishings returns each set of diagnostics that the server has sent for parcels, as its rules and lines.
func (e *editor) publishings() []string {
	e.hover(parcels, 0)
	var sent []string
	for len(e.published) > 0 {
		params := <-e.published
		if params.URI != e.uri(parcels) {
			continue
		}
		var lines []string
		for _, d := range params.Diagnostics {
			lines = append(lines, fmt.Sprintf("%d:%s:%d", d.Range.Start.Line+1, d.Code, d.Severity))
		}
		slices.Sort(lines)
		sent = append(sent, strings.Join(lines, " "))
	}
	return sent
}

func TestALargeProgramShowsTheEditedFileEarly(t *testing.T) {
	const warning = ":remote-call-in-transaction:2"
	for name, c := range map[string]struct{ old, new, want string }{
		"a moved line":   {"  org.", "\n\n  org.", "6" + warning},
		"a line below":   {"6000); }", "6000); }\n", "4" + warning},
		"a new fault":    {"  public void track", "  @Transactional public void track", "4" + warning + " 5" + warning},
		"a mended fault": {"  @Transactional public", "  public", ""},
	} {
		t.Run(name, func(t *testing.T) {
			e := startLarge(t)
			text := e.open(parcels)
			e.publishings()
			e.edit(parcels, strings.Replace(text, c.old, c.new, 1))
			sent := e.publishings()
			if len(sent) == 0 || c.want != "" && len(sent) != 2 || sent[0] != c.want || sent[len(sent)-1] != c.want {
				t.Errorf("got %q, want %q early and in the end", sent, c.want)
			}
		})
	}
}

func TestAnEditToSettingsBuildsOnUnsavedSource(t *testing.T) {
	e := startLarge(t)
	code, text := e.open(parcels), e.open(settings)
	e.publishings()
	e.edit(parcels, "\n"+code)
	e.publishings()
	e.edit(settings, strings.Replace(text, "30", "5", 1))
	if sent := e.publishings(); !slices.Equal(sent, []string{"5:remote-call-in-transaction:2"}) {
		t.Errorf("got %q", sent)
	}
	e.edit(parcels, code)
	if found := e.diagnostics(parcels); len(found) != 1 || found[0].Range.Start.Line != 3 {
		t.Errorf("after undoing: %+v", found)
	}
}
