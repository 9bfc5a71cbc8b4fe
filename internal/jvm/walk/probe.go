package walk

import (
	"path"
	"slices"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/jvm/lower"
	"poolcheck/internal/model"
)

// borrowingProbe returns the handler that answers the liveness probe, if it takes a connection.
func (a *analysis) borrowingProbe() model.Pos {
	if a.launch.Probe == "" || a.launch.Pools == 0 {
		return model.Pos{}
	}
	classes := a.ClassesWhere(func(f *jvm.File) bool {
		return f.Subjects&jvm.AboutHandlers != 0 && a.Holds(f, path.Base(a.launch.Probe)+`"`)
	})
	for _, u := range a.handlers(a.UnitsOf(classes, lower.AnyMethod)) {
		if !a.answersGet(u, a.launch.Probe) {
			continue
		}
		a.LowerReachable([]*flow.Unit{u})
		w := newWalker(a)
		w.everything = true
		if w.enter(u, true, thread{requested: true}, place{}); len(w.requestPools) > 0 {
			return u.Method.Text.Pos()
		}
	}
	return model.Pos{}
}

func (a *analysis) answersGet(u *flow.Unit, wanted string) bool {
	own := jvm.FirstNamed(a.MethodAnnotations(u.Member), "GetMapping", "RequestMapping")
	if !own.Found() || !slices.Contains([]string{"", "GET"}, own.Constant("method")) {
		return false
	}
	for _, prefix := range mappedPaths(a.Annotated(&u.Self.Declaration, u.Self, "RequestMapping")) {
		if slices.ContainsFunc(mappedPaths(own), func(rest string) bool { return path.Join("/", prefix, rest) == wanted }) {
			return true
		}
	}
	return false
}

// mappedPaths returns the paths of a mapping, or the empty one where it names none.
func mappedPaths(mapping jvm.Scoped) []string {
	var paths []string
	if mapping.Found() {
		for _, text := range mapping.Values("value", "path") {
			paths = append(paths, text.String())
		}
	}
	if paths == nil {
		return []string{""}
	}
	return paths
}
