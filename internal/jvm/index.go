package jvm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"poolcheck/internal/source"
	"poolcheck/parsers/jvmsource"
)

// index finds files by what they declare. It takes a second pass over the code, so it is built on first need.
type index struct{ declaring, extending map[string][]*File }

func (p *Program) buildIndex() *index {
	x := &index{declaring: map[string][]*File{}, extending: map[string][]*File{}}
	note := func(files map[string][]*File, names []string, f *File) {
		for _, name := range names {
			if known := files[name]; len(known) == 0 || known[len(known)-1] != f {
				files[name] = append(known, f)
			}
		}
	}
	for i, outline := range source.Map(p.Files, p.outlineOf) {
		note(x.declaring, outline.Declares, p.Files[i])
		note(x.extending, outline.Extends, p.Files[i])
	}
	return x
}

func (p *Program) outlineOf(f *File) *jvmsource.Outline {
	f.skim.Do(func() {
		text, _ := f.text(p.tree) // the scan has recorded the failure
		f.outline = jvmsource.Skim(text, f.kotlin())
	})
	return &f.outline
}

func (p *Program) listFileNames() map[string][]*File {
	files := make(map[string][]*File, len(p.Files))
	for _, f := range p.Files {
		name := fileName(f.Path)
		files[name] = append(files[name], f)
	}
	return files
}

// Mentioning returns the files that may hold a name.
func (p *Program) Mentioning(name string) []*File {
	p.index() // for its outlines
	return p.mentions.Get(name, func() []*File { return Holding(p.Files, name) })
}

// Seek prepares Mentioning for many names. One pass for all is several times faster than one for each.
func (p *Program) Seek(names []string) {
	p.index()
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(names), p.mentions.Has)
	for i, files := range holdingEach(p.Files, names) {
		p.mentions.Get(names[i], func() []*File { return files })
	}
}

// Holding returns those of the files that may hold a name. Mentioning must have been called before.
func Holding(files []*File, name string) []*File { return holdingEach(files, []string{name})[0] }

func holdingEach(files []*File, names []string) [][]*File {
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

func SortedFiles(files []*File) []*File {
	slices.SortFunc(files, func(x, y *File) int { return strings.Compare(x.Path, y.Path) })
	return slices.Compact(files)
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
				files = append(files, p.index().extending[declared]...)
			}
		}
		return SortedFiles(files)
	})
}

// Extending returns the files that may hold a direct descendant of a class with a simple name.
func (p *Program) Extending(name string) []*File { return p.index().extending[name] }

func fileName(file string) string {
	name, _, _ := strings.Cut(path.Base(file), ".")
	return name
}

// FileOf returns the file that declares one of the program's classes.
func (p *Program) FileOf(class *jvmsource.Class) *File {
	own := PathOf(class)
	namesakes := p.byFileName()[fileName(own)]
	return namesakes[slices.IndexFunc(namesakes, func(f *File) bool { return f.Path == own })]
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
