package analyze

import (
	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/detect"
	"poolcheck/internal/model"
)

// FocusOn returns the focus with which a later revision follows only the threads that come to some source files.
func (r *Result) FocusOn(files []string, o Options) *model.Focus {
	focus := &model.Focus{Files: files, Callers: map[model.MethodName]bool{}}
	seen := map[*jvm.Program]bool{}
	for _, d := range r.Deployments {
		for _, s := range d.Services {
			program := jvm.Read(r.Tree, s.Module)
			if seen[program] {
				continue
			}
			seen[program] = true
			for _, name := range detect.CallersOf(program, files, o.Config.RemoteTypes) {
				focus.Callers[name] = true
			}
		}
	}
	return focus
}
