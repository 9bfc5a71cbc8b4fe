package walk

import (
	"slices"

	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/jvm/lower"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// unreachedNesting returns a gap for a nesting that no known thread reaches though some code names its way in,
// as a library's callback or a dispatch by reflection does. marked are the units that lead to findings.
func (a *analysis) unreachedNesting(marked []*flow.Unit, reached []*Nesting) []model.Gap {
	w := newWalker(a)
	for _, u := range marked {
		if len(u.Callers) == 0 && a.isNamedElsewhere(u) {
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
	if u := a.unfollowedTransaction(marked); u != nil && len(remarks.Gaps) == 0 {
		remarks.Skip(model.AboutCode, u.Method.Text.Pos(), "%s starts a transaction of its own, and its callers could not be followed, so whether they hold a connection is unknown", u.Label())
	}
	return remarks.Gaps
}

// unfollowedTransaction returns a REQUIRES_NEW method that only a lambda calls which we do not follow, such as a library's callback.
func (a *analysis) unfollowedTransaction(marked []*flow.Unit) *flow.Unit {
	for _, u := range marked {
		if len(u.Callers) == 0 && !u.IsAsync() && slices.ContainsFunc(u.Advice, requiresNew) && !a.isHandler(u) && !runsAtStartUp(u) && a.isInLambda(u) {
			return u
		}
	}
	return nil
}

func requiresNew(o *flow.Op) bool {
	tx, is := o.Action.(flow.Transaction)
	return is && tx.Propagation == flow.RequiresNew
}

// isInLambda reports whether a lambda in a file that knows a method's class calls it by name.
func (a *analysis) isInLambda(u *flow.Unit) bool {
	name, found := u.Method.Name, false
	for _, f := range a.MentioningAmong(a.Acquainted(u.Self), name) {
		for _, user := range a.Units(a.Naming(f, name)) {
			user.Method.Body().Walk(func(lambda *jvmsource.Node) {
				if lambda.Kind == jvmsource.Lambda && !found && user.Self != u.Self {
					lambda.Walk(func(n *jvmsource.Node) { found = found || n.Kind == jvmsource.Call && n.Name == name })
				}
			})
		}
	}
	return found
}

// isNamedElsewhere reports whether another file names a method, or two others the event that it listens to.
func (a *analysis) isNamedElsewhere(u *flow.Unit) bool {
	listeners := a.Listeners()
	if i := slices.IndexFunc(listeners, func(l lower.Listener) bool { return l.Unit == u }); i >= 0 {
		return len(a.Mentioning(listeners[i].Event.Name)) > 2
	}
	return !u.Method.Is(jvmsource.Private) && !runsAtStartUp(u) && len(a.Mentioning(u.Method.Name)) > 1
}

func runsAtStartUp(u *flow.Unit) bool {
	return slices.Contains([]string{"run", "main", "afterPropertiesSet", "onApplicationEvent"}, u.Method.Name) ||
		u.Method.Annotation("PostConstruct", "EventListener", "Bean", "Scheduled") != nil
}
