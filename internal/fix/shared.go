package fix

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"sync"

	"poolcheck/internal/model"
	"poolcheck/internal/source"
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
