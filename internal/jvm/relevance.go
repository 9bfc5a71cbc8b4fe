package jvm

import (
	"cmp"
	"slices"
	"strings"

	"poolcheck/internal/source"
	"poolcheck/parsers/jvmsource"
)

// relevance is the search for the code that leads to what findings start from.
type relevance struct {
	*analysis
	searched map[*file][]string // the names that each was searched for
}

// markRelevant works back from the code that findings start from to all that may call it, so that the
// rest of the program is never parsed. It returns the units that it marked.
func (a *analysis) markRelevant() []*unit {
	r := &relevance{analysis: a, searched: map[*file][]string{}}
	var marked []*unit
	mark := func(u *unit) {
		if !u.relevant {
			u.relevant, marked = true, append(marked, u)
		}
	}
	for _, u := range a.lowerAll(a.unitsOf(r.startingClasses(), anyMethod)) {
		if u.starts {
			mark(u)
		}
	}
	for done := 0; done < len(marked); {
		wave := marked[done:]
		done = len(marked)
		r.follow(slices.Concat(source.Map(wave, r.leadsTo)...))
		for _, u := range wave {
			for _, caller := range u.callers {
				mark(caller)
			}
		}
	}
	return marked
}

// startingClasses returns the classes that may hold something that a finding starts from, and those
// that get such a thing from them: by inheritance, inside an annotation, or as a TransactionTemplate bean.
func (r *relevance) startingClasses() []*jvmsource.Class {
	taken := map[*file]bool{}
	var classes []*jvmsource.Class
	wave := slices.DeleteFunc(slices.Clone(r.files), func(f *file) bool { return !r.mayMatter(f) })
	for len(wave) > 0 {
		var next []*file
		for _, f := range wave {
			if taken[f] = true; f.subjects&aboutPropagation != 0 && f.subjects&AboutBeans != 0 {
				next = slices.Concat(next, r.mentioning("TransactionTemplate"), r.mentioning("TransactionOperations"))
			}
		}
		for _, class := range r.classesOf(wave) {
			if classes = append(classes, class); slices.ContainsFunc(r.lineage(class), r.bequeaths) {
				next = append(next, r.index().extending[class.Name]...)
			}
			if class.Kind == jvmsource.AnnotationType {
				next = append(next, r.mentioning(class.Name)...)
			}
		}
		wave = sortedFiles(slices.DeleteFunc(next, func(f *file) bool { return taken[f] }))
	}
	return classes
}

// bequeaths reports whether what a class declares, as against what its methods do, may give its
// descendants something that a finding starts from.
func (p *Program) bequeaths(class *jvmsource.Class) bool {
	telling := func(word string) bool {
		return subjectsOf([]byte(word))&startingSubjects != 0 || strings.Contains(word, "Transaction")
	}
	declares := func(d *jvmsource.Declaration, t jvmsource.Type) bool {
		return telling(t.Name) || slices.ContainsFunc(t.Args, func(arg jvmsource.Type) bool { return telling(arg.Name) }) ||
			slices.ContainsFunc(p.annotationsOn(d, class), func(a scoped) bool {
				return telling("@"+a.Name) && (a.Name != "Transactional" || a.Arg("value", "propagation", "timeout", "timeoutString") != nil)
			})
	}
	return class.File.Kotlin || // it may leave its types unwritten
		declares(&class.Declaration, jvmsource.Type{Args: class.Supers}) ||
		slices.ContainsFunc(class.Fields, func(v *jvmsource.Variable) bool { return declares(&v.Declaration, v.Type) }) ||
		slices.ContainsFunc(class.Methods, func(m *jvmsource.Method) bool { return !m.Is(jvmsource.Private) && declares(&m.Declaration, m.Returns) })
}

func sortedFiles(files []*file) []*file {
	slices.SortFunc(files, func(x, y *file) int { return strings.Compare(x.path, y.path) })
	return slices.Compact(files)
}

// lead is a name by which the methods of some files may reach a unit.
type lead struct {
	name  string
	files []*file
}

// rareName is the most files that may hold a method's name for all of them to be read.
// With more, a file must also name the method's class.
const rareName = 8

func (r *relevance) leadsTo(u *unit) []lead {
	name := u.method.Name
	direct := lead{name, r.mentioning(name)}
	switch {
	case u.method.Is(jvmsource.Private):
		own := pathOf(u.method.Class)
		direct.files = slices.DeleteFunc(slices.Clone(direct.files), func(f *file) bool { return f.path != own })
	case len(direct.files) > rareName && u.self.Name != "":
		direct.files = holding(r.acquainted(u.self), name)
	}
	leads := []lead{direct}
	for _, found := range r.aspects {
		if found.unit == u {
			leads = append(leads, lead{found.annotation, r.mentioning(found.annotation)})
		}
	}
	for _, found := range r.listeners {
		if found.unit == u {
			for _, event := range r.family(found.event) {
				leads = append(leads, lead{event.Name, r.mentioning(event.Name)}, lead{"publishEvent", r.mentioning(event.Name)})
			}
		}
	}
	return leads
}

// maxSearches is how many names a file is searched for before all of it is read instead.
const maxSearches = 24

// follow lowers the methods that hold the names, which then are among the callers of what they call.
func (r *relevance) follow(leads []lead) {
	var files []*file
	fresh := map[*file][]string{}
	for _, l := range leads {
		for _, f := range l.files {
			if names := r.searched[f]; len(names) <= maxSearches && !slices.Contains(names, l.name) {
				if fresh[f] == nil {
					files = append(files, f)
				}
				r.searched[f], fresh[f] = append(names, l.name), append(fresh[f], l.name)
			}
		}
	}
	r.lowerAll(slices.Concat(source.Map(files, func(f *file) []*unit {
		names, whole := fresh[f], len(r.searched[f]) > maxSearches
		return r.unitsOf(r.syntaxOf(f).Classes, func(m *jvmsource.Method) bool {
			return whole || m.Annotation(names...) != nil || slices.ContainsFunc(names, func(name string) bool { return hasWord(m.Source.String(), name) })
		})
	})...))
}

func anyMethod(*jvmsource.Method) bool { return true }

// acquainted returns the files that may hold an object of a class: those that name it or an ancestor,
// and those that inherit from them.
func (r *relevance) acquainted(self *jvmsource.Class) []*file {
	return r.acquaintances.get(self, func() []*file {
		var files []*file
		for _, class := range slices.Concat(r.lineage(self), []*jvmsource.Class{cmp.Or(self.Outer, self)}) {
			files = append(files, r.mentioning(class.Name)...)
		}
		for _, f := range files {
			for _, declared := range f.outline.Declares {
				files = append(files, r.index().extending[declared]...)
			}
		}
		return sortedFiles(files)
	})
}

// mentioning returns the files that may hold a name.
func (p *Program) mentioning(name string) []*file {
	p.index() // for its outlines
	return p.mentions.get(name, func() []*file { return holding(p.files, name) })
}

// holding returns the files that may hold a name. The index must have outlined them.
func holding(files []*file, name string) []*file {
	word := jvmsource.WordOf(name)
	var found []*file
	for _, f := range files {
		if f.outline.Mentions(word) {
			found = append(found, f)
		}
	}
	return found
}
