package jvm

import (
	"slices"

	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// listener is a method that Spring calls for the events of one class.
type listener struct {
	unit        *unit
	event       *jvmsource.Class
	phase       *afterCommit // nil: at once
	conditional bool
}

var listenerAnnotations = []string{"EventListener", "TransactionalEventListener", "ApplicationModuleListener"}

func (a *analysis) findListeners() {
	isListener := func(m *jvmsource.Method) bool {
		return m.Name == "onApplicationEvent" || a.annotated(&m.Declaration, m.Class, listenerAnnotations...).found()
	}
	for _, u := range a.unitsOf(a.listeningClasses(), isListener) {
		declared := a.annotated(&u.method.Declaration, u.method.Class, listenerAnnotations...)
		attribute := func(name string) string { return a.setting(u.method, name).constant(name) }
		found := listener{unit: u, conditional: a.setting(u.method, "condition").found()}
		if declared.found() && declared.Name != "EventListener" {
			found.phase = &afterCommit{always: attribute("fallbackExecution") == "true", before: attribute("phase") == "BEFORE_COMMIT"}
		}
		for _, event := range a.eventsOf(u, declared) {
			if found.event = declared.scope.classOf(event); found.event != nil {
				a.listeners = append(a.listeners, found)
			}
		}
	}
}

// listeningClasses returns the classes of the files that name a listener annotation: Spring's, or one composed of it.
func (a *analysis) listeningClasses() []*jvmsource.Class {
	classes := a.Classes(aboutEvents)
	for i := 0; i < len(classes); i++ {
		if c := classes[i]; c.Kind == jvmsource.AnnotationType && a.annotated(&c.Declaration, c, listenerAnnotations...).found() {
			classes = append(classes, slices.DeleteFunc(a.classesOf(a.mentioning(c.Name)), func(user *jvmsource.Class) bool { return slices.Contains(classes, user) })...)
		}
	}
	return classes
}

// setting returns the nearest of a listener's annotations that sets an attribute, since a composed one may pass it on.
func (a *analysis) setting(method *jvmsource.Method, attribute string) scoped {
	for _, annotation := range a.annotationsOn(&method.Declaration, method.Class) {
		if annotation.Arg(attribute) != nil {
			return annotation
		}
	}
	return scoped{scope: a.scope(method.Class)}
}

func (a *analysis) eventsOf(u *unit, declared scoped) []typed {
	var events []typed
	for _, class := range declared.elements("value", "classes") {
		events = append(events, declared.scope.typeOf(class))
	}
	if len(events) == 0 && len(u.method.Params) == 1 {
		events = append(events, declared.scope.written(u.method.Params[0].Type, u.method.Class, u.self))
	}
	return events
}

// publishArgument reads publishEvent(x). Where x is a parameter, the caller knows its class better.
func (l *lowering) publishArgument(n *jvmsource.Node) {
	ops := l.capture(func() { l.publish(n.Text, l.in.typeOf(n.Args[0])) })
	l.emit(n.Text, invoke{n.Args[0].Var}, ops...)
}

func (l *lowering) publish(at model.Text, event typed) {
	event.derived = false // what its builder builds
	lineage := l.lineage(l.in.classOf(event))
	for _, found := range l.listeners {
		if !slices.Contains(lineage, found.event) {
			continue
		}
		deliver := func() { l.emit(at, call{targets: []*unit{found.unit}, proxied: true, unsure: found.conditional}) }
		if found.phase == nil {
			deliver()
		} else {
			l.emit(at, *found.phase, l.capture(deliver)...)
		}
	}
}

// publishes reports whether a method publishes one of its parameters as an event.
func publishes(method *jvmsource.Method, parameter *jvmsource.Variable) bool {
	found := false
	if parameter != nil && hasWord(method.Source.String(), "publishEvent") {
		method.Body().Walk(func(n *jvmsource.Node) {
			found = found || n.Name == "publishEvent" && len(n.Args) == 1 && n.Args[0].Var == parameter
		})
	}
	return found
}
