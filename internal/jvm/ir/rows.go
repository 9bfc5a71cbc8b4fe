package ir

import (
	"slices"
	"strings"

	"poolcheck/internal/jvm/catalog"
	"poolcheck/internal/jvm/types"
	"poolcheck/parsers/jvmsource"
)

// chainOf returns the calls that build a query, last first. split says that a local holds a part of the chain, so
// that other statements may add to it.
func (l *lowering) chainOf(e *types.Expr) (calls []*types.Expr, split bool) {
	for range maxAliases {
		for e != nil && e.Kind == jvmsource.Call {
			calls = append(calls, e)
			e = e.On
		}
		if e == nil || e.Kind != types.Local {
			break
		}
		definition := l.definitions[e.Var].Bare()
		if definition == nil {
			break
		}
		e, split = definition, true
	}
	return calls, split
}

// fetchedIn returns the associations that a chain of calls fetches, by JPQL or by Querydsl. mayFetch says that a part
// of the query is out of sight.
func (l *lowering) fetchedIn(query *types.Expr) (fetched []string, mayFetch bool) {
	calls, split := l.chainOf(query)
	for _, call := range calls {
		switch {
		case call.Name == catalog.HintMethod:
			return fetched, true
		case call.Name == catalog.FetchJoinMethod:
			association := joinedBy(call.On)
			if association == "" {
				return fetched, true
			}
			fetched = append(fetched, association)
		case call.Does() == catalog.Prepare && call.Arg(0) != nil:
			jpql := l.EvaluateWith(call.Args[0], l.definitions)
			return fetchedBy(jpql.String()), !jpql.Known()
		case slices.Contains(catalog.FromMethods, call.Name):
			return fetched, split
		}
	}
	return fetched, true
}

// joinedBy returns the association that a join of Querydsl follows, or "" if the call is no such join.
func joinedBy(join *types.Expr) string {
	if join == nil || !slices.Contains(catalog.JoinMethods, join.Name) || join.Arg(0) == nil || join.Args[0].On == nil {
		return ""
	}
	return join.Args[0].At.String()
}

// pinnedIn returns the properties that a chain of calls compares with one value, by JPQL or by Querydsl.
func (l *lowering) pinnedIn(query *types.Expr) []string {
	var pinned []string
	calls, _ := l.chainOf(query)
	for _, call := range calls {
		if call.Does() == catalog.Prepare && call.Arg(0) != nil {
			return pinnedBy(l.EvaluateWith(call.Args[0], l.definitions).String())
		}
		for _, condition := range call.Args {
			pinned = append(pinned, pinnedByCondition(condition)...)
		}
	}
	return pinned
}

// pinnedByCondition finds the author in post.author.eq(a) and in post.author.id.eq(id).
func pinnedByCondition(condition *types.Expr) []string {
	var pinned []string
	if condition == nil {
		return nil
	}
	condition.Walk(func(e *types.Expr) {
		if e.Kind != jvmsource.Call || e.Name != catalog.EqualsMethod {
			return
		}
		for path := e.On; path != nil; path = path.On {
			pinned = append(pinned, path.At.String())
		}
	})
	return pinned
}

// pinnedByName returns the properties by which a derived query filters, such as the author of findByAuthorId.
func pinnedByName(method string) []string {
	_, criteria, _ := strings.Cut(method, "By")
	criteria, _, _ = strings.Cut(criteria, "OrderBy")
	var pinned []string
	for criterion := range strings.SplitSeq(criteria, "And") {
		property := strings.TrimSuffix(strings.TrimSuffix(criterion, "Id"), "_")
		if property != "" {
			pinned = append(pinned, types.Decapitalize(property))
		}
	}
	return pinned
}

// touchInside emits the use that a method of an entity makes of the entity's own associations.
func (l *lowering) touchInside(call *types.Expr, entity Value) {
	if entity == nil {
		return
	}
	method := call.Methods[0]
	for _, field := range l.loads.Get(method, func() []types.Field { return l.loadedBy(method) }) {
		l.emit(call.At, Touch{partOf(field, entity)})
	}
}

// loadedBy returns the associations of its own entity that a method uses.
func (g *Graph) loadedBy(method *jvmsource.Method) []types.Field {
	var fields []types.Field
	g.WithBody(types.Member{Method: method, Self: g.ClassOf(method.Class)}, func(body *types.Expr) {
		body.Walk(func(e *types.Expr) {
			// A proxy knows its id, and a bag takes a new element without loading the others.
			loads := e.Kind == jvmsource.Call && e.Name != catalog.IDGetter && e.Does() != catalog.Keep
			if loads && isOwnField(e.On) && e.On.Field().Annotations().Has(catalog.ToMany, catalog.ToOne) {
				fields = append(fields, e.On.Field())
			}
		})
	})
	return fields
}

// specificationsFetch reports whether a Specification of the program may fetch with a page.
func (l *lowering) specificationsFetch() bool { return l.NamedElsewhere(catalog.CountQueryTest, "") }
