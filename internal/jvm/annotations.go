package jvm

import (
	"slices"

	"poolcheck/parsers/jvmsource"
)

// annotationsOn returns a declaration's annotations, and then those that the program's own annotations carry.
func (p *Program) annotationsOn(d *jvmsource.Declaration, in *jvmsource.Class) []scoped {
	if len(d.Annotations) == 0 {
		return nil
	}
	return p.annotations.get(d, func() []scoped { return p.expandAnnotations(d, in) })
}

func (p *Program) expandAnnotations(d *jvmsource.Declaration, in *jvmsource.Class) []scoped {
	all := make([]scoped, 0, len(d.Annotations))
	for _, n := range d.Annotations {
		all = append(all, scoped{n, p.scope(in)})
	}
	var seen []*jvmsource.Class
	for i := 0; i < len(all); i++ {
		if composed := p.ownAnnotation(all[i]); composed != nil && !slices.Contains(seen, composed) {
			seen = append(seen, composed)
			for _, n := range composed.Annotations {
				all = append(all, scoped{n, p.scope(composed)})
			}
		}
	}
	return all
}

// ownAnnotation finds an annotation's declaration. In Java it asks only the file itself and the names of files, which spares the index.
func (p *Program) ownAnnotation(a scoped) *jvmsource.Class {
	file := a.scope.class.File
	if len(p.byFileName()[a.Name]) == 0 && !file.Kotlin && len(file.ClassesNamed(a.Name)) == 0 {
		return nil
	}
	if class := p.Class(a.Name, a.scope.class); class != nil && class.Kind == jvmsource.AnnotationType {
		return class
	}
	return nil
}

func (p *Program) annotated(d *jvmsource.Declaration, in *jvmsource.Class, names ...string) scoped {
	found := firstNamed(p.annotationsOn(d, in), names...)
	if !found.found() {
		found.scope = p.scope(in)
	}
	return found
}

func firstNamed(annotations []scoped, names ...string) scoped {
	for _, a := range annotations {
		if slices.Contains(names, a.Name) {
			return a
		}
	}
	return scoped{}
}
