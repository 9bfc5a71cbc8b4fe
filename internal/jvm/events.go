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
	for _, u := range a.unitsOf(a.Classes(aboutEvents), isListener) {
		declared := a.annotated(&u.method.Declaration, u.method.Class, listenerAnnotations...)
		found := listener{unit: u, conditional: declared.Arg("condition") != nil}
		if declared.found() && declared.Name != "EventListener" {
			found.phase = &afterCommit{always: declared.constant("fallbackExecution") == "true", before: declared.constant("phase") == "BEFORE_COMMIT"}
		}
		for _, event := range a.eventsOf(u, declared) {
			if found.event = declared.scope.classOf(event); found.event != nil {
				a.listeners = append(a.listeners, found)
			}
		}
	}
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
