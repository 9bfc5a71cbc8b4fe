package jvm

import (
	"iter"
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
	key      string // its module and source roots
	Module   *model.Module
	Files    []*File
	subjects Subject
	kotlin   bool // some file is

	byFileName    func() map[string][]*File
	index         func() *index
	libraries     Cache[string, bool]
	classes       Cache[className, *jvmsource.Class]
	owners        Cache[className, []*jvmsource.Class]
	lineages      Cache[*jvmsource.Class, []*jvmsource.Class]
	families      Cache[*jvmsource.Class, []*jvmsource.Class]
	mentions      Cache[string, []*File]
	acquaintances Cache[*jvmsource.Class, []*File]
	assigned      Cache[assigners, map[string][]*jvmsource.Node]
	annotations   Cache[*jvmsource.Declaration, []*Scoped]

	mu         sync.Mutex
	unreadable map[string]*model.Fault
}

// File is a source file, which all the programs that have it on their classpath share.
type File struct {
	Path     string
	Subjects Subject
	scanErr  error
	kept     model.Text // its contents, if the scan expected a need for them

	parse   sync.Once
	syntax  *jvmsource.File
	err     error
	skim    sync.Once
	outline jvmsource.Outline
}

func (f *File) kotlin() bool { return strings.HasSuffix(f.Path, ".kt") }

// Read returns the code of a module and of the modules that it uses.
func Read(tree *source.Tree, module *model.Module) *Program {
	roots := slices.Clone(module.Sources)
	for _, used := range module.Uses {
		roots = append(roots, used.Sources...)
	}
	key := module.Dir + "\x00" + strings.Join(roots, "\x00")
	program, _ := source.Memo(tree, key, func() (*Program, error) {
		p := &Program{tree: tree, key: key, Module: module, unreadable: map[string]*model.Fault{}}
		p.byFileName, p.index = sync.OnceValue(p.listFileNames), sync.OnceValue(p.buildIndex)
		for i, root := range roots {
			if !slices.ContainsFunc(roots[:i], func(earlier string) bool { return source.Within(root, earlier) }) {
				p.Files = append(p.Files, scan(tree, root)...)
			}
		}
		for _, f := range p.Files {
			p.subjects, p.kotlin = p.subjects|f.Subjects, p.kotlin || f.kotlin()
			p.GiveUp(f.Path, f.scanErr)
		}
		return p, nil
	})
	return program
}

// Memo runs compute once for each program and result type.
func Memo[T any](p *Program, compute func() T) T {
	result, _ := source.Memo(p.tree, p.key, func() (T, error) { return compute(), nil })
	return result
}

func scan(tree *source.Tree, root string) []*File {
	files, _ := source.LocalMemo(tree, root, func() ([]*File, error) {
		paths := slices.DeleteFunc(slices.Clone(tree.Under(root)), func(name string) bool { return !source.IsCode(name) })
		var busy atomic.Bool // the code will most likely be outlined, so it is kept and not read twice
		return source.Map(paths, func(name string) *File {
			f := &File{Path: name}
			f.scanErr = tree.Scan(name, func(contents []byte) {
				if f.Subjects = SubjectsOf(contents); f.Subjects&StartingSubjects != 0 || busy.Load() {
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
func (p *Program) HasSource() bool { return len(p.Files) > 0 }

// Mentions reports whether any file may be about any of the subjects. It parses nothing.
func (p *Program) Mentions(subjects Subject) bool { return p.subjects&subjects != 0 }

// OnlyWorks reports whether the code has jobs or listeners, and nothing that could answer a request.
func (p *Program) OnlyWorks() bool {
	return p.Mentions(AboutWorkers) && !p.Mentions(AboutHandlers) && !p.Module.Opaque && !p.Uses("data-rest") && !p.Uses("graphql")
}

// Classes returns the classes, nested ones too, of the files that may be about any of the subjects.
// The module's own come first.
func (p *Program) Classes(subjects Subject) []*jvmsource.Class {
	if !p.Mentions(subjects) {
		return nil
	}
	return p.ClassesWhere(func(f *File) bool { return f.Subjects&subjects != 0 })
}

func (p *Program) ClassesWhere(wanted func(*File) bool) []*jvmsource.Class {
	var files []*File
	for _, f := range p.Files {
		if wanted(f) {
			files = append(files, f)
		}
	}
	return p.ClassesOf(files)
}

func (p *Program) ClassesOf(files []*File) []*jvmsource.Class {
	return slices.Concat(source.Map(files, func(f *File) []*jvmsource.Class { return p.SyntaxOf(f).Classes })...)
}

func (f *File) text(tree *source.Tree) (model.Text, error) {
	if f.kept.Present() {
		return f.kept, nil
	}
	return tree.Read(f.Path)
}

// Holds reports whether a file's text, comments and strings included, holds s.
func (p *Program) Holds(f *File, s string) bool {
	text, _ := f.text(p.tree) // the scan has recorded the failure
	return strings.Contains(text.String(), s)
}

// SyntaxOf returns an empty file for one that cannot be read.
func (p *Program) SyntaxOf(f *File) *jvmsource.File {
	f.parse.Do(func() {
		var text model.Text
		if text, f.err = f.text(p.tree); f.err == nil {
			f.syntax, f.err = jvmsource.Parse(text, f.kotlin())
		}
	})
	if f.err != nil {
		p.GiveUp(f.Path, f.err)
		return &jvmsource.File{}
	}
	return f.syntax
}

func (p *Program) GiveUp(name string, err error) {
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

func (p *Program) Uses(library string) bool {
	return p.libraries.Get(library, func() bool {
		return slices.ContainsFunc(p.Module.Dependencies, func(d model.Dependency) bool { return !d.Excluded && strings.Contains(d.Artifact, library) })
	})
}

// Texts returns the contents of the source files under a root. A file that cannot be read is empty: Gaps lists it.
func Texts(tree *source.Tree, root string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, f := range scan(tree, root) {
			if text, _ := f.text(tree); !yield(text.String()) {
				return
			}
		}
	}
}
