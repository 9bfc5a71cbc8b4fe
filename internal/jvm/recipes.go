package jvm

import (
	"slices"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// recipe is the code that builds and configures a library's object, such as an executor.
type recipe struct {
	name   string
	at     model.Text // the name of the bean or variable
	shared bool       // it is a bean or a field
	steps  []scoped
}

// last returns the last step with any of the names: a call, a construction or a Kotlin assignment.
func (r recipe) last(names ...string) scoped {
	for _, step := range slices.Backward(r.steps) {
		if slices.Contains(names, step.Name) {
			return step
		}
	}
	return scoped{}
}

// setter returns what sets a property, be it a setter, a builder's method or an assignment.
func (r recipe) setter(property string) scoped {
	return r.last(property, "set"+strings.ToUpper(property[:1])+property[1:])
}

func (r recipe) property(name string) model.Text { return r.setter(name).argument(0) }

// recipeOf follows an expression to where its object is built. kind picks the beans that may be injected for it.
func (a *analysis) recipeOf(s scope, n *jvmsource.Node, within *jvmsource.Method, kind func(string) bool) recipe {
	v := s.variable(n)
	if v.Variable == nil {
		r := recipe{name: n.Name, at: n.Text}
		if _, methods := s.methodsFor(s.typeOf(n.On), n); n.Kind == jvmsource.Call && len(methods) == 1 {
			return a.recipeIn(methods[0])
		}
		a.gather(&r, s, n)
		return r
	}
	r := recipe{name: v.Name, at: v.Text, shared: v.field}
	value := a.definition(v)
	switch there := s.inside(v.in); {
	case value != nil && !v.field && there.variable(value).Variable != nil:
		r = a.recipeOf(there, value, within, kind)
	case value != nil && value.Var == nil:
		a.gather(&r, there, value)
	case value != nil && value.Var.Value != nil: // built in a local, then stored
		r.steps = a.recipeOf(there, value, nil, kind).steps
	case v.field || within == nil || within.Annotation("Bean") != nil:
		if b := chooseBean(a.beansOf(kind), a.injectionOf(v)); b != nil {
			r = a.beanRecipe(b)
		}
	}
	r.steps = append(r.steps, a.settersOn(v, within)...)
	return r
}

// settersOn returns the calls made on a variable while its object is set up, or in the method that uses it.
func (a *analysis) settersOn(v variable, within *jvmsource.Method) []scoped {
	var steps []scoped
	for _, method := range v.in.Methods {
		setsUp := method.Constructor || method.Annotation("PostConstruct", "Autowired") != nil || method.Name == "afterPropertiesSet"
		if v.field && !setsUp && method != within || !strings.Contains(method.Source.String(), v.Name) {
			continue
		}
		method.Body().Walk(func(n *jvmsource.Node) {
			if step := asStep(n); step != nil && step.On != nil && (step.On.Var == v.Variable || v.field && step.On.Name == v.Name) {
				steps = append(steps, scoped{step, a.scope(v.in)})
			}
		})
	}
	return steps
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

func (a *analysis) beanRecipe(b *bean) recipe {
	r := a.recipeIn(b.method)
	r.name = b.names[0]
	return r
}

func (a *analysis) recipeIn(method *jvmsource.Method) recipe {
	r := recipe{name: method.Name, at: method.Text, shared: method.Annotation("Bean", "Override") != nil}
	if !chooses(method) {
		a.gather(&r, a.scope(method.Class), method.Body())
	}
	return r
}

// chooses reports whether a method picks among different objects, so that we cannot tell which it returns.
func chooses(method *jvmsource.Method) bool {
	returned := results(method)
	return slices.ContainsFunc(returned, func(n *jvmsource.Node) bool {
		return n.Kind == jvmsource.Branch || len(returned) > 1 && (n.Var == nil || n.Var != returned[0].Var)
	})
}

// maxHelpers is how deep a recipe is followed into the methods that it calls.
const maxHelpers = 2

func (a *analysis) gather(r *recipe, s scope, code *jvmsource.Node) {
	helpers := maxHelpers
	code.Walk(func(n *jvmsource.Node) {
		step := asStep(n)
		if step == nil {
			return
		}
		r.steps = append(r.steps, scoped{step, s})
		if n.Kind != jvmsource.Call || s.depth > maxHelpers || helpers == 0 || n.On != nil && n.On.Kind != jvmsource.Name {
			return
		}
		if _, methods := s.methodsFor(s.typeOf(n.On), n); len(methods) == 1 && !strings.HasPrefix(n.Name, "get") && !chooses(methods[0]) {
			helpers--
			helper := s.inside(methods[0].Class)
			helper.arguments = bindArguments(s, methods[0], n)
			a.gather(r, helper, methods[0].Body())
		}
	})
}

func bindArguments(s scope, method *jvmsource.Method, call *jvmsource.Node) map[*jvmsource.Variable]scoped {
	arguments := map[*jvmsource.Variable]scoped{}
	for i, arg := range call.Args {
		arguments[parameterFor(method, call, i)] = scoped{arg, s}
	}
	return arguments
}
