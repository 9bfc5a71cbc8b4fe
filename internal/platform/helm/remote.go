package helm

import (
	"strings"

	"poolcheck/internal/model"
	"poolcheck/internal/platform/helm/render"
	"poolcheck/internal/platform/image"
	"poolcheck/internal/platform/kubernetes"
	"poolcheck/parsers/yamldoc"
)

// readRemote reads the values of the dependencies whose templates we cannot see.
// rendered says whether the chart's own templates gave a workload.
func (r *release) readRemote(in *instance, rendered bool) {
	var applications []dependency
	for _, d := range in.remote {
		values := in.values.Get(d.key())
		switch name := d.Str("name"); {
		case isBitnamiDatabase(d, nil) || d.dir != "":
			r.addBitnami(in, d, values)
		case name == "ingress-nginx":
			r.Objects = append(r.Objects, kubernetes.NginxConfigIn(values)...)
		case model.HasWord(name, "postgres", "postgresql", "mysql", "mariadb", "pgbouncer") && !model.HasWord(name, "exporter"):
			r.Plan.Skip(model.AboutBudget, d.Pos(), "the remote database chart %q is not read", name)
		case model.HasWord(name, image.Bystanders...) || model.HasWord(name, "cert", "secrets"):
		case describesWorkload(values):
			applications = append(applications, d)
		case !rendered && describesWorkload(in.values): // a library, whose templates read the chart's own values
			r.addConventional(in, d, in.values, in.key)
			rendered = true
		case name != "common" || len(values.Pairs()) > 0: // with no values, it is a library of helpers
			r.Plan.Skip(model.AboutEverything, d.Pos(), "the remote chart %q is not read", name)
		}
	}
	for _, d := range applications {
		name := d.key()
		if !rendered && d.Str("alias") == "" && len(applications) == 1 || !rendered && isGeneric(name) {
			name = in.key // the chart only wraps the remote one
		}
		r.addConventional(in, d, in.values.Get(d.key()), name)
	}
}

func isGeneric(name string) bool {
	return model.HasWord(name, "java", "spring", "generic", "base", "app", "application", "microservice")
}

func firstOf(values *yamldoc.Node, names ...string) *yamldoc.Node {
	for _, name := range names {
		if n := values.Get(name); n != nil && n.Kind != yamldoc.Null {
			return n
		}
	}
	return nil
}

var variableKeys = [...]string{"env", "environment", "envVars", "extraEnv", "extraEnvs", "extraEnvVars"}

func describesWorkload(values *yamldoc.Node) bool {
	return firstOf(values, "image", "replicaCount", "replicas") != nil || firstOf(values, variableKeys[:]...) != nil
}

// expand runs the templates inside values, as such charts do with tpl. One that needs more than we have is a Hole.
func (r *release) expand(in *instance, values *yamldoc.Node) *yamldoc.Node {
	if values == nil {
		return nil
	}
	return yamldoc.Rewrite(values, func(key string, text model.Text) model.Text {
		if !strings.Contains(text.String(), "{{") {
			return text
		}
		if r.renderer.Exhausted() {
			return model.Unresolved(text.Pos(), "the chart's templates have used up their limits")
		}
		incomplete := r.renderer.Incomplete
		expanded, err := r.renderer.Render(render.NewFile(text), in.context)
		r.renderer.Incomplete = incomplete // the remote chart has values of its own
		if err != nil || expanded.Len() == 0 {
			return model.Unresolved(text.Pos(), "a remote chart fills in "+key)
		}
		return expanded
	})
}
