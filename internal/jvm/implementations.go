package jvm

import (
	"slices"

	"poolcheck/parsers/jvmsource"
)

func (a *analysis) stereotype(class *jvmsource.Class) scoped {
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

// declarations returns a method as each class of self's lineage declares it, nearest first.
func (a *analysis) declarations(method *jvmsource.Method, self *jvmsource.Class) []*jvmsource.Method {
	var found []*jvmsource.Method
	for _, class := range a.lineage(self) {
		for _, m := range class.MethodsNamed(method.Name) {
			if m == method || overrides(m, method) || overrides(method, m) {
				found = append(found, m)
			}
		}
	}
	return found
}

// implementation returns what runs when a method is called on an object of class self.
func (a *analysis) implementation(method *jvmsource.Method, self *jvmsource.Class) *jvmsource.Method {
	if method.Class == self && method.Source.Present() {
		return method
	}
	declarations := a.declarations(method, self)
	if i := slices.IndexFunc(declarations, func(m *jvmsource.Method) bool { return m.Source.Present() }); i >= 0 {
		return declarations[i]
	}
	if len(declarations) > 0 {
		return declarations[0]
	}
	return method
}
