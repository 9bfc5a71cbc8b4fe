package link

import (
	"path"
	"slices"
	"strings"
	"sync"

	"poolcheck/internal/model"
	"poolcheck/internal/platform/image"
	"poolcheck/internal/source"
	"poolcheck/internal/spring"
)

// moduleIndex finds the module that a workload runs.
type moduleIndex struct {
	tree   *source.Tree
	all    []*model.Module
	byDir  map[string]*model.Module
	byName map[string][]*model.Module // by the squeezed names of their builds
	// byApplication needs every module's configuration, so it is built only when the cheaper names fail.
	byApplication func() map[string][]*model.Module
}

func indexModules(tree *source.Tree, modules []*model.Module) *moduleIndex {
	x := &moduleIndex{tree: tree, all: modules, byDir: map[string]*model.Module{}, byName: map[string][]*model.Module{}}
	for _, module := range modules {
		x.byDir[module.Dir] = module
		for _, name := range append([]string{module.Artifact, path.Base(module.Dir)}, module.Aliases...) {
			register(x.byName, path.Base(name), module)
		}
	}
	x.byApplication = sync.OnceValue(func() map[string][]*model.Module {
		index := map[string][]*model.Module{}
		for i, name := range source.Map(modules, func(m *model.Module) string { return spring.Name(tree, m) }) {
			register(index, name, modules[i])
		}
		return index
	})
	return x
}

func register(index map[string][]*model.Module, name string, module *model.Module) {
	if key := squeezed(name); key != "" && !slices.Contains(index[key], module) {
		index[key] = append(index[key], module)
	}
}

func (x *moduleIndex) named(name string) []*model.Module {
	if modules := x.byName[squeezed(name)]; len(modules) > 0 {
		return modules
	}
	return x.byApplication()[squeezed(name)]
}

// names lists what poolcheck.toml may call the modules.
func (x *moduleIndex) names() []string {
	var names []string
	for _, module := range x.all {
		names = append(names, spring.Name(x.tree, module), module.Dir)
	}
	return names
}

func (x *moduleIndex) under(dir string) []*model.Module {
	return filter(x.all, func(m *model.Module) bool { return source.Within(m.Dir, dir) })
}

func moduleDir(m *model.Module) string { return m.Dir }

// ofBuild returns the module whose image a completed workload builds.
func (x *moduleIndex) ofBuild(w *model.Workload) *model.Module {
	home := path.Dir(w.Build.Dockerfile)
	java := runsJava(w)
	if module := x.byDir[home]; module != nil && (java || path.Base(w.Build.Dockerfile) == "Dockerfile" || !w.BaseImage.Known()) && !isCompanion(w.BaseImage.String()) {
		return module
	}
	if !java && w.BaseImage.Known() && len(image.Hints(x.tree, w.Build)) == 0 || !java && isCompanion(w.BaseImage.String()) {
		return nil
	}
	var hinted []*model.Module
	for _, hint := range image.Hints(x.tree, w.Build) {
		for _, module := range x.hintedBy(hint, w.Build.Context) {
			if !slices.Contains(hinted, module) {
				hinted = append(hinted, module)
			}
		}
	}
	candidates := hinted
	if len(candidates) == 0 && java {
		candidates = x.under(w.Build.Context)
	}
	if module := only(nearest(home, candidates, moduleDir)); module != nil || !java {
		return module
	}
	return x.ofName(w, home)
}

// hintedBy returns the modules that a path or name in a Dockerfile points to.
func (x *moduleIndex) hintedBy(hint, context string) []*model.Module {
	for dir := hint; dir != "." && dir != "/"; dir = path.Dir(dir) {
		if module := x.byDir[dir]; module != nil {
			return []*model.Module{module}
		}
	}
	if strings.Contains(hint, "/") {
		return nil
	}
	return filter(x.byName[squeezed(hint)], func(m *model.Module) bool { return source.Within(m.Dir, context) })
}

