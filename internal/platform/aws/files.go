package aws

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/internal/source"
	"poolcheck/parsers/yamldoc"
)

// FewJSONFiles is how many JSON files a tree may have for all of them to be searched.
const FewJSONFiles = 30

// TaskFile is the platform of a task definition that stands alone, as deployment pipelines keep it.
const TaskFile model.Platform = "ECS task definition"

// pathHints are parts of the paths under which people keep JSON for AWS.
var pathHints = []string{
	"aws", "alb", "elb", "balancer", "attributes", "ecs", "task", "fargate", "rds", "cloudformation", "cfn",
	"stack", "template", "param", "infra", "deploy", "ops/",
}

// JSONFiles returns the JSON files that may be meant for AWS and hold any of the marks.
func JSONFiles(tree *source.Tree, marks ...string) []model.Text {
	files := tree.WithExt(".json")
	if len(files) > FewJSONFiles {
		files = slices.DeleteFunc(files, func(file string) bool {
			return strings.Contains(file, "src/main/") || !containsAny(strings.ToLower(file), pathHints)
		})
	}
	return Holding(tree, files, marks...)
}

// Holding returns the texts of the files that hold any of the marks.
func Holding(tree *source.Tree, files []string, marks ...string) []model.Text {
	texts := source.Map(files, func(file string) model.Text {
		if text, err := tree.Read(file); err == nil && containsAny(text.String(), marks) {
			return text
		}
		return model.Text{} // nothing shows that an unreadable file is ours
	})
	return slices.DeleteFunc(texts, func(text model.Text) bool { return !text.Present() })
}

// FileOf names the file that a whole text was read from.
func FileOf(text model.Text) string { return text.Slice(0, 0).Pos().File }

func containsAny(s string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// AttributeFiles reads the saved output of "aws elbv2 describe-load-balancer-attributes", and the list
// that "modify-load-balancer-attributes" takes. Such a file does not say what the targets are.
func AttributeFiles(tree *source.Tree) []*model.Proxy {
	var proxies []*model.Proxy
	for _, text := range JSONFiles(tree, IdleAttribute) {
		root, file := ParseJSON(text), FileOf(text)
		proxy := &model.Proxy{Product: alb, At: model.FileStart(file), Files: []string{file}}
		if root == nil && !strings.Contains(text.String(), "AWS::") {
			proxy.Skip(model.AboutDeadline, proxy.At, "the load balancer attributes in %s do not parse", file)
			proxies = append(proxies, proxy)
		}
		if idle := Attribute(cmp.Or(root.Get("Attributes"), root), IdleAttribute); idle.Value.Present() {
			balancer := LoadBalancer{IdleTimeout: idle}
			proxy.Routes = []*model.Route{balancer.route(idle.Value.Pos(), "/")}
			proxies = append(proxies, proxy)
		}
	}
	return proxies
}

// Attribute finds a key in a list of Key and Value pairs. It is unknown where an unknown item may set it.
func Attribute(list *yamldoc.Node, key string) Setting {
	unknown := list.Text()
	for _, item := range list.List() {
		switch name := cmp.Or(item.Text("Key"), item.Text()); {
		case name.String() == key:
			return Setting{key, item.Text("Value")}
		case name.Present() && !name.Known():
			unknown = name
		}
	}
	return Setting{key, unknown}
}

// TaskFiles returns a plan for each ECS task definition in a JSON file of its own.
func TaskFiles(tree *source.Tree) ([]*model.Plan, model.Remarks) {
	var plans []*model.Plan
	files := taskFiles(tree)
	for _, task := range files.Tasks {
		file := task.At.File
		plan := &model.Plan{Name: file, Environment: Stage(file), Platform: TaskFile, File: file}
		if stack := (Stack{Tasks: []Task{task}}); stack.Plan(plan) {
			plans = append(plans, plan)
		}
	}
	return plans, files.Remarks
}

// AddTaskFiles adds the task definitions that the stack's services name and a pipeline registers from a file.
func (s *Stack) AddTaskFiles(tree *source.Tree) {
	own := indexOf(s.Tasks)
	var files index[Task]
	for _, service := range s.Services {
		name := family(service.Task.String())
		if own[name] != nil {
			continue
		}
		if files == nil {
			files = indexOf(taskFiles(tree).Tasks)
		}
		if own[name] = files[name]; own[name] != nil {
			s.Tasks = append(s.Tasks, *own[name])
		}
	}
}

func taskFiles(tree *source.Tree) *Stack {
	files, _ := source.Memo(tree, "task files", func() (*Stack, error) {
		files := &Stack{}
		for _, text := range JSONFiles(tree, `"containerDefinitions"`) {
			file := FileOf(text)
			root := ParseJSON(Blank(Blank(text, "${", "}", byPipeline), "<", ">", byPipeline))
			if root == nil {
				files.Skip(model.AboutEverything, model.FileStart(file), "the task definition in %s does not parse", file)
			}
			root = cmp.Or(root.Get("taskDefinition"), root)
			if containers := root.Entry("containerDefinitions"); containers.Value != nil {
				files.Tasks = append(files.Tasks, Task{
					Resource:   Resource{ID: Symbol(file), Label: strings.TrimSuffix(path.Base(file), ".json"), Name: root.Text("family"), At: containers.Key.Pos()},
					CPU:        Setting{"cpu", root.Text("cpu")},
					Containers: containers.Value,
				})
			}
		}
		return files, nil
	})
	return files
}

const byPipeline = "the deployment pipeline fills in a placeholder"

// Blank replaces each placeholder, from open to end on one line, by a Hole.
func Blank(text model.Text, open, end, why string) model.Text {
	var parts []model.Text
	for {
		before, rest, found := text.Cut(open)
		if !found {
			return model.Concat(append(parts, text)...)
		}
		stop := strings.IndexAny(rest.String(), end[:1]+"\"\n")
		if stop > 0 && strings.HasPrefix(rest.String()[stop:], end) {
			parts, text = append(parts, before, model.Unresolved(rest.Slice(0, 0).Pos(), why)), rest.From(stop+len(end))
			continue
		}
		if stop < 0 {
			stop = rest.Len()
		}
		kept := before.Len() + len(open) + stop
		parts, text = append(parts, text.Slice(0, kept)), text.From(kept)
	}
}
