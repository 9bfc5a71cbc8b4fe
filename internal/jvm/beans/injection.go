package beans

import (
	"slices"

	"poolcheck/internal/jvm/catalog"
	"poolcheck/internal/jvm/types"
	"poolcheck/parsers/jvmsource"
)

// Injection is what a field or a parameter asks Spring for.
type Injection struct{ Qualifier, Name string }

// InjectionAt returns what a parameter of a class asks for.
func InjectionAt(in *types.Class, param *jvmsource.Variable) Injection {
	return Injection{qualifierOf(in.AnnotationsOn(&param.Declaration)), param.Name}
}

// InjectionOf returns what a field asks for, itself or through the parameter that sets it.
func (x *Index) InjectionOf(field types.Field) Injection {
	wanted := InjectionAt(field.Owner, field.Variable)
	if value := x.Definition(field); wanted.Qualifier == "" && value != nil && value.Var != nil {
		return InjectionAt(field.Owner, value.Var)
	}
	return wanted
}

// choose narrows candidates as Spring does: by qualifier, then @Primary, then the variable's name.
func choose[T any](candidates []T, wanted Injection, describe func(T) (names []string, primary bool)) []T {
	if len(candidates) == 0 || wanted == (Injection{}) && len(candidates) == 1 {
		return candidates
	}
	var named, primaries []T
	for _, candidate := range candidates {
		names, primary := describe(candidate)
		if slices.Contains(names, wanted.Qualifier) || wanted.Qualifier == "" && slices.Contains(names, wanted.Name) {
			named = append(named, candidate)
		}
		if primary {
			primaries = append(primaries, candidate)
		}
	}
	switch {
	case wanted.Qualifier != "" && len(named) > 0:
		return named
	case len(primaries) > 0:
		return primaries
	case len(named) > 0:
		return named
	}
	return candidates
}

// Choose returns the one bean that fits, or nil.
func Choose(beans []*Bean, wanted Injection) *Bean {
	if wanted.Qualifier == "" {
		beans = slices.DeleteFunc(slices.Clone(beans), func(b *Bean) bool { return b.Additional })
	}
	chosen := choose(beans, wanted, func(b *Bean) ([]string, bool) { return b.Names, b.Primary })
	if len(chosen) != 1 || wanted.Qualifier != "" && !slices.Contains(chosen[0].Names, wanted.Qualifier) {
		return nil
	}
	return chosen[0]
}

// describe returns the names of the beans of a class, and whether one of them is the primary one.
func (a *App) describe(class *types.Class) (names []string, primary bool) {
	annotations := class.Annotations()
	names = []string{types.Decapitalize(class.Simple())}
	given := annotations.Find(catalog.Component).Value("value").String()
	for _, name := range []string{given, qualifierOf(annotations)} {
		if name != "" {
			names = append(names, name)
		}
	}
	primary = annotations.Has(catalog.Primary)
	for _, b := range a.Makers(class) {
		names = append(names, b.Names...)
		primary = primary || b.Primary
	}
	return names, primary
}

// Makers returns the existing @Bean methods that make an object of an own class.
func (a *App) Makers(class *types.Class) []*Bean {
	return a.BeansWhere(func(b *Bean) bool { return a.makes(b, class) })
}

func (x *Index) makes(b *Bean, class *types.Class) bool {
	if b.Type.Class == class && !class.Abstract() {
		return true
	}
	if !class.Extends(b.Type.Class) && !b.Type.Is(catalog.RequestGate) {
		return false
	}
	makes := false
	x.Body(b.Member).Walk(func(e *types.Expr) { makes = makes || e.Kind == jvmsource.New && e.Type.Class == class })
	return makes
}

// Candidates returns the classes that an object of a type may have in any deployment.
// Callers share the list and must not change it.
func (x *Index) Candidates(class *types.Class) []*types.Class {
	family := x.Family(class)
	if len(family) == 1 && !class.Abstract() {
		return family
	}
	hasNoObjects := func(c *types.Class) bool { return c.Abstract() && !x.IsGenerated(c) }
	return x.candidates.Get(class, func() []*types.Class {
		return slices.Clip(slices.DeleteFunc(slices.Clone(family), hasNoObjects))
	})
}

// Concrete returns the classes that an object of a type may have: the beans among them, if there are any.
func (a *App) Concrete(class *types.Class) []*types.Class {
	found, known := a.concrete[class]
	if !known {
		found = a.findConcrete(class)
		a.concrete[class] = found
	}
	return found
}

func (a *App) findConcrete(class *types.Class) []*types.Class {
	var generated, beans, others []*types.Class
	conditional := false
	for _, c := range a.Candidates(class) {
		switch {
		case c.Abstract():
			generated = append(generated, c)
		case IsComponent(c) && a.Exists(c, nil), len(a.Makers(c)) > 0:
			beans = append(beans, c)
		case IsComponent(c) || slices.ContainsFunc(a.Beans(), func(b *Bean) bool { return a.makes(b, c) }):
			conditional = true
		default:
			others = append(others, c)
		}
	}
	// Spring implements a repository or a client itself. A class beside that is a fragment of it, or its fallback.
	// MyBatis has no fragments: a bean that implements its interface, as a service of MyBatis-Plus does, is the object.
	isRepository := a.Access(class) != NoAccess && a.Access(class) != ByMyBatis
	switch {
	case len(generated) > 0 && generated[0] == class && (len(beans) == 0 || isRepository || IsFeign(class)):
		return generated[:1]
	case len(generated) > 0 && len(beans)+len(others) == 0, len(generated) == 1 && IsFeign(generated[0]):
		return generated
	case len(beans) > 0 || conditional:
		return beans
	}
	return others
}

// Receiver is what the code says of the object that a call is made on.
type Receiver struct {
	Type   types.Type
	Field  types.Field  // that holds it, if one does
	Wanted Injection    // else what the code asks the context for
	Caller *types.Class // of the object that makes the call
}

// ClassesOf returns the classes that a receiver may have at run time.
func (a *App) ClassesOf(r Receiver) []*types.Class {
	class := r.Type.Class
	candidates := a.Concrete(class)
	if len(candidates) > 1 && len(r.Type.Args) > 0 {
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(c *types.Class) bool {
			return types.Differ(types.Type{Class: c}.As(class).First().Class, r.Type.First().Class)
		})
	}
	if len(candidates) > 1 && r.Field.Found() {
		candidates = choose(candidates, a.InjectionOf(r.Field), a.describe)
	} else if len(candidates) > 1 && r.Wanted != (Injection{}) {
		candidates = choose(candidates, r.Wanted, a.describe)
	}
	if len(candidates) > 1 && r.Caller != class { // A decorator does not wrap itself.
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(c *types.Class) bool { return c == r.Caller })
	}
	return candidates
}
