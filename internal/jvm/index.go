package jvm

import (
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
