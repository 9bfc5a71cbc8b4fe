package ir

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/beans"
	"poolcheck/internal/jvm/catalog"
	"poolcheck/internal/jvm/types"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// advice emits one thing that Spring's proxy does. rest emits all that lies inside it, into the lowering that it is
// given.
type advice func(l *lowering, rest func(*lowering))

// proxy returns the unit of what Spring wraps around the current method, or nil.
func (l *lowering) proxy() *Unit {
	method := l.unit
	if method.Method.Is(jvmsource.Private|jvmsource.Static|jvmsource.Final) || method.Method.Constructor {
		return nil
	}
	annotations := method.AllAnnotations()
	if len(annotations) == 0 {
		return nil
	}
	chain := l.adviceFor(annotations)
	if len(chain) == 0 || method.Returns().Is(catalog.Reactive) {
		return nil
	}
	proxy := &Unit{Member: method.Member, Wraps: true}
	outer := &lowering{Graph: l.Graph, unit: proxy, root: proxy, locals: l.locals, yields: NoSlot}
	outer.declareParams(types.Parameters(method.Method))
	var from func(i int) func(*lowering)
	from = func(i int) func(*lowering) {
		if i < len(chain) {
			return func(inner *lowering) { chain[i](inner, from(i+1)) }
		}
		return func(inner *lowering) {
			inner.unit.callees = append(inner.unit.callees, method)
			result := inner.result(
				method.Method.Text,
				Call{Fixed: []*Unit{method}, Args: inner.parameters(), Wanted: Anything},
			)
			inner.emit(method.Method.Text, Exit{Kind: jvmsource.Return, Value: result})
		}
	}
	from(0)(outer)
	proxy.Body = outer.ops
	method.callees = append(method.callees, proxy) // Whoever may call the method may also meet its advice.
	return proxy
}

// adviceFor lists the advice of the current method, outermost first.
func (l *lowering) adviceFor(annotations types.Annotations) []advice {
	var chain []advice
	add := func(more ...advice) {
		chain = append(chain, slices.DeleteFunc(more, func(a advice) bool { return a == nil })...)
	}
	add(
		l.async(annotations.Find(catalog.Async, catalog.ModuleListener)),
		secured(annotations),
		l.retry(annotations.Find(catalog.SpringRetryable, catalog.FrameworkRetryable)),
		l.resilienceRetry(annotations),
		concurrencyLimit(annotations.Find(catalog.ConcurrencyLimit)),
		l.bulkhead(annotations.Find(catalog.Bulkhead)),
		cached(annotations.Find(catalog.Cacheable)),
		selection(annotations.Find(catalog.SelectsPool)),
	)
	add(l.aspectsFor(annotations, beforeTransactions)...)
	add(l.transaction(annotations))
	add(l.aspectsFor(annotations, insideTransactions)...)
	return chain
}

// later makes a closure of the advice that is left.
func (l *lowering) later(rest func(*lowering)) Value { return l.closure(&Unit{Wraps: true}, nil, rest) }

// either emits one way where a test holds, and the rest of the advice as it is where it does not.
func (l *lowering) either(at model.Text, test Value, rest func(*lowering), advised func(task Value)) {
	task := l.later(rest)
	plain := func() { l.emit(at, Exit{Kind: jvmsource.Return, Value: l.invoke(at, task)}) }
	l.unit.Effects |= Decides
	l.emit(at, Branch{Test: test, Then: l.capture(func() { advised(task) }), Else: l.capture(plain)})
}

func (l *lowering) async(a types.Annotation) advice {
	if !a.Found() {
		return nil
	}
	var enabled Value = Enabled{catalog.EnableAsync}
	if a.Is(catalog.ModuleListener) {
		enabled = Constant("true")
	}
	return func(l *lowering, rest func(*lowering)) {
		l.either(a.At, enabled, rest, func(task Value) {
			future := l.result(a.At, Spawn{Task: task, Async: new(a.Value("value"))})
			l.emit(a.At, Exit{Kind: jvmsource.Return, Value: future})
		})
	}
}

func retrying(at model.Text, enabled Value, layer *Layer) advice {
	return func(l *lowering, rest func(*lowering)) {
		l.either(at, enabled, rest, func(task Value) {
			l.emit(at, Retry{Layer: layer, Body: l.capture(func() {
				l.emit(at, Exit{Kind: jvmsource.Return, Value: l.invoke(at, task)})
			})})
		})
	}
}

func (l *lowering) layerOf(a types.Annotation) *Layer {
	return &Layer{
		At: a.At.Pos(), Name: "@" + a.Simple() + " on " + l.unit.Owner().Simple() + "." + l.unit.Method.Name,
		Exceptions: a.Classes("value", "retryFor", "include", "includes"),
	}
}

