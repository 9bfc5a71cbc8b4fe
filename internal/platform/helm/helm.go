// Package helm finds a repository's charts and renders each with each of its values files.
package helm

import (
	"path"
	"slices"

	"poolcheck/internal/model"
	"poolcheck/internal/platform/kubernetes"
	"poolcheck/internal/source"
)

// Charts is the charts of a repository, rendered.
type Charts struct {
	Bundles []kubernetes.Bundle
	dirs    map[string]bool
}

// Owns reports whether the file is one of a chart's own.
func (c Charts) Owns(file string) bool {
	for dir := path.Dir(file); len(c.dirs) > 0 && dir != "."; dir = path.Dir(dir) {
		if c.dirs[path.Dir(dir)] && slices.Contains([]string{"templates", "crds", "files", "ci", "tests"}, path.Base(dir)) {
			return true
		}
	}
	return false
}

// Read renders each chart that is neither a library nor part of another.
func Read(tree *source.Tree) Charts {
	charts := Charts{dirs: map[string]bool{}}
	files := slices.DeleteFunc(tree.Named("chart.yaml"), func(file string) bool { return path.Base(file) != chartFile })
	all := source.Map(files, func(file string) *chart { return loadChart(tree, path.Dir(file)) })
	used := map[string]bool{}
	for _, c := range all {
		charts.dirs[c.dir] = true
		for _, d := range c.dependencies {
			used[d.dir] = used[d.dir] || d.dir != c.dir
		}
	}
	roots := slices.DeleteFunc(all, func(c *chart) bool { return used[c.dir] || c.meta.Str("type") == "library" })
	beside := valuesBeside(tree, roots)
	charts.Bundles = slices.Concat(source.Map(roots, func(c *chart) []kubernetes.Bundle {
		return c.bundles(append(c.valuesInside(), beside[c]...))
	})...)
	return charts
}

// bundles renders the chart with its own values, and with each values file laid over them.
func (c *chart) bundles(overrides []valuesFile) []kubernetes.Bundle {
	releases := source.Map(append([]valuesFile{{}}, overrides...), func(v valuesFile) *release { return install(c, v) })
	if len(overrides) > 0 && !releases[0].canRun() {
		releases = releases[1:]
	}
	bundles := make([]kubernetes.Bundle, len(releases))
	for i, r := range releases {
		bundles[i] = r.Bundle
	}
	return bundles
}

func (c *chart) newBundle(override valuesFile) kubernetes.Bundle {
	plan := &model.Plan{Name: override.file, Environment: override.environment, Platform: model.Helm, File: override.file}
	if override.file == "" {
		plan.Name, plan.File = c.dir, path.Join(c.dir, "values.yaml")
		if !c.tree.Has(plan.File) {
			plan.File = path.Join(c.dir, chartFile)
		}
		if c.dir == "." {
			plan.Name = plan.File
		}
	}
	if around := kubernetes.EnvironmentOf(c.dir); plan.Environment == "" {
		plan.Environment = around
	}
	return kubernetes.Bundle{Plan: plan, DeployedBy: plan.File, Alias: c.name()}
}
