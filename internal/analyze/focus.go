package analyze

import (
	"slices"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/detect"
	"poolcheck/internal/model"
)

// LargeProgram is the number of source files from which following all of them takes longer than a user should wait.
const LargeProgram = 500

// FocusOn returns the focus with which a later revision follows only threads that come to some source files.
// It is nil unless one of them is in a LargeProgram. It accepts a nil Result.
func (r *Result) FocusOn(files []string, o Options) *model.Focus {
	if r == nil || len(files) == 0 {
		return nil
	}
	focus := &model.Focus{Files: files, Callers: map[string]bool{}}
	isWorthIt := false
	isInFocus := func(f *jvm.File) bool { return slices.Contains(files, f.Path) }
	for program := range r.programs() {
		if !slices.ContainsFunc(program.Files, isInFocus) {
			continue
		}
		isWorthIt = isWorthIt || len(program.Files) >= LargeProgram
		for _, name := range detect.CallersOf(program, files, o.Config.RemoteTypes) {
			focus.Callers[name] = true
		}
	}
	if !isWorthIt {
		return nil
	}
	for _, f := range r.Findings { // So one that the focused run lacks has been repaired.
		if f.Chain.Passes(files...) {
			for _, step := range f.Chain {
				focus.Callers[step.Label] = true
			}
		}
	}
	return focus
}

func (r *Result) programs() map[*jvm.Program]bool {
	programs := map[*jvm.Program]bool{}
	for _, d := range r.Deployments {
		for _, s := range d.Services {
			programs[jvm.Read(r.Tree, s.Module)] = true
		}
	}
	return programs
}
