package wiring

import (
	"slices"

	"poolcheck/internal/jvm"
	"poolcheck/parsers/jvmsource"
)

// Stereotype returns the annotation that makes a class a component.
func (a *App) Stereotype(class *jvmsource.Class) jvm.Scoped {
	return a.Annotated(&class.Declaration, class, "Service", "Component", "Repository", "RestController", "Controller", "Configuration", "Named")
}

func (a *App) describeClass(class *jvmsource.Class) (names []string, primary bool) {
	names = []string{jvm.Decapitalize(class.Name)}
	for _, name := range []string{a.Stereotype(class).Value("value").String(), a.qualifier(&class.Declaration, class)} {
		if name != "" {
			names = append(names, name)
		}
	}
	return names, class.Annotation("Primary") != nil
}

// Concrete returns the classes that an object of a type may have: the components among them, if there are any.
func (a *App) Concrete(class *jvmsource.Class) []*jvmsource.Class {
	return a.implementations.Get(a, class, func(a *App) []*jvmsource.Class { return a.findConcrete(class) })
}

func (a *App) findConcrete(class *jvmsource.Class) []*jvmsource.Class {
	var components, others []*jvmsource.Class
	conditional := false
	for _, c := range a.Family(class) {
		switch {
		case jvm.IsAbstract(c):
		case !a.Stereotype(c).Found():
			others = append(others, c)
		case a.Exists(c, nil):
			components = append(components, c)
		default:
			conditional = true
		}
	}
	switch {
	case len(components) > 0 || conditional:
	case !jvm.IsAbstract(class) || a.Access(class) != NoAccess || a.IsRemoteInterface(class): // Spring implements those
		components = []*jvmsource.Class{class}
	default:
		components = others
	}
	return components
}

// maxTargets is the most implementations that a call is followed into.
const maxTargets = 12

// ObjectsOf returns the classes that a receiver may have at run time.
func (a *App) ObjectsOf(s jvm.Scope, receiver jvm.Typed, n *jvmsource.Node) []*jvmsource.Class {
	class := s.ClassOf(receiver)
	candidates := a.Concrete(class)
	if len(candidates) > 1 && len(receiver.Args) > 0 {
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(c *jvmsource.Class) bool {
			return len(class.TypeParams) > 0 && jvm.Differ(s, s.Written(class.TypeParams[0], class, c), s.Written(receiver.Args[0], receiver.In, s.Self))
		})
	}
	if v := s.Variable(n); len(candidates) > 1 && v.Field {
		candidates = choose(candidates, a.InjectionOf(v), a.describeClass)
	}
	if len(candidates) > 1 { // a decorator does not wrap itself
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(c *jvmsource.Class) bool { return c == s.Self && c != class })
	}
	if len(candidates) > maxTargets {
		return nil
	}
	return candidates
}

// Selves returns the classes of the objects on which a method may run.
func (a *App) Selves(method *jvmsource.Method) []*jvmsource.Class {
	if jvm.IsStatic(method) {
		return []*jvmsource.Class{method.Class}
	}
	if method.Source.Present() {
		return a.Concrete(method.Class)
	}
	return slices.DeleteFunc(slices.Clone(a.Concrete(method.Class)), func(self *jvmsource.Class) bool { return a.Implementation(method, self) != method })
}
