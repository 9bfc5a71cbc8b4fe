package lsp

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"

	"poolcheck/internal/analyze"
	"poolcheck/internal/model"
	"poolcheck/internal/report"
	"poolcheck/internal/source"
)

// Setup is a folder as the command line would check it.
type Setup struct {
	Files   fs.FS
	Options analyze.Options
	Narrow  func(*report.Target) error // takes out the findings that a baseline accepts
}

// LoadFunc returns the setup of the folder at an absolute path. It reads poolcheck.toml through read.
type LoadFunc func(dir string, read ReadFunc) (Setup, error)

// ReadFunc returns a file as the editor has it, or else as fromDisk gives it.
type ReadFunc func(file string, fromDisk func(string) ([]byte, error)) ([]byte, error)

// A project is one folder of the editor's workspace.
type project struct {
	folder string // as the editor spells it
	dir    string // with links resolved
	load   LoadFunc

	// These serve until the files on disk or poolcheck.toml change.
	setup   Setup
	base    *source.Tree
	code    *source.Tree // base, or its revision with the source of last, which edits to settings build on
	disk    int
	configs map[string]string // the editor's text of the files that the setup was read from

	// These are of the last state.
	state   state
	tree    *source.Tree
	target  *report.Target // nil where there is nothing to check, or an error
	err     error
	split   map[string][]string
	offered map[offer][]codeAction

	last settled
	told string // the trouble that the user has last been shown
}

// publishFunc shows the diagnostics of a document.
type publishFunc func(uri string, diagnostics []diagnostic)

// update analyses a state and returns its diagnostics by URI. After an edit it parses only the edited file anew. In a
// large program it first follows only the threads that come to the edited source, and publishes that file's early.
func (p *project) update(st state, early publishFunc) map[string][]diagnostic {
	p.state = st
	p.tree = nil
	p.target = nil
	p.split = map[string][]string{}
	p.offered = map[offer][]codeAction{}
	codeBefore := p.code
	p.err = p.analyze(st, early)
	if p.err != nil {
		p.target = nil
		return p.diagnostics()
	}
	p.last = settled{p.target.Result, p.diagnostics(), p.split}
	if p.code != codeBefore {
		go runtime.GC() // All that was known of the code before is garbage now, and nobody is waiting.
	}
	return p.last.diagnostics
}

func (p *project) analyze(st state, early publishFunc) error {
	edits := source.Edits{}
	for file, open := range st.documents {
		edits[p.nameOf(file)] = open.text
	}
	edited := p.last.editedSource(edits)
	switch {
	case p.isStale(st):
		if err := p.list(st); err != nil {
			return err
		}
		p.tree.Edit(edits)
	case len(edited) == 0 && p.code != nil:
		p.tree = p.code.Edited(edits)
	default:
		p.tree, p.code = p.base.Edited(edits), nil
	}
	p.setup.Options.Stop = st.ctx.Done()
	focused := p.setup.Options
	focused.Focus = p.last.FocusOn(edited, focused)
	if focused.Focus != nil {
		if err := p.run(focused); err != nil {
			return err
		}
		for _, file := range edited {
			early(p.uri(file), p.preview(file))
		}
	}
	if err := p.run(p.setup.Options); err != nil {
		return err
	}
	p.code = cmp.Or(p.code, p.tree)
	return nil
}

func (p *project) run(o analyze.Options) error {
	result, err := analyze.RunTree(p.tree, o)
	if !errors.Is(err, analyze.ErrStopped) { // Only a tree that was read whole can be built on.
		p.base = cmp.Or(p.base, p.tree)
	}
	if err != nil {
		return err
	}
	p.target = &report.Target{Result: result, Dir: ".", RepoDir: "."}
	return p.setup.Narrow(p.target)
}

func (p *project) isStale(st state) bool {
	for file, text := range p.configs {
		if string(st.documents[file].text) != text {
			return true
		}
	}
	return p.base == nil || p.disk != st.disk
}

func (p *project) list(st state) (err error) {
	p.base, p.code = nil, nil
	p.disk = st.disk
	p.configs = map[string]string{}
	p.setup, err = p.load(p.dir, func(file string, fromDisk func(string) ([]byte, error)) ([]byte, error) {
		open, isOpen := st.documents[filepath.Clean(file)]
		p.configs[filepath.Clean(file)] = string(open.text)
		if isOpen {
			return open.text, nil
		}
		return fromDisk(file)
	})
	if err != nil {
		return err
	}
	p.tree, err = analyze.Open(p.setup.Files, p.setup.Options)
	return err
}

// fault returns the error if it has a place, as one in poolcheck.toml has.
func (p *project) fault() *model.Fault {
	var fault *model.Fault
	if errors.As(p.err, &fault) && fault.At.Valid() {
		return fault
	}
	return nil
}

// newTrouble returns an error that no diagnostic shows, once. A folder with no application is none.
func (p *project) newTrouble() string {
	trouble := ""
	if p.err != nil && p.fault() == nil && !errors.Is(p.err, analyze.ErrNothingToCheck) {
		trouble = report.Inert(p.err.Error())
	}
	if trouble == p.told {
		return ""
	}
	p.told = trouble
	return trouble
}
