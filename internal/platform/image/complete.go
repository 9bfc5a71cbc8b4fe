package image

import (
	"cmp"
	"slices"

	"poolcheck/internal/model"
	"poolcheck/internal/source"
)

// Complete lays a workload over its image, and leaves in Entrypoint and Command the words of the main
// process, with shells and scripts seen through. It replaces the workload's slices and changes none.
func Complete(tree *source.Tree, w *model.Workload) model.Remarks {
	var remarks model.Remarks
	w.RuntimeJDK = w.RuntimeJDK.Or(jdkOf(w.Image))
	if w.Build != nil && w.Build.Dockerfile != "" {
		b := newBuilder(tree, w.Build)
		if final := b.final(); final != nil {
			final.underlie(w)
		}
		remarks.Add(b.Remarks)
	}
	remarks.Add(resolveProcess(tree, w))
	return remarks
}

func (s *stage) underlie(w *model.Workload) {
	w.Env, w.Mounts = slices.Concat(s.env, w.Env), slices.Concat(s.mounts, w.Mounts)
	w.WorkDir = cmp.Or(w.WorkDir, s.workDir)
	w.BaseImage, w.RuntimeJDK = s.base, s.jdk.Or(w.RuntimeJDK)
	if w.Entrypoint != nil { // a new entrypoint drops the image's command too
		return
	}
	w.Entrypoint = s.entrypoint
	if w.Command == nil {
		w.Command = s.command
	}
}
