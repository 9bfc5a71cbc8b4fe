package types

import (
	"cmp"
	"slices"

	"poolcheck/internal/jvm/catalog"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// Annotation is one use of an annotation. The zero Annotation is one that was not found, and has no arguments.
type Annotation struct {
	Name string // qualified
	At   model.Text
	in   *Class
	node *jvmsource.Node
	use  *Annotation // the composed annotation that carries it, if any
}

// Annotations are those of a declaration, strongest first.
type Annotations []*Annotation

// Find returns the first annotation with any of the meanings.
func (all Annotations) Find(meanings ...*catalog.Annotation) Annotation {
	if found := all.first(meanings); found != nil {
		return *found
	}
	return Annotation{}
}

func (all Annotations) first(meanings []*catalog.Annotation) *Annotation {
	for _, a := range all {
		for _, meaning := range meanings {
			if meaning.Has(a.Name) {
				return a
			}
		}
	}
	return nil
}

// Has reports whether any annotation has any of the meanings.
func (all Annotations) Has(meanings ...*catalog.Annotation) bool {
	return all.first(meanings) != nil
}

// Found reports whether there is an annotation.
func (a Annotation) Found() bool { return a.node != nil }

// Is reports whether the annotation has a meaning.
func (a Annotation) Is(meaning *catalog.Annotation) bool { return meaning.Has(a.Name) }

// Simple is its name without the package.
func (a Annotation) Simple() string { return catalog.ShortName(a.Name) }

// Annotations returns those of an own class, and then those that the program's own annotations carry.
func (c *Class) Annotations() Annotations {
	if !c.Own() {
		return nil
	}
	c.findAnnotations.Do(func() { c.annotations = c.AnnotationsOn(&c.Source.Declaration) })
	return c.annotations
}

// MethodAnnotations returns one use of each catalogued annotation on the methods that an own class declares.
func (c *Class) MethodAnnotations() Annotations {
	if !c.Own() {
		return nil
	}
	c.findOnMethods.Do(func() {
		for _, method := range c.Source.Methods {
			for _, a := range c.AnnotationsOn(&method.Declaration) {
				isSame := func(known *Annotation) bool { return known.Name == a.Name }
				isCatalogued := slices.Contains(catalog.AnnotationsNamed(a.Simple()), a.Name)
				if isCatalogued && !slices.ContainsFunc(c.onMethods, isSame) {
					c.onMethods = append(c.onMethods, a)
				}
			}
		}
	})
	return c.onMethods
}

// AnnotationsOn is Annotations for a declaration inside the class.
func (c *Class) AnnotationsOn(d *jvmsource.Declaration) Annotations {
	if len(d.Annotations) == 0 {
		return nil
	}
	return c.program.annotations.Get(d, func() Annotations { return c.expand(d) })
}

func (c *Class) expand(d *jvmsource.Declaration) Annotations {
	all := make(Annotations, 0, len(d.Annotations))
	composed := make([]*Class, 0, 8) // the declaration of each, if it is the program's own
	add := func(n *jvmsource.Node, in *Class, use *Annotation) {
		name, declared := in.annotationNamed(n)
		a := &Annotation{Name: name, At: n.Text, in: in, node: n, use: use}
		if use != nil {
			a.At = use.At
		}
		all = append(all, a)
		composed = append(composed, declared)
	}
	for _, n := range d.Annotations {
		add(n, c, nil)
	}
	for i := 0; i < len(all); i++ { //nolint:intrange // The list grows.
		if declared := composed[i]; declared != nil && slices.Index(composed, declared) == i {
			for _, n := range declared.Source.Annotations {
				add(n, declared, all[i])
			}
		}
	}
	return slices.Clip(all)
}

// annotationNamed returns an annotation's qualified name, and its class if it is the program's own.
func (c *Class) annotationNamed(n *jvmsource.Node) (string, *Class) {
	written := n.Name
	if n.Type != nil {
		written = n.Type.Name
	}
	candidates := catalog.AnnotationsNamed(written)
	if c.file.imported(written) == "" && len(c.file.ClassesNamed(written)) == 0 {
		for _, qualified := range candidates {
			inPackage, _ := splitName(qualified)
			if slices.Contains(c.file.wildcards, inPackage) || inPackage == catalog.JavaPackage {
				return qualified, nil
			}
		}
	}
	class := c.Lookup(written)
	switch {
	case class == nil:
		return written, nil
	case class.Kind(jvmsource.AnnotationType):
		return class.Name, class
	case c.file.imported(written) == "" && len(candidates) > 0:
		return candidates[0], nil
	}
	return class.Name, nil
}

// Annotations returns those of the method, and of the methods that it overrides.
func (m Member) Annotations() Annotations {
	if len(m.Self.Lineage()) == 1 {
		return m.Owner().AnnotationsOn(&m.Method.Declaration)
	}
	var all Annotations
	for method := range m.declarations {
		all = joined(all, m.Self.declaring(method).AnnotationsOn(&method.Declaration))
	}
	return all
}

// AllAnnotations adds those of the class that declares the method, and of that class's ancestors.
func (m Member) AllAnnotations() Annotations {
	declaring := m.Owner()
	if m.Self.Kind(jvmsource.Interface) {
		declaring = m.Self
	}
	return joined(m.Annotations(), declaring.InheritedAnnotations())
}

// InheritedAnnotations returns those of a class and of its ancestors.
func (c *Class) InheritedAnnotations() Annotations {
	if c == nil {
		return nil
	}
	c.findInherited.Do(func() {
		for _, class := range c.Lineage() {
			c.inherited = joined(c.inherited, class.Annotations())
		}
	})
	return c.inherited
}

// Annotations returns those of the field.
func (f Field) Annotations() Annotations { return f.Owner.AnnotationsOn(&f.Declaration) }

// joined copies only if both lists hold something, which few do.
func joined(first, second Annotations) Annotations {
	if len(first) == 0 {
		return second
	}
	return append(slices.Clip(first), second...)
}

// argument returns the nodes that are passed by any of the names, and the class that writes them.
// What a use of a composed annotation passes on beats what that annotation says itself.
func (a Annotation) argument(names []string) ([]*jvmsource.Node, *Class) {
	if a.use != nil {
		for _, member := range a.in.Source.Fields {
			if !a.isAlias(member, names) {
				continue
			}
			if nodes, in := a.use.argument([]string{member.Name}); nodes != nil {
				return nodes, in
			}
			if member.Value != nil && !isBlank(member.Value) {
				return member.Value.Elements(), a.in
			}
		}
	}
	arg := a.node.Arg(names...)
	if arg != nil && arg.Label == "" && len(a.node.Args) > 1 { // Kotlin writes an array as several arguments.
		return slices.DeleteFunc(slices.Clone(a.node.Args), func(n *jvmsource.Node) bool { return n.Label != "" }), a.in
	}
	return arg.Elements(), a.in
}

// isAlias reports whether a member of the composed annotation stands for one of a's attributes.
func (a Annotation) isAlias(member *jvmsource.Variable, names []string) bool {
	alias := a.in.AnnotationsOn(&member.Declaration).Find(catalog.AliasFor)
	if !alias.Found() {
		return slices.Contains(names, member.Name) && member.Name != "value"
	}
	target := alias.node.Arg("annotation")
	attribute := cmp.Or(alias.Value("attribute", "value").String(), member.Name)
	return target != nil && target.On != nil && target.On.Name == a.node.Name && slices.Contains(names, attribute)
}

// isBlank tells "" and {}, which stand for an attribute that is not set.
func isBlank(n *jvmsource.Node) bool {
	return n.Kind == jvmsource.String && n.Text.Len() == 0 || n.Kind == jvmsource.List && len(n.Args) == 0
}

// Sets reports whether an argument is passed by any of the names. The first unnamed one is "value".
func (a Annotation) Sets(names ...string) bool {
	nodes, _ := a.argument(names)
	return len(nodes) > 0
}

// Values evaluates the elements of an argument.
func (a Annotation) Values(names ...string) []model.Text {
	nodes, in := a.argument(names)
	var values []model.Text
	for _, n := range nodes {
		values = append(values, in.program.Evaluate(in.resolveAlone(n)))
	}
	return values
}

// Value evaluates an argument. It is absent where there is none.
func (a Annotation) Value(names ...string) model.Text {
	if values := a.Values(names...); len(values) > 0 {
		return values[0]
	}
	return model.Text{}
}

// Constant is the name of an argument such as Propagation.REQUIRES_NEW, or "".
func (a Annotation) Constant(names ...string) string { return ConstantName(a.Value(names...)) }

// Classes returns the X of each X.class of an argument.
func (a Annotation) Classes(names ...string) []*Class {
	nodes, in := a.argument(names)
	var classes []*Class
	for _, n := range nodes {
		if class := in.resolveAlone(n).ClassLiteral().Class; class != nil {
			classes = append(classes, class)
		}
	}
	return classes
}

// Nested returns the annotations that are an argument of this one.
func (a Annotation) Nested(names ...string) Annotations {
	nodes, in := a.argument(names)
	var nested Annotations
	for _, n := range nodes {
		name, _ := in.annotationNamed(n)
		nested = append(nested, &Annotation{Name: name, At: n.Text, in: in, node: n})
	}
	return nested
}
