package build

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/internal/source"
	"poolcheck/parsers/maven"
)

// pomFile is a pom of the tree and its place among the others.
type pomFile struct {
	*maven.Pom
	project    *project
	parent     *pomFile // nil for none, or one outside the tree
	properties map[string]model.Text
}

// reactor is the tree's poms.
type reactor struct {
	byDir      map[string]*pomFile
	byArtifact map[string][]*pomFile
}

func mavenProjects(tree *source.Tree) []*project {
	poms := source.Map(tree.Named("pom.xml"), func(file string) *pomFile { return readPom(tree, file) })
	poms = slices.DeleteFunc(poms, func(pom *pomFile) bool { return pom == nil })
	r := reactor{byDir: map[string]*pomFile{}, byArtifact: map[string][]*pomFile{}}
	for _, pom := range poms {
		r.byDir[pom.project.Dir] = pom
		r.byArtifact[pom.Artifact.String()] = append(r.byArtifact[pom.Artifact.String()], pom)
	}
	for _, pom := range poms {
		pom.parent = r.parentOf(pom)
	}
	return source.Map(poms, func(pom *pomFile) *project {
		r.inherit(pom).describe(tree)
		return pom.project
	})
}

// readPom returns nil for a pom that is a template, or broken and none of our business.
func readPom(tree *source.Tree, file string) *pomFile {
	if strings.Contains("/"+file, "/src/main/resources/") {
		return nil
	}
	p := newProject(path.Dir(file), file)
	pom, err := source.Parse(tree, file, maven.Parse)
	if err != nil {
		if p.setRoots(tree, nil, nil); !hasSpringConfig(tree, p.Module) {
			return nil
		}
		p.Fail(err, file)
		p.UsesBoot, p.Opaque = true, true
		pom = &maven.Pom{Coordinates: maven.Coordinates{Artifact: model.Literal(path.Base(p.Dir))}}
	}
	properties := make(map[string]model.Text, len(pom.Properties))
	for _, property := range pom.Properties {
		properties[property.Name.String()] = property.Value
	}
	return &pomFile{Pom: pom, project: p, properties: properties}
}

func (r reactor) parentOf(pom *pomFile) *pomFile {
	wanted := pom.Parent
	if !wanted.Artifact.Present() {
		return nil
	}
	dir, _ := source.Join(pom.project.Dir, strings.TrimSuffix(cmp.Or(pom.ParentPath.String(), ".."), "pom.xml"))
	if near := r.byDir[dir]; near != nil && near != pom && near.Artifact.String() == wanted.Artifact.String() {
		return near
	}
	return r.find(library{wanted.Group.String(), wanted.Artifact.String()}, pom)
}

// find returns the pom that builds l; of several copies, the one that lies nearest to from.
func (r reactor) find(l library, from *pomFile) (nearest *pomFile) {
	best := -1
	for _, pom := range r.byArtifact[l.artifact] {
		group := pom.Group.String()
		if pom == from || group != l.group && !strings.Contains(group, "${") {
			continue
		}
		if shared := sharedPrefix(pom.project.Dir+"/", from.project.Dir+"/"); shared > best {
			nearest, best = pom, shared
		}
	}
	return nearest
}

func sharedPrefix(a, b string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// effectivePom is a pom seen together with its ancestors.
type effectivePom struct {
	reactor
	chain    []*pomFile // the pom, then its ancestors in the tree
	complete bool       // the chain ends, with no cycle
	resolved map[string]model.Text
}

func (r reactor) inherit(pom *pomFile) *effectivePom {
	e := &effectivePom{reactor: r, resolved: map[string]model.Text{}}
	for ; pom != nil && len(e.chain) < MaxDepth && !slices.Contains(e.chain, pom); pom = pom.parent {
		e.chain = append(e.chain, pom)
	}
	e.complete = pom == nil
	return e
}

// maxValue is the longest that an interpolated value may grow.
const maxValue = 4096

// interpolate replaces each ${name}; one that the poms do not define becomes a hole.
func (e *effectivePom) interpolate(text model.Text) model.Text { return e.expand(text, 0) }

func (e *effectivePom) expand(text model.Text, depth int) model.Text {
	if !strings.Contains(text.String(), "${") {
		return text
	}
	var parts []model.Text
	for size := 0; ; {
		before, rest, _ := text.Cut("${")
		name, after, found := rest.Cut("}")
		if !found {
			return model.Concat(append(parts, text)...)
		}
		value := e.property(name.String(), depth+1)
		if size += value.Len(); size > maxValue {
			return name.As(model.Hole)
		} else if !value.Present() {
			value = model.Unresolved(name.Pos(), "the build does not define "+name.String())
		}
		parts, text = append(parts, before, value), after
	}
}

func (e *effectivePom) property(name string, depth int) model.Text {
	value, known := e.resolved[name]
	if known || depth > MaxDepth {
		return value
	}
	if value = e.written(name); strings.Contains(value.String(), "${") {
		e.resolved[name] = model.Text{} // what a cycle finds
		value = e.expand(value, depth)
		e.resolved[name] = value
	}
	return value
}

func (e *effectivePom) written(name string) model.Text {
	for _, pom := range e.chain {
		if value, found := pom.properties[name]; found {
			return value
		}
	}
	pom := e.chain[0]
	switch strings.TrimPrefix(strings.TrimPrefix(name, "project."), "pom.") {
	case "groupId":
		return pom.Group
	case "artifactId":
		return pom.Artifact
	case "version":
		return pom.Version
	case "name":
		return firstPresent(pom.Name, pom.Artifact)
	case "description":
		return pom.Description
	case "build.finalName":
		return firstPresent(pom.FinalName, pom.Artifact)
	case "parent.groupId":
		return pom.Parent.Group
	case "parent.artifactId":
		return pom.Parent.Artifact
	case "parent.version":
		return pom.Parent.Version
	case "basedir":
		return model.Literal(".")
	}
	return model.Text{}
}

func firstPresent(texts ...model.Text) model.Text {
	for _, text := range texts {
		if text.Present() {
			return text
		}
	}
	return model.Text{}
}
