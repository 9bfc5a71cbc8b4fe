package fix

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"poolcheck/internal/capacity"
	"poolcheck/internal/model"
	"poolcheck/internal/source"
	"poolcheck/parsers/yamldoc"
)

// refuseShared refuses the values whose variable or anchor also feeds something else. The model
// cannot show all of that, since it holds only the keys that we know.
func (r *round) refuseShared() {
	intended := sync.OnceValue(r.intendedUses)
	for _, at := range slices.SortedFunc(maps.Keys(r.wishes), site.compare) {
		for _, w := range r.wishes[at] {
			if !w.origin.Written() || r.refused[at] != "" {
				continue
			}
			if r.aliasedElsewhere(w.origin.Pos, r.wishes[at]) {
				r.refuse(at, "its YAML anchor also feeds something else")
			} else if len(w.origin.Via) > 0 {
				r.refuseOtherUses(at, w, intended())
			}
		}
	}
}

// A use is a line that refers to a variable for the sake of a goal.
type use struct {
	file string
	line int
	goal goal
}

// intendedUses returns the lines through which any service gets a key that is to change.
func (r *round) intendedUses() map[use]bool {
	goals, uses := map[string]goal{}, map[use]bool{}
	add := func(origin model.Origin, g goal) {
		for _, at := range origin.Via {
			uses[use{at.File, at.Line, g}] = true
		}
		for _, weaker := range origin.Overrode {
			uses[use{weaker.Pos().File, weaker.Pos().Line, g}] = true
		}
	}
	for _, at := range slices.SortedFunc(maps.Keys(r.wishes), site.compare) {
		for _, w := range r.wishes[at] {
			goals[w.origin.Key] = w.goal
			add(w.origin, w.goal)
		}
	}
	r.eachService(func(_ *model.Deployment, s *model.Service) {
		for _, setting := range s.Settings {
			if g, changes := goals[setting.Key]; changes {
				add(setting.Origin, g)
			}
		}
	})
	return uses
}

// reference matches the use of a variable in Spring, a shell, Compose, Kubernetes, CloudFormation, Helm or Terraform.
var reference = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$[{(]([\w.-]+)|\$(\w+)|\b(?:Ref:?|key:) +["']?([\w.-]+)|((?:\.Values|\bvar|\blocal)\.[\w.]+)`)
})

// A mention is one reference to a variable.
type mention struct {
	line       int
	start, end int // in the file
}

// mentionsIn returns a file's references by the name of their variable, leaving out those in comments.
func mentionsIn(tree *source.Tree, file string) map[string][]mention {
	byName, _ := source.Memo(tree, file, func() (map[string][]mention, error) {
		byName := map[string][]mention{}
		number, offset := 0, 0
		for line := range strings.Lines(pageOf(tree, file).String()) {
			number++
			code, _, _ := strings.Cut(" "+line, " #")
			if !strings.HasPrefix(strings.TrimSpace(line), "//") && (!source.IsCode(file) || strings.Contains(line, "${")) {
				for _, match := range reference().FindAllStringSubmatchIndex(code, -1) {
					group := 2 + slices.IndexFunc(match[2:], func(index int) bool { return index >= 0 })
					name := code[match[group]:match[group+1]]
					byName[name] = append(byName[name], mention{number, offset + match[0] - 1, offset + match[1] - 1})
				}
			}
			offset += len(line)
		}
		return byName, nil
	})
	return byName
}

func (r *round) refuseOtherUses(at site, w wish, intended map[use]bool) {
	tree := r.result.Tree
	for _, via := range w.origin.Via {
		for _, name := range variablesAt(tree, via) {
			for _, file := range r.scope(w, via) {
				for _, other := range mentionsIn(tree, file)[name] {
					if !intended[use{file, other.line, w.goal}] {
						place, _ := r.trace(model.Pos{File: file, Line: other.line, Column: 1})
						r.refuse(at, fmt.Sprintf("its variable %s is also used at %s", name, place))
						return
					}
				}
			}
		}
	}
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

// scope returns the files that see the same variables as a placeholder.
func (r *round) scope(w wish, via model.Pos) []string {
	tree := r.result.Tree
	if s := w.service; s != nil && (slices.Contains(s.Files, via.File) || source.IsCode(via.File)) {
		files := slices.Clone(s.Files)
		for _, root := range s.Module.Sources {
			files = append(files, tree.Under(root)...)
		}
		return files
	}
	if dir := path.Dir(via.File); path.Ext(via.File) == ".tf" || path.Base(dir) == "templates" {
		return tree.In(dir)
	}
	return []string{via.File}
}

// aliasedElsewhere reports whether aliases carry a value to more keys or containers than wish it changed.
func (r *round) aliasedElsewhere(at model.Pos, wishes []wish) bool {
	holders := aliasedValues(r.result.Tree, at.File)[at.Line]
	var names, wanted []string
	for _, h := range holders {
		if h.at.Column <= at.Column && at.Column < h.at.Column+h.at.Width {
			names = append(names, h.key)
		}
	}
	copies := 0
	for _, w := range wishes {
		if wanted, copies = append(wanted, w.origin.Key), copies+1; w.service != nil {
			copies += max(0, capacity.Instances(w.service.Instances.Steady)-1) // cloned Compose services are instances
		}
	}
	distinct := func(all []string) int { return len(slices.Compact(slices.Sorted(slices.Values(all)))) }
	return len(names) > copies || distinct(names) > distinct(wanted)
}

// A holder is a key that has a value, be it through an alias.
type holder struct {
	key string
	at  model.Pos // of the value
}

// aliasedValues returns the holders of a YAML file's values, by line. It is empty for a file with no alias.
func aliasedValues(tree *source.Tree, file string) map[int][]holder {
	byLine, _ := source.Memo(tree, file, func() (map[int][]holder, error) {
		text := pageOf(tree, file)
		if !isYAML(file) || !strings.Contains(text.String(), "&") || !strings.Contains(text.String(), "*") {
			return nil, nil
		}
		byLine := map[int][]holder{}
		documents, _ := parseYAML(text.Text) // a template does not parse, and has its own variables
		for _, document := range documents {
			for _, top := range document.Root.Pairs() {
				if strings.HasPrefix(top.Key.String(), "x-") { // Compose's place for anchors, which nothing reads
					continue
				}
				eachScalar(top.Key.String(), top.Value, func(key string, value *yamldoc.Node) {
					at := value.Pos()
					byLine[at.Line] = append(byLine[at.Line], holder{key, at})
				})
			}
		}
		return byLine, nil
	})
	return byLine
}
