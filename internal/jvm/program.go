package jvm

import (
	"slices"
	"strings"
	"sync"

	"poolcheck/internal/model"
	"poolcheck/internal/source"
	"poolcheck/parsers/jvmsource"
)

// Program is the source code on one module's classpath. It is safe for concurrent use.
type Program struct {
	Files     []*File // the module's own first
	Libraries Libraries
	Build     model.Pos // the module's build file

	tree     *source.Tree
	key      string // its module and source roots
	subjects Subject
	kotlin   bool // some file is

	byFileName    func() map[string][]*File
	index         func() *index
	classes       Cache[className, *jvmsource.Class]
	owners        Cache[className, []*jvmsource.Class]
	lineages      Cache[*jvmsource.Class, []*jvmsource.Class]
	families      Cache[*jvmsource.Class, []*jvmsource.Class]
	mentions      Cache[string, []*File]
	acquaintances Cache[*jvmsource.Class, []*File]
	namers        Cache[fileWord, []*jvmsource.Method]
	assigned      Cache[assigners, map[string][]*jvmsource.Node]
	annotations   Cache[*jvmsource.Declaration, []*Scoped]

	mu         sync.Mutex
	unreadable map[string]*model.Fault
}

// Read returns the code of a module and of the modules that it uses.
func Read(tree *source.Tree, module *model.Module) *Program {
	roots := slices.Clone(module.Sources)
	for _, used := range module.Uses {
		roots = append(roots, used.Sources...)
	}
	key := module.Dir + "\x00" + strings.Join(roots, "\x00")
	program, _ := source.Memo(tree, key, func() (*Program, error) {
		if inner := packaged(tree, module); inner != nil {
			return Read(tree, inner), nil
		}
		p := &Program{Libraries: LibrariesOf(module), Build: module.Build, tree: tree, key: key, unreadable: map[string]*model.Fault{}}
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

// packaged returns the module that another only packages, as a war or a launcher does, or nil. The two share a Program.
func packaged(tree *source.Tree, module *model.Module) *model.Module {
	hasCode := func(m *model.Module) bool {
		return slices.ContainsFunc(m.Sources, func(root string) bool { return slices.ContainsFunc(tree.Under(root), source.IsCode) })
	}
	if hasCode(module) {
		return nil
	}
	for _, inner := range module.Uses {
		isBeyond := func(m *model.Module) bool { return m != inner && !slices.Contains(inner.Uses, m) && hasCode(m) }
		if hasCode(inner) && !slices.ContainsFunc(module.Uses, isBeyond) && LibrariesOf(inner) == LibrariesOf(module) {
			return inner
		}
	}
	return nil
}

// Memo runs compute once for each program and result type.
func Memo[T any](p *Program, compute func() T) T {
	result, _ := source.Memo(p.tree, p.key, func() (T, error) { return compute(), nil })
	return result
}

// HasSource reports whether there is any code to read.
func (p *Program) HasSource() bool { return len(p.Files) > 0 }

// Mentions reports whether any file may be about any of the subjects. It parses nothing.
func (p *Program) Mentions(subjects Subject) bool { return p.subjects&subjects != 0 }

// OnlyWorks reports whether the code has jobs or listeners, and nothing that could answer a request.
func (p *Program) OnlyWorks() bool {
	return p.Mentions(AboutWorkers) && !p.Mentions(AboutHandlers) && !p.Libraries.MayServe
}

// Classes returns the classes, nested ones too, of the files that may be about any of the subjects.
// The module's own come first.
func (p *Program) Classes(subjects Subject) []*jvmsource.Class {
	if !p.Mentions(subjects) {
		return nil
	}
	return p.ClassesWhere(func(f *File) bool { return f.Subjects&subjects != 0 })
}

// ClassesWhere is Classes for any test of files.
func (p *Program) ClassesWhere(wanted func(*File) bool) []*jvmsource.Class {
	var files []*File
	for _, f := range p.Files {
		if wanted(f) {
			files = append(files, f)
		}
	}
	return p.ClassesOf(files)
}

// ClassesOf parses files on all cores and returns their classes.
func (p *Program) ClassesOf(files []*File) []*jvmsource.Class {
	return slices.Concat(source.Map(files, func(f *File) []*jvmsource.Class { return p.SyntaxOf(f).Classes })...)
}
