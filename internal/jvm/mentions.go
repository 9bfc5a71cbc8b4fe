package jvm

import (
	"cmp"
	"slices"
	"strings"

	"poolcheck/parsers/jvmsource"
)

// Mentioning returns the files that may hold a name.
func (p *Program) Mentioning(name string) []*File {
	return p.mentions.Get(name, func() []*File { return p.MentioningAmong(p.Files, name) })
}

// Seek prepares Mentioning for many names. One pass for all is several times faster than one for each.
func (p *Program) Seek(names []string) {
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(names), p.mentions.Has)
	for i, files := range p.mentioningEach(p.Files, names) {
		p.mentions.Get(names[i], func() []*File { return files })
	}
}

// MentioningAmong is Mentioning for some of the files.
func (p *Program) MentioningAmong(files []*File, name string) []*File {
	return p.mentioningEach(files, []string{name})[0]
}

func (p *Program) mentioningEach(files []*File, names []string) [][]*File {
	p.index() // for its outlines
	words, found := make([]jvmsource.Word, len(names)), make([][]*File, len(names))
	for i, name := range names {
		words[i] = jvmsource.WordOf(name)
	}
	for _, f := range files {
		for i, word := range words {
			if f.outline.Mentions(word) {
				found[i] = append(found[i], f)
			}
		}
	}
	return found
}

// Acquainted returns the files that may hold an object of a class: those that name it or an ancestor,
// and those that inherit from them.
func (p *Program) Acquainted(self *jvmsource.Class) []*File {
	return p.acquaintances.Get(self, func() []*File {
		var files []*File
		for _, class := range slices.Concat(p.Lineage(self), []*jvmsource.Class{cmp.Or(self.Outer, self)}) {
			files = append(files, p.Mentioning(class.Name)...)
		}
		for _, f := range files {
			for _, declared := range f.outline.Declares {
				files = append(files, p.Extending(declared)...)
			}
		}
		return SortedFiles(files)
	})
}

// SortedFiles sorts files by path, and drops repeats.
func SortedFiles(files []*File) []*File {
	slices.SortFunc(files, func(x, y *File) int { return strings.Compare(x.Path, y.Path) })
	return slices.Compact(files)
}

type fileWord struct {
	file *File
	word string
}

// Naming returns the methods of a file that hold a word, in their body or as an annotation.
func (p *Program) Naming(f *File, word string) []*jvmsource.Method {
	return p.namers.Get(fileWord{f, word}, func() []*jvmsource.Method {
		var methods []*jvmsource.Method
		for _, class := range p.SyntaxOf(f).Classes {
			for _, m := range class.Methods {
				if m.Annotation(word) != nil || HasWord(m.Source.String(), word) {
					methods = append(methods, m)
				}
			}
		}
		return methods
	})
}