func (l *lowering) retry(a types.Annotation) advice {
	if !a.Found() {
		return nil
	}
	layer := l.layerOf(a)
	defaults := catalog.SpringRetry
	or := func(value model.Text, property catalog.Property) model.Text {
		return cmp.Or(value, beans.Default(defaults[property], a.Simple(), a.At))
	}
	if a.Is(catalog.FrameworkRetryable) {
		defaults = catalog.FrameworkRetry
		retries := or(a.Value("maxRetries", "maxRetriesString", "maxAttempts"), catalog.Retries)
		layer.Attempts = jvm.Arithmetic(retries, "+", model.Literal("1"))
		unit := cmp.Or(types.UnitOf(a.Value("timeUnit")), catalog.BareUnit)
		layer.Delay = or(cmp.Or(types.WithUnit(a.Value("delay"), unit), a.Value("delayString")), catalog.Delay)
		layer.MaxDelay = cmp.Or(types.WithUnit(a.Value("maxDelay"), unit), a.Value("maxDelayString"))
		layer.Multiplier = a.Value("multiplier", "multiplierString")
		return retrying(a.At, Enabled{catalog.EnableResilience}, layer)
	}
	var backoff types.Annotation
	if nested := a.Nested("backoff"); len(nested) > 0 {
		backoff = *nested[0]
	}
	layer.Attempts = or(a.Value("maxAttempts", "maxAttemptsExpression"), catalog.Attempts)
	layer.Delay = or(backoff.Value("value", "delay", "delayExpression"), catalog.Delay)
	layer.MaxDelay = or(backoff.Value("maxDelay", "maxDelayExpression"), catalog.MaxDelay)
	layer.Multiplier = backoff.Value("multiplier", "multiplierExpression")
	layer.Recovers = slices.ContainsFunc(l.unit.Self.Members(), func(m types.Member) bool {
		return len(m.Method.Annotations) > 0 && m.Annotations().Has(catalog.Recover) && !l.throws(m)
	})
	return retrying(a.At, Enabled{catalog.EnableRetry}, layer)
}

func (g *Graph) throws(m types.Member) bool {
	found := false
	g.Body(m).Walk(func(e *types.Expr) { found = found || e.Kind == jvmsource.Throw })
	return found
}

func (l *lowering) resilienceRetry(annotations types.Annotations) advice {
	a := annotations.Find(catalog.ResilienceRetry)
	if !a.Found() || !l.Libraries.AspectJ {
		return nil
	}
	layer := l.layerOf(a)
	layer.Instance, layer.Recovers = a.Value("name"), a.Sets("fallbackMethod")
	var sees Value = Constant("true")
	// By default Resilience4j runs a breaker inside the retry, which sees no failure if the breaker answers all.
	if l.answersEveryFailure(annotations.Find(catalog.CircuitBreaker)) {
		var unordered All
		for _, key := range catalog.AspectOrderKeys {
			unordered = append(unordered, Not{Holds{{Keys: []string{key}}}})
		}
		sees = Not{unordered}
	}
	return retrying(a.At, sees, layer)
}

func (l *lowering) answersEveryFailure(breaker types.Annotation) bool {
	answers := false
	for _, method := range l.unit.Self.Methods(breaker.Value("fallbackMethod").String()) {
		fallback := types.Member{Method: method, Self: l.unit.Self}
		if len(method.Params) == 0 || !breaker.Found() {
			continue
		}
		if l.throws(fallback) {
			return false
		}
		caught := fallback.TypeOf(method.Params[len(method.Params)-1])
		answers = answers || caught.Catalogued() && caught.Is(catalog.AnyException)
	}
	return answers
}

// BulkheadName is how reports name a Resilience4j instance.
func BulkheadName(instance string) string { return fmt.Sprintf("Resilience4j bulkhead %q", instance) }

// NoAspectJ is the flaw of a Resilience4j annotation that nothing applies.
const NoAspectJ = "AspectJ is not on the classpath, so its annotation is ignored"

func capped(at model.Text, limit *Cap) advice {
	return func(l *lowering, rest func(*lowering)) {
		acquire := Acquire{Resource: catalog.Permit, Cap: limit}
		if !limit.Blocks {
			acquire.Limit = model.Literal("0")
		}
		l.holding(at, acquire, func() { rest(l) })
	}
}

