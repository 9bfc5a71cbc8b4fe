package lower

import (
	"slices"
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
	"poolcheck/parsers/jvmsource"
)

// IsRouter reports whether a method builds a RouterFunction of Spring MVC, in Java or with Kotlin's router { }.
func IsRouter(method *jvmsource.Method) bool {
	builds := method.Returns.Simple() == "RouterFunction"
	if method.Returns.Name == "" && jvm.HasWord(method.Source.String(), "router") {
		returned := jvm.Result(method)
		builds = returned != nil && returned.Name == "router"
	}
	return builds && !strings.Contains(method.Class.File.Text.String(), "web.reactive.function.server")
}

// routeMethods take a route's handler as their last argument.
var routeMethods = []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "route", "andRoute"}

// readRoutes emits one op for each route of a router. The rest of the method runs at start-up.
func (l *lowering) readRoutes() {
	l.current.Method.Body().Walk(func(n *jvmsource.Node) {
		if n.Kind == jvmsource.Call && len(n.Args) > 0 && slices.Contains(routeMethods, n.Name) {
			if ops := l.block(n.Args[len(n.Args)-1]); len(ops) > 0 {
				l.emit(n.Text, flow.Invoke{}, ops...)
			}
		}
	})
}
