package aws

import (
	"cmp"
	"slices"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/internal/source"
	"poolcheck/parsers/yamldoc"
)

// FewJSONFiles is how many JSON files a tree may have for all of them to be searched.
const FewJSONFiles = 30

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
			return strings.Contains(file, "src/main/") || !model.ContainsAny(strings.ToLower(file), pathHints...)
		})
	}
	return Holding(tree, files, marks...)
}

// Holding returns the texts of the files that hold any of the marks.
func Holding(tree *source.Tree, files []string, marks ...string) []model.Text {
	texts := source.Map(files, func(file string) model.Text {
		if text, err := tree.Read(file); err == nil && model.ContainsAny(text.String(), marks...) {
			return text
		}
		return model.Text{} // nothing shows that an unreadable file is ours
	})
	return slices.DeleteFunc(texts, func(text model.Text) bool { return !text.Present() })
}

// ParseJSON returns the value in text, or nil if text is no JSON.
func ParseJSON(text model.Text) *yamldoc.Node {
	documents, err := yamldoc.Parse(text.TrimSpace())
	if err != nil || len(documents) != 1 {
		return nil
	}
	return documents[0].Root
}

// AttributeFiles reads the saved output of "aws elbv2 describe-load-balancer-attributes", and the list
// that "modify-load-balancer-attributes" takes. Such a file does not say what the targets are.
func AttributeFiles(tree *source.Tree) []*model.Proxy {
	var proxies []*model.Proxy
	for _, text := range JSONFiles(tree, IdleAttribute) {
		root, file := ParseJSON(text), text.File()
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
