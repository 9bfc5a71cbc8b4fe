package walk

import (
	"slices"
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/jvm/lower"
	"poolcheck/internal/source"
	"poolcheck/parsers/jvmsource"
)

// relevance is the search for the code that leads to what findings start from.
type relevance struct {
	*analysis
	searched map[*jvm.File][]string // the names that each was searched for
}

// markRelevant works back from the code that findings start from to all that may call it, so that the
// rest of the program is never parsed. It returns the units that it marked.
func (a *analysis) markRelevant() []*flow.Unit {
	r := &relevance{analysis: a, searched: map[*jvm.File][]string{}}
	var marked []*flow.Unit
	mark := func(u *flow.Unit) {
		if !u.Relevant {
			u.Relevant, marked = true, append(marked, u)
		}
	}
	for _, u := range a.LowerAll(a.UnitsOf(r.startingClasses(), lower.AnyMethod)) {
		if u.Starts || u.UsesJDBC && a.launch.OpenInView {
			mark(u)
		}
	}
	for done := 0; done < len(marked); {
		wave := marked[done:]
		done = len(marked)
		r.Seek(publicNames(wave))
		r.follow(slices.Concat(source.Map(wave, r.leadsTo)...))
		for _, u := range wave {
			for _, caller := range u.Callers {
				mark(caller)
			}
		}
	}
	return marked
}

// startingClasses returns the classes that may hold something that a finding starts from, and those
// that get such a thing from them: by inheritance, inside an annotation, or as a TransactionTemplate bean.
func (r *relevance) startingClasses() []*jvmsource.Class {
	taken := map[*jvm.File]bool{}
	var classes []*jvmsource.Class
	wave := slices.DeleteFunc(slices.Clone(r.Files), func(f *jvm.File) bool { return !r.launch.mayMatter(r.Program, f) })
	for len(wave) > 0 {
		var next []*jvm.File
		for _, f := range wave {
			if taken[f] = true; f.Subjects&jvm.AboutPropagation != 0 && f.Subjects&jvm.AboutBeans != 0 {
				next = slices.Concat(next, r.Mentioning("TransactionTemplate"), r.Mentioning("TransactionOperations"))
			}
		}
		for _, class := range r.ClassesOf(wave) {
			if classes = append(classes, class); slices.ContainsFunc(r.Lineage(class), r.bequeaths) {
				next = append(next, r.Extending(class.Name)...)
			}
			if class.Kind == jvmsource.AnnotationType {
				next = append(next, r.Mentioning(class.Name)...)
			}
		}
		wave = jvm.SortedFiles(slices.DeleteFunc(next, func(f *jvm.File) bool { return taken[f] }))
	}
	return classes
}

// bequeaths reports whether what a class declares, as against what its methods do, may give its
// descendants something that a finding starts from.
func (r *relevance) bequeaths(class *jvmsource.Class) bool {
	telling := func(word string) bool {
		return jvm.SubjectsOf([]byte(word))&jvm.StartingSubjects != 0 || strings.Contains(word, "Transaction")
	}
	declares := func(d *jvmsource.Declaration, t jvmsource.Type) bool {
		return telling(t.Name) || slices.ContainsFunc(t.Args, func(arg jvmsource.Type) bool { return telling(arg.Name) }) ||
			slices.ContainsFunc(r.AnnotationsOn(d, class), func(a *jvm.Scoped) bool {
				return telling("@"+a.Name) && (a.Name != "Transactional" || a.Arg("value", "propagation", "timeout", "timeoutString") != nil)
			})
	}
	return class.File.Kotlin || // it may leave its types unwritten
		declares(&class.Declaration, jvmsource.Type{Args: class.Supers}) ||
		slices.ContainsFunc(class.Fields, func(v *jvmsource.Variable) bool { return declares(&v.Declaration, v.Type) }) ||
		slices.ContainsFunc(class.Methods, func(m *jvmsource.Method) bool { return !m.Is(jvmsource.Private) && declares(&m.Declaration, m.Returns) })
}
