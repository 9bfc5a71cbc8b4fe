package spring

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/internal/spring/environment"
)

const healthGroups = "management.endpoint.health.group"

// resolveProbes lists the actuator's paths that borrow a connection.
func (r *resolution) resolveProbes() {
	if len(r.Pools) == 0 || !r.classpath.has("spring-boot-starter-actuator") && !r.classpath.open() && !r.hasBelow("management.endpoint.health") {
		return
	}
	indicator := "db"
	if r.Pools[0].Kind == model.R2DBC {
		indicator = "r2dbc"
	}
	key := "management.health." + indicator + ".enabled"
	enabled := r.env.Bool(key)
	if environment.Unset(enabled) {
		enabled = environment.Default(r.env, !r.isOff("management.health.defaults.enabled"), "Spring Boot", key)
	}
	if !enabled.V {
		return
	}
	health := r.healthPath()
	r.addProbe(health, enabled.Origin)
	r.addProbe(path.Join(health, indicator), enabled.Origin)
	for _, group := range r.env.Children(healthGroups) {
		r.addGroup(health, group, indicator)
	}
}

func (r *resolution) addProbe(path string, origin model.Origin) {
	r.DatabaseProbes = append(r.DatabaseProbes, model.DatabaseProbe{Path: path, Origin: origin})
}

// healthPath is below the application's context path, unless the actuator has a port of its own.
func (r *resolution) healthPath() string {
	get := func(key, fallback string) string { return cmp.Or(r.env.Get(key).String(), fallback) }
	root := r.contextPath()
	if port := get("management.server.port", ""); port != "" && port != get("server.port", "8080") {
		root = get("management.server.base-path", "")
	}
	base := "/actuator"
	if written := r.env.Get("management.endpoints.web.base-path"); written.Present() {
		base = written.String()
	}
	return path.Join("/", root, base, get("management.endpoints.web.path-mapping.health", "health"))
}

func (r *resolution) contextPath() string {
	if r.Server.Reactive {
		return r.env.Get("spring.webflux.base-path").String()
	}
	return path.Join(r.env.Get("server.servlet.context-path").String(), r.env.Get("spring.mvc.servlet.path").String())
}

func (r *resolution) addGroup(health, group, indicator string) {
	prefix := healthGroups + "." + group
	takesDatabase := func(member model.Text) bool {
		name, _, _ := strings.Cut(member.String(), "/")
		return name == indicator || name == "*"
	}
	included := r.env.List(prefix + ".include")
	i := slices.IndexFunc(included, takesDatabase)
	if i < 0 || slices.ContainsFunc(r.env.List(prefix+".exclude"), takesDatabase) {
		return
	}
	origin := originOf(included[i], prefix+".include")
	r.addProbe(path.Join(health, group), origin)
	if _, additional, found := strings.Cut(r.env.Get(prefix+".additional-path").String(), ":"); found {
		r.addProbe(path.Join("/", r.contextPath(), additional), origin)
	} else if group == "liveness" && r.env.Bool("management.endpoint.health.probes.add-additional-paths").V {
		r.addProbe(path.Join("/", r.contextPath(), "livez"), origin)
	}
}
