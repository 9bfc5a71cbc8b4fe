package jvm

import (
	"slices"
	"strings"
	"sync"

	"poolcheck/parsers/jvmsource"
)

// bean is a @Bean method.
type bean struct {
	method  *jvmsource.Method
	names   []string // its own name first, then aliases and qualifiers
	kind    string   // the simple name of its type
	primary bool
	exists  func() bool // asked only of the beans that matter, so that more deployments share an analysis
}

func (a *analysis) findBeans() {
	for _, class := range a.Classes(AboutBeans) {
		for _, method := range class.Methods {
			declared := annotation{method.Annotation("Bean"), a.scope(class)}
			if !declared.found() {
				continue
			}
			b := &bean{method: method, kind: method.Returns.Simple(), primary: method.Annotation("Primary") != nil}
			b.exists = sync.OnceValue(func() bool { return a.exists(class, method) })
			for _, name := range declared.texts("value", "name") {
				b.names = append(b.names, name.String())
			}
			if len(b.names) == 0 {
				b.names = []string{method.Name}
			}
			if qualifier := a.qualifier(&method.Declaration, class); qualifier != "" {
				b.names = append(b.names, qualifier)
			}
			if b.kind == "" {
				b.kind = a.scope(class).typeOf(result(method)).root()
			}
			a.beans = append(a.beans, b)
		}
	}
}

func (a *analysis) qualifier(d *jvmsource.Declaration, in *jvmsource.Class) string {
	return annotation{d.Annotation("Qualifier", "Named", "Resource"), a.scope(in)}.text("value", "name").String()
}

func (a *analysis) beansOf(fits func(kind string) bool) []*bean {
	var beans []*bean
	for _, b := range a.beans {
		if fits(b.kind) && b.exists() {
			beans = append(beans, b)
		}
	}
	return beans
}

// beanNamed returns nil where there is none.
func (a *analysis) beanNamed(name string) *bean {
	if i := slices.IndexFunc(a.beans, func(b *bean) bool { return slices.Contains(b.names, name) && b.exists() }); i >= 0 {
		return a.beans[i]
	}
	return nil
}

func endingIn(suffixes ...string) func(string) bool {
	return func(name string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
	}
}

// injection is what a field or a parameter asks Spring for.
type injection struct{ qualifier, name string }

func (a *analysis) injectionOf(v variable) injection {
	if v.Variable == nil {
		return injection{}
	}
	wanted := injection{a.qualifier(&v.Declaration, v.in), v.Name}
	if value := a.definition(v); wanted.qualifier == "" && value != nil && value.Var != nil { // a constructor's parameter
		return injection{a.qualifier(&value.Var.Declaration, v.in), value.Var.Name}
	}
	return wanted
}

// choose narrows candidates as Spring does: by qualifier, then @Primary, then the variable's name.
func choose[T any](candidates []T, wanted injection, describe func(T) (names []string, primary bool)) []T {
	var named, primaries []T
	for _, candidate := range candidates {
		names, primary := describe(candidate)
		if slices.Contains(names, wanted.qualifier) || wanted.qualifier == "" && slices.Contains(names, wanted.name) {
			named = append(named, candidate)
		}
		if primary {
			primaries = append(primaries, candidate)
		}
	}
	switch {
	case wanted.qualifier != "" && len(named) > 0:
		return named
	case len(primaries) > 0:
		return primaries
	case len(named) > 0:
		return named
	}
	return candidates
}

// chooseBean returns the one bean that fits, or nil.
func chooseBean(beans []*bean, wanted injection) *bean {
	chosen := choose(beans, wanted, func(b *bean) ([]string, bool) { return b.names, b.primary })
	if len(chosen) != 1 || wanted.qualifier != "" && !slices.Contains(chosen[0].names, wanted.qualifier) {
		return nil
	}
	return chosen[0]
}

func (a *analysis) stereotype(class *jvmsource.Class) annotation {
	return a.annotated(&class.Declaration, class, "Service", "Component", "Repository", "RestController", "Controller", "Configuration", "Named")
}

func (a *analysis) describeClass(class *jvmsource.Class) (names []string, primary bool) {
	names = []string{decapitalize(class.Name)}
	for _, name := range []string{a.stereotype(class).text("value").String(), a.qualifier(&class.Declaration, class)} {
		if name != "" {
			names = append(names, name)
		}
	}
	return names, class.Annotation("Primary") != nil
}

func isAbstract(class *jvmsource.Class) bool {
	return class.Kind == jvmsource.Interface || class.Is(jvmsource.Abstract)
}

// concrete returns the classes that an object of a type may have: the components among them, if there are any.
func (a *analysis) concrete(class *jvmsource.Class) []*jvmsource.Class {
	return a.implementations.get(class, func() []*jvmsource.Class { return a.findConcrete(class) })
}

func (a *analysis) findConcrete(class *jvmsource.Class) []*jvmsource.Class {
	var components, others []*jvmsource.Class
	conditional := false
	for _, c := range a.family(class) {
		switch {
		case isAbstract(c):
		case !a.stereotype(c).found():
			others = append(others, c)
		case a.exists(c, nil):
			components = append(components, c)
		default:
			conditional = true
		}
	}
	switch {
	case len(components) > 0 || conditional:
	case !isAbstract(class) || a.access(class) != noAccess || a.isRemoteInterface(class): // Spring implements those
		components = []*jvmsource.Class{class}
	default:
		components = others
	}
	return components
}

// maxTargets is the most implementations that a call is followed into.
const maxTargets = 12

// objectsOf returns the classes that a receiver may have at run time.
func (a *analysis) objectsOf(s scope, receiver typed, n *jvmsource.Node) []*jvmsource.Class {
	class := s.classOf(receiver)
	candidates := a.concrete(class)
	if len(candidates) > 1 && len(receiver.Args) > 0 {
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(c *jvmsource.Class) bool {
			return len(class.TypeParams) > 0 && differ(s, s.written(class.TypeParams[0], class, c), s.written(receiver.Args[0], receiver.in, s.self))
		})
	}
	if v := s.variable(n); len(candidates) > 1 && v.field {
		candidates = choose(candidates, a.injectionOf(v), a.describeClass)
	}
	if len(candidates) > 1 { // a decorator does not wrap itself
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(c *jvmsource.Class) bool { return c == s.self && c != class })
	}
	if len(candidates) > maxTargets {
		return nil
	}
	return candidates
}

// differ reports whether two types are surely unrelated.
func differ(s scope, a, b typed) bool {
	classA, classB := s.classOf(a), s.classOf(b)
	switch {
	case classA != nil && classB != nil:
		return !slices.Contains(s.lineage(classA), classB) && !slices.Contains(s.lineage(classB), classA)
	case classA != nil:
		return isValueType(b.Name)
	case classB != nil:
		return isValueType(a.Name)
	}
	return isValueType(a.Name) && isValueType(b.Name) && isNumeric(a.Name) != isNumeric(b.Name)
}

func isValueType(name string) bool {
	return isNumeric(name) || slices.Contains([]string{"String", "UUID", "List", "Set", "Map", "Collection", "boolean", "Boolean"}, name)
}

func isNumeric(name string) bool {
	return slices.Contains([]string{"int", "long", "short", "Int", "Integer", "Long", "Short", "BigInteger"}, name)
}
