package jvm

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"poolcheck/internal/model"
	"poolcheck/internal/source"
	"poolcheck/parsers/jvmsource"
)

// Program is the source code on one module's classpath. It is safe for concurrent use.
type Program struct {
	tree     *source.Tree
	module   *model.Module
	files    []*file
	subjects Subject
	kotlin   bool // some file is

	byFileName    func() map[string][]*file
	index         func() *index
	libraries     cache[string, bool]
	classes       cache[className, *jvmsource.Class]
	lineages      cache[*jvmsource.Class, []*jvmsource.Class]
	families      cache[*jvmsource.Class, []*jvmsource.Class]
	mentions      cache[string, []*file]
	acquaintances cache[*jvmsource.Class, []*file]
	assigned      cache[assigners, map[string][]*jvmsource.Node]
	annotations   cache[*jvmsource.Declaration, []scoped]

	mu         sync.Mutex
	unreadable map[string]*model.Fault

	analysing sync.Mutex
	analyses  []finished
}

// file is a source file, which all the programs that have it on their classpath share.
type file struct {
	path     string
	subjects Subject
	scanErr  error
	kept     model.Text // its contents, if the scan expected a need for them

	parse   sync.Once
	syntax  *jvmsource.File
	err     error
	skim    sync.Once
	outline *jvmsource.Outline
}

func (f *file) kotlin() bool { return strings.HasSuffix(f.path, ".kt") }

// Read returns the code of a module and of the modules that it uses.
func Read(tree *source.Tree, module *model.Module) *Program {
	roots := slices.Clone(module.Sources)
	for _, used := range module.Uses {
		roots = append(roots, used.Sources...)
	}
	program, _ := source.Memo(tree, module.Dir+"\x00"+strings.Join(roots, "\x00"), func() (*Program, error) {
		p := &Program{tree: tree, module: module, unreadable: map[string]*model.Fault{}}
		p.byFileName, p.index = sync.OnceValue(p.listFileNames), sync.OnceValue(p.buildIndex)
		for i, root := range roots {
			if !slices.ContainsFunc(roots[:i], func(earlier string) bool { return source.Within(root, earlier) }) {
				p.files = append(p.files, scan(tree, root)...)
			}
		}
		for _, f := range p.files {
			p.subjects, p.kotlin = p.subjects|f.subjects, p.kotlin || f.kotlin()
			p.giveUp(f.path, f.scanErr)
		}
		return p, nil
	})
	return program
}

func scan(tree *source.Tree, root string) []*file {
	files, _ := source.CodeMemo(tree, root, func() ([]*file, error) {
		paths := slices.DeleteFunc(slices.Clone(tree.Under(root)), func(name string) bool { return !source.IsCode(name) })
		var busy atomic.Bool // the code will most likely be outlined, so it is kept and not read twice
		return source.Map(paths, func(name string) *file {
			f := &file{path: name}
			f.scanErr = tree.Scan(name, func(contents []byte) {
				if f.subjects = subjectsOf(contents); f.subjects&startingSubjects != 0 || busy.Load() {
					busy.Store(true)
					f.kept = model.FileText(name, string(contents))
				}
			})
			return f
		}), nil
	})
	return files
}

// HasSource reports whether there is any code to read.
func (p *Program) HasSource() bool { return len(p.files) > 0 }

// Mentions reports whether any file may be about any of the subjects. It parses nothing.
func (p *Program) Mentions(subjects Subject) bool { return p.subjects&subjects != 0 }

// OnlyWorks reports whether the code has jobs or listeners, and nothing that could answer a request.
func (p *Program) OnlyWorks() bool {
	return p.Mentions(aboutWorkers) && !p.Mentions(aboutHandlers) && !p.module.Opaque && !p.uses("data-rest") && !p.uses("graphql")
}

// Classes returns the classes, nested ones too, of the files that may be about any of the subjects.
// The module's own come first.
func (p *Program) Classes(subjects Subject) []*jvmsource.Class {
	if !p.Mentions(subjects) {
		return nil
	}
	return p.classesWhere(func(f *file) bool { return f.subjects&subjects != 0 })
}

func (p *Program) classesWhere(wanted func(*file) bool) []*jvmsource.Class {
	var files []*file
	for _, f := range p.files {
		if wanted(f) {
			files = append(files, f)
		}
	}
	return p.classesOf(files)
}

func (p *Program) classesOf(files []*file) []*jvmsource.Class {
	return slices.Concat(source.Map(files, func(f *file) []*jvmsource.Class { return p.syntaxOf(f).Classes })...)
}

func (p *Program) textOf(f *file) (model.Text, error) {
	if f.kept.Present() {
		return f.kept, nil
	}
	return p.tree.Read(f.path)
}

// syntaxOf returns an empty file for one that cannot be read.
func (p *Program) syntaxOf(f *file) *jvmsource.File {
	f.parse.Do(func() {
		var text model.Text
		if text, f.err = p.textOf(f); f.err == nil {
			f.syntax, f.err = jvmsource.Parse(text, f.kotlin())
		}
	})
	if f.err != nil {
		p.giveUp(f.path, f.err)
		return &jvmsource.File{}
	}
	return f.syntax
}

func (p *Program) giveUp(name string, err error) {
	if err != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.unreadable[name] = model.AsFault(err, name)
	}
}

// Gaps lists the files that were needed so far and could not be read.
func (p *Program) Gaps() []model.Gap {
	p.mu.Lock()
	defer p.mu.Unlock()
	var remarks model.Remarks
	for _, name := range slices.Sorted(maps.Keys(p.unreadable)) {
		fault := p.unreadable[name]
		remarks.Skip(model.AboutCode, fault.At, "the code in %s was not read: %s", path.Base(name), fault.Message)
	}
	return remarks.Gaps
}
