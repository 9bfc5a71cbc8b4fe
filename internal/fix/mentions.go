package fix

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"poolcheck/internal/model"
	"poolcheck/internal/source"
)

var (
	// reference matches the use of a variable in Spring, a shell, Compose, Kubernetes, CloudFormation, Helm or Terraform.
	reference = pattern(`\$[{(]([\w.-]+)|\$(\w+)|\b(?:Ref:?|key:) +["']?([\w.-]+)|((?:\.Values|\bvar|\blocal)(?:\.\w+|\["\w+"\])+)`)
	// inert matches a comment, and Helm's or a shell's test of whether a variable is set, which no new number changes.
	inert = pattern(`^\s*//.*|(?:^| )#.*|\{\{-? *if +(?:not +)?[\w.$]+ *-?\}\}|\[ +-[nz] +\S+ +\]`)
)

// pattern compiles an expression when it is first used, which spares the other commands.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// A mention is one reference to a variable.
type mention struct {
	line       int
	start, end int // in the file
}

// mentionsIn returns a file's references by the name of their variable.
func mentionsIn(tree *source.Tree, file string) map[string][]mention {
	byName, _ := source.LocalMemo(tree, file, func() (map[string][]mention, error) {
		byName, page, dotted := map[string][]mention{}, pageOf(tree, file), strings.NewReplacer(`["`, ".", `"]`, "")
		for i, start := range page.lineStarts[:len(page.lineStarts)-1] {
			line := page.String()[start:page.lineStarts[i+1]]
			if source.IsCode(file) && !strings.Contains(line, "${") {
				continue
			}
			line = inert().ReplaceAllStringFunc(line, func(s string) string { return strings.Repeat(" ", len(s)) })
			for _, match := range reference().FindAllStringSubmatchIndex(line, -1) {
				group := 2 + slices.IndexFunc(match[2:], func(index int) bool { return index >= 0 })
				name := dotted.Replace(line[match[group]:match[group+1]])
				byName[name] = append(byName[name], mention{i + 1, start + match[0], start + match[1]})
			}
		}
		return byName, nil
	})
	return byName
}

// variablesAt returns the names that a placeholder refers to. With no width, it stands for its line.
func variablesAt(tree *source.Tree, via model.Pos) []string {
	start, end := pageOf(tree, via.File).span(via)
	var names []string
	for name, mentions := range mentionsIn(tree, via.File) {
		if slices.ContainsFunc(mentions, func(m mention) bool { return m.line == via.Line && (via.Width == 0 || m.start < end && start < m.end) }) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
