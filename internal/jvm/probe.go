package jvm

import (
	"path"
	"slices"
	"strings"

	"poolcheck/internal/model"
)

// borrowingProbe returns the handler that answers the liveness probe, if it takes a connection.
func (a *analysis) borrowingProbe() model.Pos {
	if a.setup.Probe == "" || a.setup.Pools == 0 {
		return model.Pos{}
	}
	classes := a.classesWhere(func(f *file) bool {
		if f.subjects&aboutHandlers == 0 {
			return false
		}
		text, _ := a.textOf(f) // the scan has recorded the failure
		return strings.Contains(text.String(), path.Base(a.setup.Probe)+`"`)
	})
	for _, u := range a.handlers(a.unitsOf(classes, anyMethod)) {
		if !a.answersGet(u, a.setup.Probe) {
			continue
		}
		a.lowerReachable([]*unit{u})
		w := newWalker(a)
		w.everything = true
		if w.enter(u, true, thread{requested: true}, place{}); len(w.requestPools) > 0 {
			return u.method.Text.Pos()
		}
	}
	return model.Pos{}
}

func (a *analysis) answersGet(u *unit, wanted string) bool {
	own := firstNamed(a.methodAnnotations(u), "GetMapping", "RequestMapping")
	if !own.found() || !slices.Contains([]string{"", "GET"}, own.constant("method")) {
		return false
	}
	for _, prefix := range mappedPaths(a.annotated(&u.self.Declaration, u.self, "RequestMapping")) {
		if slices.ContainsFunc(mappedPaths(own), func(rest string) bool { return path.Join("/", prefix, rest) == wanted }) {
			return true
		}
	}
	return false
}

// mappedPaths returns the paths of a mapping, or the empty one where it names none.
func mappedPaths(mapping scoped) []string {
	var paths []string
	if mapping.found() {
		for _, text := range mapping.texts("value", "path") {
			paths = append(paths, text.String())
		}
	}
	if paths == nil {
		return []string{""}
	}
	return paths
}
