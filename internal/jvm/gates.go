package jvm

import (
	"cmp"
	"slices"
)

// gates returns the caps that filters, interceptors, aspects and DataSource wrappers put around every request.
// It also reads all other code about caps, so that the unused ones are known.
func (a *analysis) gates() []*Cap {
	gates := a.beanGates()
	for _, u := range a.unitsOf(a.Classes(aboutCaps), anyMethod) {
		a.lower(u)
		name := u.method.Name
		if name != "doFilter" && name != "doFilterInternal" && name != "preHandle" && name != "getConnection" && u.method.Annotation("Around") == nil {
			continue
		}
		if limiter := a.search(u, func(o *op) bool { return o.entersCap() != nil }).entersCap(); limiter != nil && !slices.Contains(gates, limiter) {
			limiter.PerLoan = name == "getConnection"
			gates = append(gates, limiter)
		}
	}
	return gates
}

// entersCap returns nil for any other op, and for none.
func (o *op) entersCap() *Cap {
	if o != nil {
		switch action := o.action.(type) {
		case acquire:
			return action.limiter
		case limit:
			return action.limiter
		}
	}
	return nil
}

// beanGates returns the caps that a @Bean method builds into a filter or an interceptor on the spot.
func (a *analysis) beanGates() []*Cap {
	var gates []*Cap
	for _, b := range a.beansOf(endingIn("Filter", "FilterRegistrationBean", "Interceptor", "Advisor")) {
		r := a.beanRecipe(b)
		if built := r.last("Semaphore", "ConcurrencyThrottleInterceptor"); built.found() || hasWord(b.method.Source.String(), "Semaphore") {
			c := Cap{Name: "limit in " + r.name, At: r.at.Pos(), Size: cmp.Or(built.argument(0), r.property("concurrencyLimit"))}
			gates = append(gates, a.limiter(c.At.String(), c))
		}
	}
	return gates
}
