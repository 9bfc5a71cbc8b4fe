// Package terraform evaluates Terraform and OpenTofu root modules, as far as their load balancers,
// services and databases need it.
package terraform

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/internal/platform/aws"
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
	for _, result := range source.Map(choices, choice.evaluate) {
		if result.runs {
			plans = append(plans, result.plan)
			continue
		}
		for _, gap := range result.plan.Gaps {
			if !slices.Contains(remarks.Gaps, gap) {
				remarks.Gaps = append(remarks.Gaps, gap)
			}
		}
		for _, fault := range result.plan.Faults {
			if !slices.Contains(remarks.Faults, fault) {
				remarks.Faults = append(remarks.Faults, fault)
			}
		}
	}
	return plans, remarks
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

// choice is a root module with one set of inputs.
type choice struct {
	root        *folder
	environment string
	workspace   string
	files       []*variableFile // weakest first
}

type outcome struct {
	plan *model.Plan
	runs bool
}

func (c choice) evaluate() outcome {
	r := &run{root: c.root, workspace: c.workspace, reported: map[model.Text]bool{}}
	s := newScope(r, c.root)
	s.input = func(name string) (value, bool) {
		for _, file := range slices.Backward(c.files) {
			if v, given := file.get(s, name); given {
				return v, true
			}
		}
		return value{}, false
	}
	if len(c.root.tree.Named("terragrunt.hcl")) > 0 && len(c.files) == 0 {
		s.unsure = "Terragrunt may pass other inputs"
	}
	stack := read(s)
	plan := c.emptyPlan()
	plan.Add(r.Remarks)
	if r.refusal != nil {
		plan.Skip(model.AboutEverything, r.refusal.At, "%s", r.refusal.Message)
		return outcome{plan: plan}
	}
	stack.AddTaskFiles(c.root.tree)
	return outcome{plan, stack.Plan(plan)}
}

func (c choice) emptyPlan() *model.Plan {
	plan := &model.Plan{Name: c.root.dir, Environment: cmp.Or(c.environment, aws.Stage(c.root.dir)), Platform: model.Terraform}
	if plan.Name == "." {
		plan.Name = "terraform"
	}
	if c.environment != "" {
		plan.Name += " (" + c.environment + ")"
	}
	if plan.File = path.Join(c.root.dir, "main.tf"); !c.root.tree.Has(plan.File) {
		plan.File = c.root.texts[0].File()
	}
	return plan
}

func choicesOf(root *folder, files []*variableFile) []choice {
	var common, alternatives []*variableFile
	for _, file := range files {
		if file.isCommon(root) {
			common = append(common, file)
		} else {
			alternatives = append(alternatives, file)
		}
	}
	slices.SortStableFunc(common, func(a, b *variableFile) int { return a.strength(root) - b.strength(root) })
	var choices []choice
	labels, production := map[string]int{}, false
	for _, file := range alternatives {
		labels[file.label()]++
	}
	for _, file := range alternatives {
		c := choice{root, file.label(), aws.Stage(file.name), append(slices.Clip(common), file)}
		if labels[c.environment] > 1 {
			c.environment = file.name
		}
		production = production || model.IsProduction(aws.Stage(file.name))
		choices = append(choices, c)
	}
	// A terraform.tfvars beside a dev.tfvars is itself the main environment.
	if len(choices) == 0 || !production && slices.ContainsFunc(common, func(f *variableFile) bool { return f.strength(root) == mainFile }) {
		workspace := root.productionWorkspace()
		choices = append(choices, choice{root, workspace, workspace, common})
	}
	return choices
}

// productionWorkspace returns the workspace for production, if the module goes by workspace and names one.
func (f *folder) productionWorkspace() string {
	mentions := func(s string) bool {
		return slices.ContainsFunc(f.texts, func(text model.Text) bool { return strings.Contains(text.String(), s) })
	}
	if mentions("terraform.workspace") {
		for _, name := range model.ProductionWords {
			if mentions(`"`+name+`"`) || mentions(" "+name+" ") && mentions("[terraform.workspace]") {
				return name
			}
		}
	}
	return ""
}
