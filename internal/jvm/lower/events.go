package lower

import (
	"slices"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/jvm/wiring"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// Listener is a method that Spring calls for the events of one class.
type Listener struct {
	Unit        *flow.Unit
	Event       *jvmsource.Class
	phase       *flow.AfterCommit // nil: at once
	conditional bool
}

var listenerAnnotations = []string{"EventListener", "TransactionalEventListener", "ApplicationModuleListener"}

// Listeners returns the methods that events may reach.
func (g *Graph) Listeners() []Listener {
	return g.listening.Get(g.App, struct{}{}, func(fork *wiring.App) []Listener { return g.under(fork).findListeners() })
}

func (g *Graph) findListeners() []Listener {
	var listeners []Listener
	for _, u := range g.UnitsOf(g.listeningClasses(), g.isListener) {
		declared := g.Annotated(&u.Method.Declaration, u.Method.Class, listenerAnnotations...)
		attribute := func(name string) string { return g.setting(u.Method, name).Constant(name) }
		found := Listener{Unit: u, conditional: g.setting(u.Method, "condition").Found()}
		if declared.Found() && declared.Name != "EventListener" {
			found.phase = &flow.AfterCommit{Always: attribute("fallbackExecution") == "true", Before: attribute("phase") == "BEFORE_COMMIT"}
		}
		for _, event := range g.eventsOf(u, declared) {
			if found.Event = declared.Scope.ClassOf(event); found.Event != nil {
				listeners = append(listeners, found)
			}
		}
	}
	return listeners
}

func (g *Graph) isListener(m *jvmsource.Method) bool {
	return m.Name == "onApplicationEvent" || g.Annotated(&m.Declaration, m.Class, listenerAnnotations...).Found()
}

// listeningClasses returns the classes of the files that name a listener annotation: Spring's, or one composed of it.
func (g *Graph) listeningClasses() []*jvmsource.Class {
	classes := g.Classes(jvm.AboutEvents)
	for i := 0; i < len(classes); i++ {
		if c := classes[i]; c.Kind == jvmsource.AnnotationType && g.Annotated(&c.Declaration, c, listenerAnnotations...).Found() {
			classes = append(classes, slices.DeleteFunc(g.ClassesOf(g.Mentioning(c.Name)), func(user *jvmsource.Class) bool { return slices.Contains(classes, user) })...)
		}
	}
	return classes
}

// setting returns the nearest of a listener's annotations that sets an attribute, since a composed one may pass it on.
func (g *Graph) setting(method *jvmsource.Method, attribute string) jvm.Scoped {
	for _, annotation := range g.AnnotationsOn(&method.Declaration, method.Class) {
		if annotation.Arg(attribute) != nil {
			return *annotation
		}
	}
	return jvm.Scoped{Scope: g.Scope(method.Class)}
}

func (g *Graph) eventsOf(u *flow.Unit, declared jvm.Scoped) []jvm.Typed {
	var events []jvm.Typed
	for _, class := range declared.Elements("value", "classes") {
		events = append(events, declared.Scope.TypeOf(class))
	}
	if len(events) == 0 && len(u.Method.Params) == 1 {
		events = append(events, declared.Scope.Written(u.Method.Params[0].Type, u.Method.Class, u.Self))
	}
	return events
}

// publishArgument reads publishEvent(x). Where x is a parameter, the caller knows its class better.
func (l *lowering) publishArgument(n *jvmsource.Node) {
	ops := l.capture(func() { l.publish(n.Text, l.in.TypeOf(n.Args[0])) })
	l.emit(n.Text, flow.Invoke{Parameter: n.Args[0].Var}, ops...)
}

func (l *lowering) publish(at model.Text, event jvm.Typed) {
	event.Derived = false // what its builder builds
	lineage := l.Lineage(l.in.ClassOf(event))
	for _, found := range l.Listeners() {
		if !slices.Contains(lineage, found.Event) {
			continue
		}
		deliver := func() {
			l.emit(at, flow.Call{Targets: []*flow.Unit{found.Unit}, Proxied: true, Unsure: found.conditional})
		}
		if found.phase != nil {
			l.emit(at, *found.phase, l.capture(deliver)...)
		} else if workers := l.multicasterWorkers(); workers != nil {
			l.emit(at, flow.Spawn{Workers: workers}, l.capture(deliver)...)
		} else {
			deliver()
		}
	}
}

// multicasterWorkers returns the executor that the application has given Spring for all plain listeners, or nil.
func (g *Graph) multicasterWorkers() *flow.Workers {
	for _, b := range g.BeansOf(jvm.EndingIn("EventMulticaster")) {
		if set := g.BeanRecipe(b).Last("setTaskExecutor", "taskExecutor"); set.Found() && len(set.Args) == 1 {
			return executor(g.RecipeOf(set.Scope, set.Args[0], b.Method, isExecutor))
		}
	}
	return nil
}

// publishes reports whether a method publishes one of its parameters as an event.
func publishes(method *jvmsource.Method, parameter *jvmsource.Variable) bool {
	found := false
	if parameter != nil && jvm.HasWord(method.Source.String(), "publishEvent") {
		method.Body().Walk(func(n *jvmsource.Node) {
			found = found || n.Name == "publishEvent" && len(n.Args) == 1 && n.Args[0].Var == parameter
		})
	}
	return found
}
