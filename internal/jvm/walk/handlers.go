package walk

import (
	"cmp"
	"slices"
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/jvm/lower"
	"poolcheck/internal/jvm/wiring"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// handlers returns the units that the web server calls, in the order of their files.
func (a *analysis) handlers(units []*flow.Unit) []*flow.Unit {
	units = slices.DeleteFunc(units, func(u *flow.Unit) bool { return !a.isHandler(u) && !a.isFilter(u) })
	positions := map[*flow.Unit]model.Pos{}
	for _, u := range units {
		positions[u] = u.Method.Text.Pos()
	}
	slices.SortFunc(units, func(x, y *flow.Unit) int {
		return cmp.Or(positions[x].Compare(positions[y]), cmp.Compare(x.Self.Name, y.Self.Name))
	})
	return slices.Compact(units)
}

func (a *analysis) isHandler(u *flow.Unit) bool {
	class, method := u.Self, u.Method
	if !method.Source.Present() || jvm.IsAbstract(class) || a.Implementation(method, class) != method {
		return false
	}
	if lower.IsRouter(method) {
		return a.Exists(class, method)
	}
	controller := a.Annotated(&class.Declaration, class, "RestController", "Controller", "Path", "RepositoryRestController").Found()
	if controller && slices.ContainsFunc(a.MethodAnnotations(u.Member), func(found *jvm.Scoped) bool { return isMapping(found.Name) }) {
		return true
	}
	// The mappings of a generated API are in an interface that only the build has.
	generated, found := a.Ancestor(class, jvm.EndingIn("Api", "ApiDelegate", "API"))
	if found && a.FindClass(generated.Name, generated.In) == nil && (controller || strings.HasSuffix(generated.Name, "Delegate")) {
		return !method.Is(jvmsource.Private|jvmsource.Static) && (saysOverride(method) || !slices.ContainsFunc(method.Class.Methods, saysOverride))
	}
	return slices.Contains([]string{"doGet", "doPost", "doPut", "doDelete"}, method.Name) && a.Extends(class, "HttpServlet")
}

func saysOverride(method *jvmsource.Method) bool { return method.Annotation("Override") != nil }

func isMapping(name string) bool {
	return model.HasAnySuffix(name, "Mapping", "Exchange") && name != "MessageMapping" && name != "SubscribeMapping" ||
		slices.Contains([]string{"GET", "POST", "PUT", "PATCH", "DELETE"}, name)
}

func returnsStream(method *jvmsource.Method) bool {
	var streams func(t jvmsource.Type) bool
	streams = func(t jvmsource.Type) bool {
		return model.HasAnySuffix(t.Name, "SseEmitter", "ResponseBodyEmitter", "StreamingResponseBody", "ServerSentEvent") || slices.ContainsFunc(t.Args, streams)
	}
	return streams(method.Returns)
}

// isFilter reports whether a unit runs around the handlers, in a servlet filter or a HandlerInterceptor.
func (a *analysis) isFilter(u *flow.Unit) bool {
	if !isFilterMethod(u.Method) || jvm.IsAbstract(u.Self) || a.Implementation(u.Method, u.Self) != u.Method {
		return false
	}
	_, filters := a.Ancestor(u.Self, jvm.EndingIn("Filter", "GenericFilterBean", "HandlerInterceptor", "HandlerInterceptorAdapter"))
	return filters && a.isInstalled(u.Self)
}

func isFilterMethod(method *jvmsource.Method) bool {
	return slices.Contains([]string{"doFilter", "doFilterInternal", "preHandle", "postHandle", "afterCompletion"}, method.Name)
}

// isInstalled reports whether a filter is a bean, or at least is named by another file, which may register it.
func (a *analysis) isInstalled(class *jvmsource.Class) bool {
	if a.Stereotype(class).Found() || class.Annotation("WebFilter") != nil {
		return a.Exists(class, nil)
	}
	makers := slices.DeleteFunc(slices.Clone(a.Beans), func(b *wiring.Bean) bool {
		return class.Name == "" || !jvm.HasWord(b.Method.Source.String(), class.Name)
	})
	if len(makers) > 0 {
		return slices.ContainsFunc(makers, a.Has)
	}
	return len(a.Mentioning(class.Name)) > 1
}
