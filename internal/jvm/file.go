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

// File is a source file, which all the programs that have it on their classpath share.
type File struct {
	Path     string
	Subjects Subject
	scanErr  error
	kept     model.Text // its contents, if the scan expected a need for them

	searches  atomic.Int32
	findWords sync.Once
	words     wordFilter

	parse  sync.Once
	syntax *jvmsource.File
	err    error
}

func (f *File) kotlin() bool { return strings.HasSuffix(f.Path, ".kt") }

func scan(tree *source.Tree, root string) []*File {
	files, _ := source.LocalMemo(tree, root, func() ([]*File, error) {
		paths := slices.DeleteFunc(slices.Clone(tree.Under(root)),
			func(name string) bool { return !source.IsCode(name) })
		var busy atomic.Bool // The code will most likely be parsed, so it is kept and not read twice.
		return source.Map(paths, func(name string) *File {
			if oldest := tree.Oldest(name); oldest != tree { // It is scanned and parsed once for all revisions.
				return fileNamed(scan(oldest, root), name)
			}
			f := &File{Path: name}
			f.scanErr = tree.Scan(name, func(contents []byte) {
				f.Subjects = SubjectsOf(contents)
				if f.Subjects&AboutFindings != 0 || busy.Load() {
					busy.Store(true)
					f.kept = model.FileText(name, string(contents))
				}
			})
			return f
		}), nil
	})
	return files
}

// fileNamed finds a file that a sorted list has.
func fileNamed(files []*File, name string) *File {
	byPath := func(f *File, name string) int { return strings.Compare(f.Path, name) }
	i, _ := slices.BinarySearchFunc(files, name, byPath)
	return files[i]
}

func (f *File) text(tree *source.Tree) (model.Text, error) {
	if f.kept.Present() {
		return f.kept, nil
	}
	return tree.Read(f.Path)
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

// SyntaxOf returns an empty file for one that cannot be read.
func (p *Program) SyntaxOf(f *File) *jvmsource.File {
	f.parse.Do(func() {
		var text model.Text
		text, f.err = f.text(p.tree)
		if f.err == nil {
			f.syntax, f.err = jvmsource.Parse(text, f.kotlin())
		}
	})
	if f.err != nil {
		p.GiveUp(f.Path, f.err)
		return &jvmsource.File{}
	}
	return f.syntax
}

// GiveUp records for Gaps that a file could not be read, unless err is nil.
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
