package image

import (
	"path"
	"slices"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/internal/source"
	"poolcheck/parsers/shell"
)

// hints are what a Dockerfile says of the module that it packages, from the surest kind to the least.
type hints struct {
	outputs  []string // the folders whose build output it copies
	projects []string // those that it tells Maven or Gradle to build
	archives []string // the names of the jars that it copies
	sources  []string // the folders whose sources it copies
}

// Hints returns what may name the module that a build packages, surest first. Each is a module's
// folder in the tree, or the name of a project or of a jar without its version.
func Hints(tree *source.Tree, build *model.ImageBuild) []string {
	if build == nil || build.Dockerfile == "" {
		return nil
	}
	b := newBuilder(tree, build)
	b.final()
	h := b.hints
	slices.Reverse(h.outputs) // the last copy is the final stage's
	var projects []string
	for _, project := range h.projects {
		projects = append(projects, path.Join(build.Context, project), path.Base(project))
	}
	var arguments []string
	for _, arg := range build.Args {
		if dir, ok := source.Join(build.Context, arg.Value.String()); ok && dir != build.Context && tree.IsDir(dir) {
			arguments = append(arguments, dir)
		}
	}
	if len(slices.Compact(h.sources)) > 1 { // libraries come with it, and nothing tells them apart
		h.sources = nil
	}
	var all []string
	for _, hint := range slices.Concat(h.outputs, projects, h.archives, arguments, h.sources[:min(1, len(h.sources))]) {
		if !slices.Contains(all, hint) {
			all = append(all, hint)
		}
	}
	return all
}

// addCopy looks at the absolute path of something that is copied out of origin.
func (h *hints) addCopy(origin files, name string) {
	if dir, found := beforeOutput(name); found {
		h.outputs = append(h.outputs, origin.inTree(dir)...)
	}
	if dir, _, found := strings.Cut(name+"/", "/src/"); found {
		h.sources = append(h.sources, origin.inTree(dir)...)
	}
	if ext := path.Ext(name); ext == ".jar" || ext == ".war" {
		if archive := withoutVersion(strings.TrimSuffix(path.Base(name), ext)); archive != "" && !strings.Contains(archive, "agent") {
			h.archives = append(h.archives, archive)
		}
	}
}

// beforeOutput returns the folder of the module in whose build output an absolute path lies.
func beforeOutput(name string) (dir string, found bool) {
	for _, marker := range []string{"/target/", "/build/libs/", "/build/install/"} {
		if dir, _, found = strings.Cut(name+"/", marker); found {
			return dir, true
		}
	}
	return "", false
}

// inTree returns the folder of the tree that was copied to dir, if there is one.
func (f *files) inTree(dir string) []string {
	for _, mount := range slices.Backward(f.mounts) {
		if mount.Path == "" {
			continue
		}
		if rest, ok := below(dir+"/src", mount.Target); ok && f.tree.IsDir(path.Join(mount.Path, rest)) {
			return []string{path.Dir(path.Join(mount.Path, rest))}
		}
	}
	return nil
}

func withoutVersion(name string) string {
	name, _, _ = strings.Cut(name, "*")
	parts := strings.Split(name, "-")
	if i := slices.IndexFunc(parts, func(part string) bool {
		return part == "" || part == "SNAPSHOT" || strings.Contains(part, ".") || strings.Contains(part, model.Hole)
	}); i >= 0 {
		parts = parts[:i]
	}
	return strings.Join(parts, "-")
}

// addBuildCommand reads `mvn -pl orders`, `mvn -f orders/pom.xml` and `gradle :orders:bootJar`.
func (h *hints) addBuildCommand(c shell.Command) {
	if !model.ContainsAny(c.Program(), "mvn", "gradle") {
		return
	}
	for i, word := range c.Words[1:] {
		argument := word.String()
		colon := strings.LastIndexByte(argument, ':')
		switch previous := c.Words[i].String(); {
		case slices.Contains([]string{"-pl", "--projects", "-f", "-p"}, previous):
			last := argument[strings.LastIndexAny(argument, ",:")+1:]
			h.projects = append(h.projects, path.Clean(strings.TrimSuffix(last, "pom.xml")))
		case colon > 0 && slices.Contains([]string{"bootJar", "bootWar", "build", "assemble"}, argument[colon+1:]):
			h.projects = append(h.projects, strings.ReplaceAll(strings.TrimPrefix(argument[:colon], ":"), ":", "/"))
		}
	}
}
