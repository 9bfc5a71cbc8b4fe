package terraform

import (
	"embed"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"poolcheck/internal/model"
	"poolcheck/internal/source"
)

// outlines says, in Terraform, what the common registry modules make of the inputs that matter here.
// An input that an outline does not declare is null unless it is given.
//
//go:embed modules/*.tf
var outlines embed.FS

const (
	registryOwner       = "terraform-aws-modules/"
	conventionalService = "conventional-service"
)

// relevantWords mark a remote module that may hold a part of the request path.
var relevantWords = []string{
	"alb", "elb", "lb", "loadbalancer", "balancer", "ecs", "fargate", "asg", "autoscaling", "beanstalk", "apigateway",
	"rds", "aurora", "db", "database", "postgres", "postgresql", "mysql", "mariadb", "sql", "service", "webapp",
}

func newScope(r *run, f *folder) *scope {
	return &scope{run: r, folder: f, instances: map[*hclsyntax.Block]*expansion{}, children: map[*instance]*scope{}}
}

// localDir returns the folder of a module that is called by a relative path.
func (f *folder) localDir(call block) (dir string, local bool) {
	written := call.constant("source")
	dir, inside := source.Join(f.dir, written)
	return dir, inside && strings.HasPrefix(written, ".")
}

// module returns the scope of a module call, or nil where the module cannot be read.
func (i *instance) module() *scope {
	child, known := i.children[i]
	if known {
		return child
	}
	i.children[i] = nil
	f, origin := i.locate()
	if f == nil {
		return nil
	}
	for caller := i.scope; caller != nil; caller = caller.parent {
		if caller.folder == f {
			i.Skip(model.AboutEverything, i.at(), "the Terraform module %s calls itself", i.block.name())
			return nil
		}
	}
	if !i.spend(stepsPerModule) {
		i.refuse(i.at())
		return nil
	}
	child = newScope(i.run, f)
	child.parent, child.address, child.label, child.origin, child.unsure = i.scope, i.id(), i.title(), origin, i.unsure
	child.input = func(name string) (value, bool) { return i.get(name), i.block.Body.Attributes[name] != nil }
	if origin.Kind == model.Assumed {
		child.unsure = origin.Note
	}
	i.children[i] = child
	return child
}

// locate finds a call's module, and for a built-in one the origin of what it says.
func (i *instance) locate() (*folder, model.Origin) {
	tree, name := i.root.tree, i.block.name()
	if dir, local := i.folder.localDir(i.block); local && len(folderAt(tree, dir).texts) > 0 {
		return folderAt(tree, dir), model.Origin{}
	}
	address, _, _ := strings.Cut(strings.ToLower(i.block.constant("source")), "?")
	if outline, title := outlineFor(address); builtIn(tree, outline) != nil {
		return builtIn(tree, outline), model.Origin{Kind: model.Default, Pos: i.at(), Note: title + " default"}
	}
	has := func(argument string) bool { return i.block.Body.Attributes[argument] != nil }
	isService := has("desired_count") && slices.ContainsFunc([]string{"image", "container_image", "container_definitions", "container_definition_json"}, has)
	remote := address[strings.LastIndex(strings.TrimSuffix(address, "/aws"), "/")+1:]
	if isService || model.HasWord(remote, relevantWords...) || model.HasWord(remote, "api") && model.HasWord(remote, "gateway") {
		i.Skip(model.AboutEverything, i.at(), "the Terraform module %s is not in the repository", name)
	}
	if isService {
		why := "the module " + name + " is not in the repository, so its inputs are read by their usual meaning"
		return builtIn(tree, conventionalService), model.Origin{Kind: model.Assumed, Pos: i.at(), Note: why}
	}
	return nil, model.Origin{}
}

// outlineFor takes a registry or git address, such as "terraform-aws-modules/ecs/aws//modules/service".
func outlineFor(address string) (outline, title string) {
	if strings.Contains(address, "cloudposse/") && strings.Contains(address, "ecs-container-definition") {
		return "cloudposse-container-definition", "cloudposse/ecs-container-definition"
	}
	_, rest, found := strings.Cut(address, registryOwner)
	if !found {
		return "", ""
	}
	outline, _ = cutWord(strings.TrimPrefix(rest, "terraform-aws-"))
	title = registryOwner + outline
	if _, submodule, found := strings.Cut(rest, "//modules/"); found {
		outline += "-" + strings.Trim(submodule, "/")
	}
	return outline, title
}

func builtIn(tree *source.Tree, outline string) *folder {
	file := "modules/" + outline + ".tf"
	f, _ := source.Memo(tree, "/"+file, func() (*folder, error) {
		contents, err := outlines.ReadFile(file)
		if err != nil {
			return nil, err
		}
		f := &folder{tree: tree, dir: "/" + file, builtIn: true}
		f.add(model.FileText(f.dir, string(contents)))
		return f, nil
	})
	return f
}

func (i *instance) output(name string) value {
	child := i.module()
	if child == nil || child.folder.builtIn && child.declared("output").byName[name].Block == nil {
		return unknownAt(i.at(), "the Terraform module "+i.block.name()+" is not in the repository")
	}
	call := i.env.text(i.block.DefRange())
	return child.values.once("output."+name, call, func() value { return child.attributeOf("output", name, "value", call) })
}

// walk visits the scope and those of the modules below it.
func (s *scope) walk(visit func(*scope)) {
	visit(s)
	for _, call := range s.each("module") {
		if child := call.module(); child != nil {
			child.walk(visit)
		}
	}
}

// each returns every copy of the blocks with a header.
func (s *scope) each(header string) []*instance {
	var copies []*instance
	for _, b := range s.declared(header).blocks {
		copies = append(copies, s.expand(b).copies...)
	}
	return copies
}
