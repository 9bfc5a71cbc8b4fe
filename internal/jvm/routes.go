package jvm

import (
	"slices"
	"strings"

	"poolcheck/parsers/jvmsource"
)

// isRouter reports whether a method builds a RouterFunction of Spring MVC, in Java or with Kotlin's router { }.
func isRouter(method *jvmsource.Method) bool {
	builds := method.Returns.Simple() == "RouterFunction"
	if method.Returns.Name == "" && hasWord(method.Source.String(), "router") {
		returned := result(method)
		builds = returned != nil && returned.Name == "router"
	}
	return builds && !strings.Contains(method.Class.File.Text.String(), "web.reactive.function.server")
}

// routeMethods take a route's handler as their last argument.
var routeMethods = []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "route", "andRoute"}

// readRoutes emits one op for each route of a router. The rest of the method runs at start-up.
func (l *lowering) readRoutes() {
	l.current.method.Body().Walk(func(n *jvmsource.Node) {
		if n.Kind == jvmsource.Call && len(n.Args) > 0 && slices.Contains(routeMethods, n.Name) {
			if ops := l.block(n.Args[len(n.Args)-1]); len(ops) > 0 {
				l.emit(n.Text, invoke{}, ops...)
			}
		}
	})
}

// isFilter reports whether a unit runs around the handlers, in a servlet filter or a HandlerInterceptor.
func (a *analysis) isFilter(u *unit) bool {
	if !isFilterMethod(u.method) || isAbstract(u.self) || a.implementation(u.method, u.self) != u.method {
		return false
	}
	_, filters := a.ancestor(u.self, endingIn("Filter", "GenericFilterBean", "HandlerInterceptor", "HandlerInterceptorAdapter"))
	return filters && a.isInstalled(u.self)
}

func isFilterMethod(method *jvmsource.Method) bool {
	return slices.Contains([]string{"doFilter", "doFilterInternal", "preHandle", "postHandle", "afterCompletion"}, method.Name)
}

// isInstalled reports whether a filter is a bean, or at least is named by another file, which may register it.
func (a *analysis) isInstalled(class *jvmsource.Class) bool {
	if a.stereotype(class).found() || class.Annotation("WebFilter") != nil {
		return a.exists(class, nil)
	}
	makers := slices.DeleteFunc(slices.Clone(a.beans), func(b *bean) bool { return class.Name == "" || !hasWord(b.method.Source.String(), class.Name) })
	if len(makers) > 0 {
		return slices.ContainsFunc(makers, func(b *bean) bool { return b.exists() })
	}
	return len(a.mentioning(class.Name)) > 1
}
