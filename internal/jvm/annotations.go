package jvm

import (
	"cmp"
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
				all = append(all, &Scoped{aliased(n, composed, all[i].Node), p.Scope(composed)})
			}
		}
	}
	return all
}

// aliased returns an annotation of a composed one with what @AliasFor passes on from a use of that, and places it at the use.
func aliased(carried *jvmsource.Node, composed *jvmsource.Class, use *jvmsource.Node) *jvmsource.Node {
	var passed []*jvmsource.Node
	for _, member := range composed.Fields {
		alias := member.Annotation("AliasFor")
		target, value := alias.Arg("annotation"), cmp.Or(use.Arg(member.Name), member.Value)
		if target == nil || target.On == nil || target.On.Name != carried.Name || value == nil || isBlank(value) {
			continue
		}
		arg := *value
		if arg.Label = member.Name; alias.Arg("attribute", "value") != nil {
			arg.Label = alias.Arg("attribute", "value").Text.String()
		}
		passed = append(passed, &arg)
	}
	if passed == nil {
		return carried
	}
	merged := *carried
	merged.Text, merged.Args = use.Text, passed
	for _, written := range carried.Args { // behind the aliases, which beat them
		arg := *written
		arg.Label = cmp.Or(arg.Label, "value")
		merged.Args = append(merged.Args, &arg)
	}
	return &merged
}

// isBlank tells "" and {}, which stand for an attribute that is not set.
func isBlank(n *jvmsource.Node) bool {
	return n.Kind == jvmsource.String && n.Text.Len() == 0 || n.Kind == jvmsource.List && len(n.Args) == 0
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
