package walk

import (
	"slices"

	"poolcheck/internal/jvm/catalog"
	"poolcheck/internal/jvm/types"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// afterResolvers returns a request's thread once the application's argument resolvers have filled the parameters of a
// handler. They run inside open-in-view, which keeps the connection of their queries.
func (w *walker) afterResolvers(handler Entry, t Thread) Thread {
	if !w.Launch.OpenInView {
		return t
	}
	for _, resolver := range w.resolvers {
		if !slices.ContainsFunc(handler.Method.Params, func(param *jvmsource.Variable) bool {
			return resolver.supports(handler.Member, param)
		}) {
			continue
		}
		visit := w.enter(w.proxied(resolver.Member), t, nil)
		for _, o := range visit.outcomes {
			if !o.thrown && o.doubt == model.Sure && o.thread.Holder().Kind == View {
				t = o.thread
			}
		}
	}
	return t
}

// resolver is an argument resolver, with the annotations and the types that it asks a parameter for.
type resolver struct {
	types.Member
	annotations, classes []string
}

func (w *walker) findResolvers(entries []Entry) {
	for _, e := range entries {
		if e.Row.Extends != catalog.ArgumentResolver {
			continue
		}
		found := resolver{Member: e.Member}
		for _, method := range e.Self.Methods(catalog.SupportsParameter) {
			w.Body(types.Member{Method: method, Self: e.Self}).Walk(func(literal *types.Expr) {
				class := literal.ClassLiteral().Class
				switch {
				case class == nil || literal.Kind != types.Constant:
				case class.Kind(jvmsource.AnnotationType):
					found.annotations = append(found.annotations, class.Name)
				default:
					found.classes = append(found.classes, class.Name)
				}
			})
		}
		w.resolvers = append(w.resolvers, found)
	}
}

// supports goes by the annotation where the resolver names one, and else by the type.
func (r resolver) supports(handler types.Member, param *jvmsource.Variable) bool {
	if len(r.annotations) == 0 {
		class := handler.TypeOf(param).Class
		return class.Own() && slices.Contains(r.classes, class.Name)
	}
	return slices.ContainsFunc(handler.Owner().AnnotationsOn(&param.Declaration), func(a *types.Annotation) bool {
		return slices.Contains(r.annotations, a.Name)
	})
}
