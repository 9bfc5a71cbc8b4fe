package jvm

import (
	"slices"

	"poolcheck/parsers/jvmsource"
)

// AnnotationsOn returns a declaration's annotations, and then those that the program's own annotations carry.
func (p *Program) AnnotationsOn(d *jvmsource.Declaration, in *jvmsource.Class) []*Scoped {
	if len(d.Annotations) == 0 {
		return nil
	}
	return p.annotations.Get(d, func() []*Scoped { return p.expandAnnotations(d, in) })
}

func (p *Program) expandAnnotations(d *jvmsource.Declaration, in *jvmsource.Class) []*Scoped {
	all := make([]*Scoped, 0, len(d.Annotations))
	for _, n := range d.Annotations {
		all = append(all, &Scoped{n, p.Scope(in)})
	}
	var seen []*jvmsource.Class
	for i := 0; i < len(all); i++ {
		if composed := p.ownAnnotation(all[i]); composed != nil && !slices.Contains(seen, composed) {
			seen = append(seen, composed)
			for _, n := range composed.Annotations {
				all = append(all, &Scoped{n, p.Scope(composed)})
			}
		}
	}
	return all
}

// ownAnnotation finds an annotation's declaration. In Java it asks only the file itself and the names of files, which spares the index.
func (p *Program) ownAnnotation(a *Scoped) *jvmsource.Class {
	file := a.Scope.Class.File
	if len(p.byFileName()[a.Name]) == 0 && !file.Kotlin && len(file.ClassesNamed(a.Name)) == 0 {
		return nil
	}
	if class := p.FindClass(a.Name, a.Scope.Class); class != nil && class.Kind == jvmsource.AnnotationType {
		return class
	}
	return nil
}

// Annotated returns the first of a declaration's annotations, composed ones included, with any of the names.
func (p *Program) Annotated(d *jvmsource.Declaration, in *jvmsource.Class, names ...string) Scoped {
	found := FirstNamed(p.AnnotationsOn(d, in), names...)
	if !found.Found() {
		found.Scope = p.Scope(in)
	}
	return found
}

// FirstNamed returns the first of the annotations with any of the names.
func FirstNamed(annotations []*Scoped, names ...string) Scoped {
	for _, a := range annotations {
		if slices.Contains(names, a.Name) {
			return *a
		}
	}
	return Scoped{}
}

// AnnotationsFor lists the annotations that apply to a member, strongest first: the method's, those of
// the methods that it overrides, and those of the class that declares it and of that class's ancestors.
func (p *Program) AnnotationsFor(m Member) []*Scoped {
	annotations := p.MethodAnnotations(m)
	declaring := m.Method.Class
	if m.Self.Kind == jvmsource.Interface {
		declaring = m.Self
	}
	for _, class := range p.Lineage(declaring) {
		annotations = joined(annotations, p.AnnotationsOn(&class.Declaration, class))
	}
	return annotations
}

// MethodAnnotations lists those of a method and of the methods that it overrides.
func (p *Program) MethodAnnotations(m Member) []*Scoped {
	var annotations []*Scoped
	for _, method := range p.declarations(m.Method, m.Self) {
		annotations = joined(annotations, p.AnnotationsOn(&method.Declaration, method.Class))
	}
	return annotations
}

// joined copies only if both lists hold something, which few do.
func joined(first, second []*Scoped) []*Scoped {
	if len(first) == 0 {
		return slices.Clip(second)
	}
	return append(first, second...)
}
