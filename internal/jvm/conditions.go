package jvm

import (
	"slices"

	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// Condition is one @Profile or @ConditionalOnProperty.
type Condition struct {
	Profiles       []model.Text // expressions, of which one must match
	Keys           []string     // all must be set
	Value          model.Text   // that the keys must have; absent for anything but false
	MatchIfMissing bool
}

// Conditions returns what must hold for a bean to exist: a class, or one of its methods if that is not nil.
func (p *Program) Conditions(class *jvmsource.Class, method *jvmsource.Method) []Condition {
	var conditions []Condition
	if method != nil {
		conditions = p.conditionsOn(&method.Declaration, class)
	}
	for ; class != nil; class = class.Outer {
		conditions = append(conditions, p.conditionsOn(&class.Declaration, class)...)
	}
	return conditions
}

func (p *Program) conditionsOn(d *jvmsource.Declaration, in *jvmsource.Class) []Condition {
	var conditions []Condition
	for _, a := range p.annotationsOn(d, in) {
		switch a.Name {
		case "Profile":
			conditions = append(conditions, Condition{Profiles: a.texts("value")})
		case "ConditionalOnProperty", "ConditionalOnBooleanProperty":
			c := Condition{Value: a.text("havingValue"), MatchIfMissing: a.text("matchIfMissing").String() == "true"}
			prefix := a.text("prefix").String()
			if prefix != "" && prefix[len(prefix)-1] != '.' {
				prefix += "."
			}
			for _, name := range a.texts("value", "name") {
				c.Keys = append(c.Keys, prefix+name.String())
			}
			conditions = append(conditions, c)
		}
	}
	return conditions
}

// annotation is an annotation with the scope that its arguments are read in.
type annotation struct {
	*jvmsource.Node
	scope scope
}

func (a annotation) found() bool { return a.Node != nil }

func (a annotation) text(names ...string) model.Text { return a.scope.evaluate(a.Arg(names...)) }

// texts reads an array, which Kotlin also writes as several unnamed arguments.
func (a annotation) texts(names ...string) []model.Text {
	var texts []model.Text
	for _, element := range a.elements(names...) {
		texts = append(texts, a.scope.evaluate(element))
	}
	return texts
}

func (a annotation) elements(names ...string) []*jvmsource.Node {
	arg := a.Arg(names...)
	if arg != nil && arg.Label == "" && len(a.Args) > 1 {
		return slices.DeleteFunc(slices.Clone(a.Args), func(n *jvmsource.Node) bool { return n.Label != "" })
	}
	return arg.Elements()
}

// constant is the last word of an argument such as Propagation.REQUIRES_NEW, or "".
func (a annotation) constant(names ...string) string {
	if arg := a.Arg(names...); arg != nil {
		return arg.Name
	}
	return ""
}

// annotationsOn returns a declaration's annotations, and then those that the program's own annotations carry.
func (p *Program) annotationsOn(d *jvmsource.Declaration, in *jvmsource.Class) []annotation {
	if len(d.Annotations) == 0 {
		return nil
	}
	return p.annotations.get(d, func() []annotation { return p.expandAnnotations(d, in) })
}

func (p *Program) expandAnnotations(d *jvmsource.Declaration, in *jvmsource.Class) []annotation {
	all := make([]annotation, 0, len(d.Annotations))
	for _, n := range d.Annotations {
		all = append(all, annotation{n, p.scope(in)})
	}
	var seen []*jvmsource.Class
	for i := 0; i < len(all); i++ {
		if composed := p.ownAnnotation(all[i]); composed != nil && !slices.Contains(seen, composed) {
			seen = append(seen, composed)
			for _, n := range composed.Annotations {
				all = append(all, annotation{n, p.scope(composed)})
			}
		}
	}
	return all
}

// ownAnnotation finds an annotation's declaration. In Java it asks only the file itself and the names of files, which spares the index.
func (p *Program) ownAnnotation(a annotation) *jvmsource.Class {
	file := a.scope.class.File
	if len(p.byFileName()[a.Name]) == 0 && !file.Kotlin && len(file.ClassesNamed(a.Name)) == 0 {
		return nil
	}
	if class := p.Class(a.Name, a.scope.class); class != nil && class.Kind == jvmsource.AnnotationType {
		return class
	}
	return nil
}

func (p *Program) annotated(d *jvmsource.Declaration, in *jvmsource.Class, names ...string) annotation {
	for _, a := range p.annotationsOn(d, in) {
		if slices.Contains(names, a.Name) {
			return a
		}
	}
	return annotation{scope: p.scope(in)}
}
