package jvm

import (
	"path"
	"strings"

	"poolcheck/internal/source"
	"poolcheck/parsers/jvmsource"
)

// index finds files by what they declare. It takes a second pass over the code, so it is built on first need.
type index struct{ declaring, extending map[string][]*file }

func (p *Program) buildIndex() *index {
	x := &index{declaring: map[string][]*file{}, extending: map[string][]*file{}}
	note := func(files map[string][]*file, names []string, f *file) {
		for _, name := range names {
			if known := files[name]; len(known) == 0 || known[len(known)-1] != f {
				files[name] = append(known, f)
			}
		}
	}
	for i, outline := range source.Map(p.files, p.outlineOf) {
		note(x.declaring, outline.Declares, p.files[i])
		note(x.extending, outline.Extends, p.files[i])
	}
	return x
}

func (p *Program) outlineOf(f *file) *jvmsource.Outline {
	f.skim.Do(func() {
		text, _ := p.textOf(f) // the scan has recorded the failure
		f.outline = jvmsource.Skim(text, f.kotlin())
	})
	return f.outline
}

func (p *Program) listFileNames() map[string][]*file {
	files := make(map[string][]*file, len(p.files))
	for _, f := range p.files {
		name, _, _ := strings.Cut(path.Base(f.path), ".")
		files[name] = append(files[name], f)
	}
	return files
}
