package config

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"poolcheck/internal/model"
	"poolcheck/internal/source"
)

const ignoreMarker = "poolcheck:ignore"

// maxIgnoredRules is more rules than exist. What a comment lists beyond them is taken as one name.
const maxIgnoredRules = 64

var commentOpeners = []string{"#", "//", "<!--", "/*", "--", ";"}

// An ignore is one rule named by one comment.
type ignore struct {
	at        model.Pos
	rule      model.RuleID
	covers    int // the line that the comment is on or above
	hasReason bool
	used      bool
}

// ApplyIgnores drops the findings that an ignore comment silences, which stands on or above any line
// that they cite. It also returns the comments that silence nothing, from files and from cited files.
func ApplyIgnores(tree *source.Tree, files []string, findings []model.Finding) (kept []model.Finding, silenced int, stale []model.Fault) {
	byFile := map[string][]ignore{}
	in := func(file string) []ignore {
		if _, read := byFile[file]; !read {
			byFile[file] = readIgnores(tree, file)
		}
		return byFile[file]
	}
	for _, finding := range findings {
		if silence(&finding, in) {
			silenced++
		} else {
			kept = append(kept, finding)
		}
	}
	for _, file := range files {
		in(file)
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		for _, comment := range byFile[file] {
			if !comment.used {
				stale = append(stale, comment.fault())
			}
		}
	}
	return kept, silenced, stale
}

func silence(finding *model.Finding, in func(file string) []ignore) (silenced bool) {
	for _, at := range finding.Cited() {
		comments := in(at.File)
		for i, comment := range comments {
			if comment.rule == finding.Rule && comment.hasReason && comment.at.Line <= at.Line && at.Line <= comment.covers {
				comments[i].used, silenced = true, true
			}
		}
	}
	return silenced
}

func (c ignore) fault() model.Fault {
	fault := model.Fault{Kind: model.Ineffective, At: c.at, Key: string(c.rule)}
	if c.hasReason {
		fault.Message = fmt.Sprintf("the ignore comment for %s silences nothing", c.rule)
		fault.Help = "remove it, or put it on or above a line that a finding of that rule cites"
	} else {
		fault.Message = "an ignore comment needs a rule and a reason"
		fault.Help = "write " + ignoreMarker + " RULE and then why the finding does not apply"
	}
	return fault
}

func readIgnores(tree *source.Tree, file string) []ignore {
	var text model.Text
	// A file that cannot be read holds no comment, and whoever needed it has reported it.
	if source.IsCode(file) {
		_ = tree.Scan(file, func(contents []byte) {
			if bytes.Contains(contents, []byte(ignoreMarker)) {
				text = model.FileText(file, string(contents))
			}
		})
	} else {
		text, _ = tree.Read(file)
	}
	if !strings.Contains(text.String(), ignoreMarker) {
		return nil
	}
	var ignores []ignore
	placed := 0 // the comments from here on wait for a line that is more than a comment
	for i, line := range text.Split("\n") {
		line = line.TrimSpace()
		ignores = append(ignores, parseIgnores(line)...)
		if !slices.ContainsFunc(commentOpeners, func(opener string) bool { return startsComment(line.String(), opener) }) {
			for ; placed < len(ignores); placed++ {
				ignores[placed].covers = i + 1
			}
		}
	}
	return ignores
}

// startsComment tells SQL's "-- " from a command-line flag or YAML's "---".
func startsComment(line, opener string) bool {
	return strings.HasPrefix(line, opener) && (opener != "--" || strings.HasPrefix(line, "-- "))
}

func parseIgnores(line model.Text) []ignore {
	before, after, found := line.Cut(ignoreMarker)
	opening := strings.TrimSpace(before.String())
	if !found || !model.HasAnySuffix(opening, commentOpeners...) {
		return nil
	}
	at := line.Slice(before.Len(), before.Len()+len(ignoreMarker)).Pos()
	rules, reason, _ := strings.Cut(strings.Join(strings.Fields(strings.ReplaceAll(after.String(), ", ", ",")), " "), " ")
	hasReason := strings.ContainsFunc(reason, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	var ignores []ignore
	for _, rule := range strings.SplitN(strings.TrimSuffix(rules, ":"), ",", maxIgnoredRules) {
		ignores = append(ignores, ignore{at: at, rule: model.RuleID(rule), hasReason: hasReason})
	}
	return ignores
}
