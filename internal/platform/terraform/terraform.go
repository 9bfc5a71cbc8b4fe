// Package terraform evaluates Terraform and OpenTofu root modules, as far as their load balancers,
// services and databases need it.
package terraform

import (
	"path"
	"slices"

	"poolcheck/internal/model"
	"poolcheck/internal/source"
)

// Plans returns a plan for each root module and each of its alternative sets of variables.
func Plans(tree *source.Tree) ([]*model.Plan, model.Remarks) {
	var remarks model.Remarks
	roots := findRoots(tree, &remarks)
	if len(roots) == 0 {
		return nil, remarks
	}
	files := variableFiles(tree, roots, &remarks)
	var choices []choice
	for _, root := range roots {
		choices = append(choices, choicesOf(root, files[root])...)
	}
	var plans []*model.Plan
	for _, plan := range source.Map(choices, choice.evaluate) {
		if plan.Empty() {
			remarks.Gaps, remarks.Faults = appendNew(remarks.Gaps, plan.Gaps), appendNew(remarks.Faults, plan.Faults)
		} else {
			plans = append(plans, plan)
		}
	}
	return plans, remarks
}

// appendNew leaves out what the roots that share a module repeat.
func appendNew[T comparable](known, more []T) []T {
	for _, item := range more {
		if !slices.Contains(known, item) {
			known = append(known, item)
		}
	}
	return known
}

// findRoots returns the folders that matter and that no other calls as a module.
func findRoots(tree *source.Tree, remarks *model.Remarks) []*folder {
	var dirs []string
	for _, file := range tree.WithExt(".tf", ".tofu") {
		dirs = append(dirs, path.Dir(file))
		if _, err := tree.Read(file); err != nil {
			remarks.SkipFile(err, file)
		}
	}
	slices.Sort(dirs)
	folders := source.Map(slices.Compact(dirs), func(dir string) *folder {
		f := folderAt(tree, dir)
		f.declared("module") // parsed here, on all cores
		return f
	})
	called := map[string]bool{}
	for _, f := range folders {
		for _, call := range f.declared("module").blocks {
			if dir, local := f.localDir(call); local && dir != f.dir {
				called[dir] = true
			}
		}
	}
	return slices.DeleteFunc(folders, func(f *folder) bool {
		if called[f.dir] || !f.matters() {
			return true
		}
		// Its defaults say nothing about what its callers pass.
		library := model.HasWord(f.dir, "modules") && len(f.holders["provider"]) == 0
		if i := slices.IndexFunc(f.texts, f.holdsCore); library && i >= 0 {
			remarks.Skip(model.AboutEverything, f.texts[i].Slice(0, 0).Pos(), "nothing here calls the Terraform module in %s", f.dir)
		}
		return library
	})
}
