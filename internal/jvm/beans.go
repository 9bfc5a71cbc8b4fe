package jvm

import (
	"slices"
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
			declared := scoped{method.Annotation("Bean"), a.scope(class)}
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
	return scoped{d.Annotation("Qualifier", "Named", "Resource"), a.scope(in)}.text("value", "name").String()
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