func concurrencyLimit(a types.Annotation) advice {
	if !a.Found() {
		return nil
	}
	limit := &Cap{
		Name:   "@ConcurrencyLimit",
		At:     a.At.Pos(),
		Size:   a.Value("value", "limit", "limitString"),
		Blocks: a.Constant("policy") != "REJECT",
	}
	ignored := *limit
	ignored.Flaw = "nothing declares @EnableResilientMethods"
	return func(l *lowering, rest func(*lowering)) {
		task := l.later(rest)
		run := func(l *lowering) { l.emit(a.At, Exit{Kind: jvmsource.Return, Value: l.invoke(a.At, task)}) }
		l.emit(a.At, Branch{
			Test: Enabled{catalog.EnableResilience},
			Then: l.capture(func() { capped(a.At, limit)(l, run) }),
			Else: l.capture(func() { capped(a.At, &ignored)(l, run) }),
		})
	}
}

func (l *lowering) bulkhead(a types.Annotation) advice {
	if !a.Found() {
		return nil
	}
	limit := &Cap{At: a.At.Pos(), Bulkhead: a.Value("name"), Threaded: a.Constant("type") == "THREADPOOL"}
	limit.Name = BulkheadName(limit.Bulkhead.String())
	if !l.Libraries.AspectJ {
		limit.Flaw = NoAspectJ
	}
	return capped(a.At, limit)
}

func cached(a types.Annotation) advice {
	if !a.Found() {
		return nil
	}
	return func(l *lowering, rest func(*lowering)) {
		l.either(a.At, Enabled{catalog.EnableCaching}, rest, func(task Value) {
			l.when(a.At, Chance{Yes: model.PastCache}, func() { l.invoke(a.At, task) })
		})
	}
}

func poolSelectedBy(a types.Annotation) beans.Pool {
	if !a.Sets("value") { // It is @Master or @Slave.
		return beans.Pool(strings.ToLower(a.Simple()))
	}
	return selectedPool(a.Value("value"))
}

func selection(a types.Annotation) advice {
	if !a.Found() {
		return nil
	}
	return func(l *lowering, rest func(*lowering)) {
		l.emit(a.At, Select{Pool: poolSelectedBy(a), Body: l.capture(func() { rest(l) })})
	}
}

func (l *lowering) transaction(annotations types.Annotations) advice {
	a := annotations.Find(catalog.Transactional)
	if !a.Found() || !l.isTransactional(a) {
		return nil
	}
	t := &Transaction{
		Propagation: cmp.Or(a.Constant("propagation"), catalog.Required),
		Timeout:     a.Value("timeout", "timeoutString"),
	}
	isolation := a.Constant("isolation")
	t.Eager = a.Value("readOnly").String() == "true" || isolation != "" && isolation != "DEFAULT"
	switch {
	case a.Is(catalog.ModuleListener):
		t.Propagation = cmp.Or(a.Constant("propagation"), catalog.RequiresNew)
	case a.Is(catalog.JakartaTransactional) || slices.Contains(catalog.Propagations, a.Constant("value")):
		t.Propagation = cmp.Or(a.Constant("value"), catalog.Required)
	default:
		t.Manager.Qualifier = a.Value("value", "transactionManager").String()
	}
	if l.IsGenerated(l.unit.Self) && t.Manager.Qualifier == "" {
		t.Repository = l.unit.Self
	}
	begin := Acquire{Resource: catalog.Transaction, Transaction: t}
	if l.runsAfterItsAdvice() {
		return func(l *lowering, rest func(*lowering)) {
			l.holding(a.At, begin, func() {})
			rest(l)
		}
	}
	return func(l *lowering, rest func(*lowering)) { l.holding(a.At, begin, func() { rest(l) }) }
}

// runsAfterItsAdvice tells a suspending function from Boot 3.2 on. Its proxy gets a Mono that has not started, so a
// JDBC transaction commits before the body runs.
func (l *lowering) runsAfterItsAdvice() bool {
	return l.unit.Method.Is(jvmsource.Suspend) && l.Module.Boot.V.AtLeast(3, 2)
}

// isTransactional is false for the methods that Spring before 6.0 left alone, and for those that inherit Jakarta's
// annotation from another method, which Spring does not look for.
func (l *lowering) isTransactional(a types.Annotation) bool {
	m := l.unit.Member
	if a.Is(catalog.JakartaTransactional) && m.Annotations().Has(catalog.JakartaTransactional) {
		own := m.Owner().AnnotationsOn(&m.Method.Declaration)
		if !own.Has(catalog.JakartaTransactional) && !m.Owner().InheritedAnnotations().Has(catalog.Transactional) {
			return false
		}
	}
	public := m.Method.Is(jvmsource.Public) || m.Owner().Kind(jvmsource.Interface) ||
		m.Owner().Kotlin() && !m.Method.Is(jvmsource.Protected)
	return public || l.Libraries.Spring6
}

func (g *Graph) isWoven() bool {
	return slices.ContainsFunc(g.Classes(jvm.AboutAnything), func(class *types.Class) bool {
		return class.Annotations().Find(catalog.EnableTransactions).Constant("mode") == "ASPECTJ"
	})
}
