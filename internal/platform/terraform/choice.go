package terraform

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/internal/platform/aws"
)

// choice is a root module with one set of inputs.
type choice struct {
	root        *folder
	environment string
	workspace   string
	files       []*variableFile // weakest first
}

func (c choice) evaluate() *model.Plan {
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
		return plan
	}
	stack.AddTaskFiles(c.root.tree)
	stack.Fill(plan)
	return plan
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
