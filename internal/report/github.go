package report

import (
	"fmt"
	"io"
	"strings"

	"poolcheck/internal/model"
)

var githubLevels = [...]string{model.Note: "notice", model.Warning: "warning", model.Error: "error"}

// GitHub writes workflow commands that annotate the findings' lines. A step shows only ten of each
// level, so the order matters.
func GitHub(w io.Writer, r *Report) error {
	message := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	var out strings.Builder
	for t, f := range r.findings() {
		if !r.shows(f) {
			continue
		}
		at := t.inRepository(f.At)
		fmt.Fprintf(&out, "::%s file=%s,line=%d,col=%d,endColumn=%d,title=%s::%s\n",
			githubLevels[f.Severity], property.Replace(Inert(at.File)), at.Line, at.Column, at.Column+at.Width,
			property.Replace("poolcheck: "+string(f.Rule)), message.Replace(strings.Join(r.details(t, f), "\n")))
	}
	_, err := io.WriteString(w, out.String())
	return err
}
