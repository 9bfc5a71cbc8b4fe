package lower

import (
	"slices"

	"poolcheck/internal/jvm/flow"
)

// maxSearched is how many calls deep search goes.
const maxSearched = 2

// search returns the first wanted op of a unit or of the helpers that it calls, or nil.
func (g *Graph) search(u *flow.Unit, wanted func(*flow.Op) bool) *flow.Op {
	g.Lower(u)
	var found *flow.Op
	var visit func(ops []*flow.Op, depth int)
	visit = func(ops []*flow.Op, depth int) {
		for _, o := range ops {
			if found == nil && wanted(o) {
				found = o
			}
			visit(o.Body, depth)
			switch action := o.Action.(type) {
			case flow.Branch:
				for _, way := range action.Ways {
					visit(way.Ops, depth)
				}
			case flow.Borrow:
				visit(action.Takes, depth)
			case flow.Call:
				for _, p := range action.Passes {
					visit(p.Ops, depth)
				}
				for _, target := range action.Targets {
					if found == nil && depth < maxSearched {
						g.Lower(target)
						visit(slices.Concat(target.Advice, target.Body), depth+1)
					}
				}
			}
		}
	}
	visit(u.Body, 0)
	return found
}
