package walk

import (
	"slices"

	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// unreachedNesting returns a gap for a nesting that no known thread reaches though some code names its way in,
// as a library's callback or a dispatch by reflection does. marked are the units that lead to findings.
func (a *analysis) unreachedNesting(marked []*flow.Unit, reached []*Nesting) []model.Gap {
	w := newWalker(a)
	for _, u := range marked {
		if len(u.Callers) == 0 && !u.Method.Is(jvmsource.Private) && !runsAtStartUp(u) && len(a.Mentioning(u.Method.Name)) > 1 {
			w.enter(u, true, thread{filtering: true}, place{})
		}
	}
	known := map[model.Pos]bool{}
	for _, n := range reached {
		known[n.At] = true
	}
	var remarks model.Remarks
	for _, way := range w.nestings {
		if !way.nesting.TableIDs && !known[way.at] {
			remarks.Skip(model.AboutCode, way.at, "%s takes a second connection (%s), and no known handler, job or listener calls it, so its threads are not counted",
				way.trail.chain(nil)[0].Label, way.nesting.Cause)
			break
		}
	}
	return remarks.Gaps
}

func runsAtStartUp(u *flow.Unit) bool {
	return slices.Contains([]string{"run", "main", "afterPropertiesSet", "onApplicationEvent"}, u.Method.Name) ||
		u.Method.Annotation("PostConstruct", "EventListener", "Bean", "Scheduled") != nil
}
