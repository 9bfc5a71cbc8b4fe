package wiring

import (
	"slices"

	"poolcheck/internal/jvm"
	"poolcheck/parsers/jvmsource"
)

// Bean is a @Bean method.
type Bean struct {
	Method  *jvmsource.Method
	names   []string // its own name first, then aliases and qualifiers
	Kind    string   // the simple name of its type
	Primary bool
}

func (a *App) findBeans() {
	for _, class := range a.Classes(jvm.AboutBeans) {
		for _, method := range class.Methods {
			declared := jvm.Scoped{Node: method.Annotation("Bean"), Scope: a.Scope(class)}
			if !declared.Found() {
				continue
			}
			b := &Bean{Method: method, Kind: method.Returns.Simple(), Primary: method.Annotation("Primary") != nil}
			for _, name := range declared.Values("value", "name") {
				b.names = append(b.names, name.String())
			}
			if len(b.names) == 0 {
				b.names = []string{method.Name}
			}
			if qualifier := a.qualifier(&method.Declaration, class); qualifier != "" {
				b.names = append(b.names, qualifier)
			}
			if b.Kind == "" {
				b.Kind = a.Scope(class).TypeOf(jvm.Result(method)).Root()
			}
			a.Beans = append(a.Beans, b)
		}
	}
}

func (a *App) qualifier(d *jvmsource.Declaration, in *jvmsource.Class) string {
	return jvm.Scoped{Node: d.Annotation("Qualifier", "Named", "Resource"), Scope: a.Scope(in)}.Value("value", "name").String()
}

// Has reports whether the deployment's profiles and properties let a bean exist.
func (a *App) Has(b *Bean) bool {
	return a.existing.Get(a, b, func(a *App) bool { return a.Exists(b.Method.Class, b.Method) })
}

// BeansOf returns the existing beans whose type has a simple name that fits.
func (a *App) BeansOf(fits func(kind string) bool) []*Bean {
	var beans []*Bean
	for _, b := range a.Beans {
		if fits(b.Kind) && a.Has(b) {
			beans = append(beans, b)
		}
	}
	return beans
}

// BeanNamed returns nil where there is none.
func (a *App) BeanNamed(name string) *Bean {
	if i := slices.IndexFunc(a.Beans, func(b *Bean) bool { return slices.Contains(b.names, name) && a.Has(b) }); i >= 0 {
		return a.Beans[i]
	}
	return nil
}

// Injection is what a field or a parameter asks Spring for.
type Injection struct{ Qualifier, Name string }

// InjectionOf returns what a variable asks for.
func (a *App) InjectionOf(v jvm.Variable) Injection {
	if v.Variable == nil {
		return Injection{}
	}
	wanted := Injection{a.qualifier(&v.Declaration, v.In), v.Name}
	if value := a.Definition(v); wanted.Qualifier == "" && value != nil && value.Var != nil { // a constructor's parameter
		return Injection{a.qualifier(&value.Var.Declaration, v.In), value.Var.Name}
	}
	return wanted
}

// choose narrows candidates as Spring does: by qualifier, then @Primary, then the variable's name.
func choose[T any](candidates []T, wanted Injection, describe func(T) (names []string, primary bool)) []T {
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

// ChooseBean returns the one bean that fits, or nil.
func ChooseBean(beans []*Bean, wanted Injection) *Bean {
	chosen := choose(beans, wanted, func(b *Bean) ([]string, bool) { return b.names, b.Primary })
	if len(chosen) != 1 || wanted.Qualifier != "" && !slices.Contains(chosen[0].names, wanted.Qualifier) {
		return nil
	}
	return chosen[0]
}
