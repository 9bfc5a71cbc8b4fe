package wiring

import (
	"slices"
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// Recipe is the code that builds and configures a library's object, such as an executor.
type Recipe struct {
	Name   string
	At     model.Text // the name of the bean or variable
	Shared bool       // it is a bean or a field
	Steps  []jvm.Scoped
}

// Last returns the last step with any of the names: a call, a construction or a Kotlin assignment.
func (r Recipe) Last(names ...string) jvm.Scoped {
	for _, step := range slices.Backward(r.Steps) {
		if slices.Contains(names, step.Name) {
			return step
		}
	}
	return jvm.Scoped{}
}

// setter returns what sets a property, be it a setter, a builder's method or an assignment.
func (r Recipe) setter(property string) jvm.Scoped {
	return r.Last(property, "set"+strings.ToUpper(property[:1])+property[1:])
}

// Property evaluates what a property is last set to.
func (r Recipe) Property(name string) model.Text { return r.setter(name).Argument(0) }

// RecipeOf follows an expression to where its object is built. kind picks the beans that may be injected for it.
func (a *App) RecipeOf(s jvm.Scope, n *jvmsource.Node, within *jvmsource.Method, kind func(string) bool) Recipe {
	v := s.Variable(n)
	if v.Variable == nil {
		r := Recipe{Name: n.Name, At: n.Text}
		if _, methods := s.MethodsFor(s.TypeOf(n.On), n); n.Kind == jvmsource.Call && len(methods) == 1 {
			return a.RecipeIn(methods[0])
		}
		a.gather(&r, s, n)
		return r
	}
	r := Recipe{Name: v.Name, At: v.Text, Shared: v.Field}
	value := a.Definition(v)
	switch there := s.Inside(v.In); {
	case value != nil && !v.Field && there.Variable(value).Variable != nil:
		r = a.RecipeOf(there, value, within, kind)
	case value != nil && value.Var == nil:
		a.gather(&r, there, value)
	case value != nil && value.Var.Value != nil: // built in a local, then stored
		r.Steps = a.RecipeOf(there, value, nil, kind).Steps
	case v.Field || within == nil || within.Annotation("Bean") != nil:
		if b := ChooseBean(a.BeansOf(kind), a.InjectionOf(v)); b != nil {
			r = a.BeanRecipe(b)
		}
	}
	r.Steps = append(r.Steps, a.settersOn(v, within)...)
	return r
}

// settersOn returns the calls made on a variable while its object is set up, or in the method that uses it.
func (a *App) settersOn(v jvm.Variable, within *jvmsource.Method) []jvm.Scoped {
	var steps []jvm.Scoped
	for _, method := range a.settingMethods(v, within) {
		if !strings.Contains(method.Source.String(), v.Name) {
			continue
		}
		method.Body().Walk(func(n *jvmsource.Node) {
			if step := asStep(n); step != nil && step.On != nil && (step.On.Var == v.Variable || v.Field && step.On.Name == v.Name) {
				steps = append(steps, jvm.Scoped{Node: step, Scope: a.Scope(v.In)})
			}
		})
	}
	return steps
}

func (a *App) settingMethods(v jvm.Variable, within *jvmsource.Method) []*jvmsource.Method {
	switch usedHere := within != nil && within.Class == v.In; {
	case v.Field:
		methods := a.setUps.Get(v.In, func() []*jvmsource.Method {
			return slices.DeleteFunc(slices.Clone(v.In.Methods), func(m *jvmsource.Method) bool { return !setsUp(m) })
		})
		if usedHere && !setsUp(within) {
			return append(slices.Clip(methods), within)
		}
		return methods
	case usedHere:
		return []*jvmsource.Method{within}
	}
	return v.In.Methods
}

func setsUp(method *jvmsource.Method) bool {
	return method.Constructor || method.Annotation("PostConstruct", "Autowired") != nil || method.Name == "afterPropertiesSet"
}

// asStep returns a call or a construction as it is, an assignment as the call of a setter, and else nil.
func asStep(n *jvmsource.Node) *jvmsource.Node {
	switch n.Kind {
	case jvmsource.Call, jvmsource.New:
		return n
	case jvmsource.Assign:
		return &jvmsource.Node{Kind: jvmsource.Call, Name: n.On.Name, Text: n.On.Text, On: n.On.On, Args: n.Args}
	}
	return nil
}

// BeanRecipe returns how a bean is built.
func (a *App) BeanRecipe(b *Bean) Recipe {
	r := a.RecipeIn(b.Method)
	r.Name = b.names[0]
	return r
}

// RecipeIn returns how a method builds its result.
func (a *App) RecipeIn(method *jvmsource.Method) Recipe {
	r := Recipe{Name: method.Name, At: method.Text, Shared: method.Annotation("Bean", "Override") != nil}
	if !Chooses(method) {
		a.gather(&r, a.Scope(method.Class), method.Body())
	}
	return r
}

// Chooses reports whether a method picks among different objects, so that we cannot tell which it returns.
func Chooses(method *jvmsource.Method) bool {
	returned := jvm.Results(method)
	return slices.ContainsFunc(returned, func(n *jvmsource.Node) bool {
		return n.Kind == jvmsource.Branch || len(returned) > 1 && (n.Var == nil || n.Var != returned[0].Var)
	})
}

// maxHelpers is how deep a recipe is followed into the methods that it calls.
const maxHelpers = 2

func (a *App) gather(r *Recipe, s jvm.Scope, code *jvmsource.Node) {
	helpers := maxHelpers
	code.Walk(func(n *jvmsource.Node) {
		step := asStep(n)
		if step == nil {
			return
		}
		r.Steps = append(r.Steps, jvm.Scoped{Node: step, Scope: s})
		if n.Kind != jvmsource.Call || s.Depth > maxHelpers || helpers == 0 || n.On != nil && n.On.Kind != jvmsource.Name {
			return
		}
		if _, methods := s.MethodsFor(s.TypeOf(n.On), n); len(methods) == 1 && !strings.HasPrefix(n.Name, "get") && !Chooses(methods[0]) {
			helpers--
			a.gather(r, s.Called(methods[0], n), methods[0].Body())
		}
	})
}
