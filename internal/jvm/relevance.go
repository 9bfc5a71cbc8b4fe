package jvm

import (
	"slices"
	"strings"
	"unicode"

	"poolcheck/internal/source"
	"poolcheck/parsers/jvmsource"
)

// markRelevant works back from the code that findings start from to all that may call it, so that the
// rest of the program is never parsed. It returns the units that it marked.
func (a *analysis) markRelevant() []*unit {
	a.index() // for its outlines
	var marked []*unit
	mark := func(u *unit) {
		if !u.relevant {
			u.relevant, marked = true, append(marked, u)
		}
	}
	for _, u := range a.lowerAll(a.unitsOf(a.classesWhere(a.mayMatter), anyMethod)) {
		if u.starts {
			mark(u)
		}
	}
	for done := 0; done < len(marked); {
		u := marked[done]
		done++
		a.lowerCallers(u)
		for _, caller := range u.callers {
			mark(caller)
		}
	}
	return marked
}

func (a *analysis) lowerAll(units []*unit) []*unit {
	var unread []*jvmsource.Method
	for _, u := range units {
		if !u.lowered {
			unread = append(unread, u.method)
		}
	}
	source.Map(unread, (*jvmsource.Method).Body)
	for _, u := range units {
		a.lower(u)
	}
	return units
}

// rareName is the most files that may hold a method's name for all of them to be read.
// With more, a file must also name the method's class.
const rareName = 8

// lowerCallers reads the methods that may call a unit, which then are among its callers if they do.
func (a *analysis) lowerCallers(u *unit) {
	name := u.method.Name
	files := mentioning(a.files, name)
	switch {
	case u.method.Is(jvmsource.Private):
		own := pathOf(u.method.Class)
		files = slices.DeleteFunc(files, func(f *file) bool { return f.path != own })
	case len(files) > rareName && u.self.Name != "":
		files = mentioning(a.acquainted(u.self), name)
	}
	a.lowerMentions(files, name)
	for _, found := range a.aspects {
		if found.unit == u {
			advised := func(m *jvmsource.Method) bool { return m.Annotation(found.annotation) != nil }
			a.lowerAll(a.unitsOf(a.classesOf(mentioning(a.files, found.annotation)), advised))
		}
	}
	for _, found := range a.listeners {
		if found.unit != u {
			continue
		}
		for _, event := range a.family(found.event) {
			files := mentioning(a.files, event.Name)
			a.lowerMentions(files, event.Name)
			a.lowerMentions(files, "publishEvent")
		}
	}
}

// maxSearches is how many names a file is searched for before all of it is read instead.
const maxSearches = 24

// lowerMentions reads the methods of the files that hold a name.
func (a *analysis) lowerMentions(files []*file, name string) {
	var searched, whole []*file
	for _, f := range files {
		if names := a.searched[f]; len(names) <= maxSearches && !slices.Contains(names, name) {
			if a.searched[f] = append(names, name); len(names) == maxSearches {
				whole = append(whole, f)
			} else {
				searched = append(searched, f)
			}
		}
	}
	a.lowerAll(a.unitsOf(a.classesOf(searched), func(m *jvmsource.Method) bool { return hasWord(m.Source.String(), name) }))
	a.lowerAll(a.unitsOf(a.classesOf(whole), anyMethod))
}

func anyMethod(*jvmsource.Method) bool { return true }

// acquainted returns the files that may hold an object of a class: those that name it or an ancestor,
// and those that inherit from them.
func (a *analysis) acquainted(self *jvmsource.Class) []*file {
	if files, found := a.acquaintances[self]; found {
		return files
	}
	var names []string
	for _, class := range a.lineage(self) {
		names = append(names, class.Name)
	}
	if self.Outer != nil {
		names = append(names, self.Outer.Name)
	}
	known := map[*file]bool{}
	for _, f := range mentioning(a.files, names...) {
		known[f] = true
		for _, declared := range f.outline.Declares {
			for _, heir := range a.index().extending[declared] {
				known[heir] = true
			}
		}
	}
	a.acquaintances[self] = slices.DeleteFunc(slices.Clone(a.files), func(f *file) bool { return !known[f] })
	return a.acquaintances[self]
}

// mentioning returns the files that may hold any of the names. The index must have outlined them.
func mentioning(files []*file, names ...string) []*file {
	var words []jvmsource.Word
	for _, name := range names {
		words = append(words, jvmsource.WordOf(name))
	}
	var found []*file
	for _, f := range files {
		if slices.ContainsFunc(words, f.outline.Mentions) {
			found = append(found, f)
		}
	}
	return found
}

// hasWord searches for the word from its first capital, which is much rarer than its first letter.
func hasWord(code, word string) bool {
	isPart := func(i int) bool {
		return i >= 0 && i < len(code) && (code[i]|0x20 >= 'a' && code[i]|0x20 <= 'z' || code[i] >= '0' && code[i] <= '9')
	}
	tail := word[max(0, strings.IndexFunc(word, unicode.IsUpper)):]
	for end := 0; tail != ""; {
		i := strings.Index(code[end:], tail)
		if i < 0 {
			break
		}
		if end += i + len(tail); strings.HasSuffix(code[:end], word) && !isPart(end) && !isPart(end-len(word)-1) {
			return true
		}
	}
	return false
}
