package lower

import (
	"cmp"
	"slices"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
)

// Gates returns the caps that filters, interceptors, aspects and DataSource wrappers put around every request.
// It also reads all other code about caps, so that the unused ones are known.
func (g *Graph) Gates() []*flow.Cap {
	gates := g.beanGates()
	for _, u := range g.UnitsOf(g.Classes(jvm.AboutCaps), AnyMethod) {
		g.Lower(u)
		name := u.Method.Name
		if name != "doFilter" && name != "doFilterInternal" && name != "preHandle" && name != "getConnection" && u.Method.Annotation("Around") == nil {
			continue
		}
		entry := g.search(u, func(o *flow.Op) bool { return capEntered(o) != nil })
		if entry == nil {
			continue
		}
		if limiter := g.Cap(capEntered(entry)); !slices.Contains(gates, limiter) {
			limiter.PerLoan = name == "getConnection"
			gates = append(gates, limiter)
		}
	}
	return gates
}

// capEntered returns nil for an op that enters none.
func capEntered(o *flow.Op) *flow.Cap {
	switch action := o.Action.(type) {
	case flow.Acquire:
		return action.Limiter
	case flow.Limit:
		return action.Limiter
	}
	return nil
}

// beanGates returns the caps that a @Bean method builds into a filter or an interceptor on the spot.
func (g *Graph) beanGates() []*flow.Cap {
	var gates []*flow.Cap
	for _, b := range g.BeansOf(jvm.EndingIn("Filter", "FilterRegistrationBean", "Interceptor", "Advisor")) {
		r := g.BeanRecipe(b)
		if built := r.Last("Semaphore", "ConcurrencyThrottleInterceptor"); built.Found() || jvm.HasWord(b.Method.Source.String(), "Semaphore") {
			c := flow.Cap{Name: "limit in " + r.Name, At: r.At.Pos(), Size: cmp.Or(built.Argument(0), r.Property("concurrencyLimit"))}
			gates = append(gates, g.Cap(&c))
		}
	}
	return gates
}