// ofName returns the module that a workload names by its image or its own names. near settles ties.
func (x *moduleIndex) ofName(w *model.Workload, near string) *model.Module {
	repository, _ := image.Name(w.Image.String())
	imageName := path.Base(repository)
	if modules := x.byName[squeezed(imageName)]; len(modules) > 0 {
		return only(nearest(near, modules, moduleDir))
	}
	names := []string{imageName}
	if !isCompanion(imageName) && (!isStockImage(w.Image) || runsJava(w)) || hasSpringVariables(w) {
		names = slices.Concat(names, []string{w.Name}, w.Aliases)
	} else if modules := x.named(imageName); len(modules) == 0 {
		return nil
	}
	for _, name := range names {
		if modules := x.named(name); len(modules) > 0 {
			return only(nearest(near, modules, moduleDir))
		}
	}
	for _, name := range names {
		if module := x.namedWithin(name, near); module != nil {
			return module
		}
	}
	if isCompanion(w.Name) || !hasSpringVariables(w) && !runsJava(w) {
		return nil
	}
	return only(nearest(near, x.all, moduleDir))
}

// namedWithin finds the module whose name is the longest run of words in name, as "orders" is in "shop-orders-1".
func (x *moduleIndex) namedWithin(name, near string) *model.Module {
	const mostWords = 8
	parts := words(name)
	if len(parts) > mostWords {
		return nil
	}
	for length := len(parts) - 1; length > 0; length-- {
		var found []*model.Module
		for start := 0; start+length <= len(parts); start++ {
			rest := strings.Join(slices.Concat(parts[:start], parts[start+length:]), " ")
			if !hasWord(rest, companionWords) {
				found = append(found, x.named(strings.Join(parts[start:start+length], ""))...)
			}
		}
		if len(found) > 0 {
			return only(slices.Compact(nearest(near, found, moduleDir)))
		}
	}
	return nil
}

// companionWords mark what runs beside an application and is often named after it.
var companionWords = []string{
	"db", "database", "postgres", "postgresql", "mysql", "mariadb", "mongo", "mongodb", "redis", "valkey", "memcached", "kafka", "zookeeper",
	"rabbitmq", "elasticsearch", "opensearch", "keycloak", "minio", "localstack", "wiremock", "mock", "mockserver", "stub",
	"ui", "frontend", "front", "node", "python", "nginx", "httpd", "haproxy", "envoy", "traefik", "caddy", "proxy", "sidecar",
	"exporter", "prometheus", "grafana", "loki", "zipkin", "jaeger", "otel", "collector", "agent", "fluentd", "fluent", "filebeat",
	"migration", "migrations", "migrate", "flyway", "liquibase", "init", "seed", "backup", "docs", "tests",
}

func isCompanion(name string) bool {
	repository, _ := image.Name(name)
	return hasWord(path.Base(repository), companionWords)
}

// isStockImage reports whether an image is one of Docker's official ones, pulled by version.
func isStockImage(ref model.Text) bool {
	repository, _ := image.Name(ref.String())
	return slices.Contains([]string{"alpine", "busybox", "ubuntu", "debian", "bash", "curl", "kubectl", "golang", "php", "ruby"}, path.Base(repository))
}

func runsJava(w *model.Workload) bool {
	if w.RuntimeJDK.Known() {
		return true
	}
	launch := slices.Concat(w.Entrypoint, w.Command)
	return slices.ContainsFunc(launch, func(word model.Text) bool { return hasWord(path.Base(word.String()), jvmWords) }) ||
		hasWord(w.BaseImage.String(), jvmWords) || hasWord(w.Image.String(), jvmWords)
}

var jvmWords = []string{"java", "jar", "jdk", "jre", "openjdk", "temurin", "amazoncorretto", "tomcat", "catalina", "maven", "mvn", "mvnw", "gradle", "gradlew"}

func hasSpringVariables(w *model.Workload) bool {
	return slices.ContainsFunc(w.Env, func(v model.Variable) bool {
		name := strings.ToUpper(v.Name.String())
		return strings.HasPrefix(name, "SPRING_") || strings.HasPrefix(name, "SPRING.")
	})
}
