package jvm

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// BulkheadName is how reports name a Resilience4j instance.
func BulkheadName(instance string) string { return fmt.Sprintf("Resilience4j bulkhead %q", instance) }

// NoAspectJ is the flaw of a Resilience4j annotation that nothing applies.
const NoAspectJ = "AspectJ is not on the classpath, so its annotation is ignored"

// limiter returns the one Cap with a key.
func (a *analysis) limiter(key string, c Cap) *Cap {
	return a.registry.caps.get(key, func() *Cap { return &c })
}

func (l *lowering) annotatedCap(a scoped) *Cap {
	if !a.found() {
		return nil
	}
	c := Cap{At: a.Text.Pos()}
	if a.Name == "ConcurrencyLimit" {
		c.Name, c.Size, c.Blocks = "@ConcurrencyLimit", a.text("value", "limit", "limitString"), a.constant("policy") != "REJECT"
		if !l.isResilient() {
			c.Flaw = "nothing declares @EnableResilientMethods"
		}
		return l.limiter(c.At.String(), c)
	}
	c.Bulkhead, c.Threaded = a.text("name"), a.constant("type") == "THREADPOOL"
	if c.Name = BulkheadName(c.Bulkhead.String()); !HasAspectJ(l.module) {
		c.Flaw = NoAspectJ
	}
	return l.limiter(c.Name+c.Flaw, c)
}

// capCall reads the use of a Semaphore or of a Resilience4j bulkhead.
func (l *lowering) capCall(receiver typed, n *jvmsource.Node) bool {
	kind, holder, guarded := receiver.root(), n.On, n
	switch {
	case kind == "Decorators" && n.Name == "withBulkhead" && len(n.Args) == 1:
		for kind, holder = "Bulkhead", n.Args[0]; guarded.On != nil && guarded.On.Kind == jvmsource.Call; {
			guarded = guarded.On // up to ofSupplier(work)
		}
	case n.On == nil && l.current.method.Receiver.Simple() == "Semaphore": // inside a Kotlin extension
		kind, holder = "Semaphore", n
	case !slices.Contains([]string{"Semaphore", "Bulkhead", "BulkheadRegistry", "ThreadPoolBulkhead"}, kind):
		return false
	case receiver.static && len(n.Args) > 0: // Bulkhead.decorateSupplier(bulkhead, work)
		holder = n.Args[0]
	}
	wraps := startingWith("execute", "submit", "decorate", "withPermit", "withBulkhead")(n.Name)
	acquires := startingWith("acquire", "tryAcquire")(n.Name)
	if !wraps && !acquires && !startingWith("release", "onComplete")(n.Name) {
		return false
	}
	r := l.recipeOf(l.in, holder, l.current.method, endingIn(kind))
	if kind == "Semaphore" && !r.shared && r.last("Semaphore", "get", "computeIfAbsent").found() { // one for each call or key limits no other
		return true
	}
	switch limiter := l.builtCap(kind, r, n); {
	case wraps:
		l.emit(n.Text, limit{limiter}, l.blocksOf(guarded)...)
	case acquires:
		l.emit(n.Text, acquire{limiter})
	default:
		l.emit(n.Text, release{limiter})
	}
	return true
}

func (l *lowering) builtCap(kind string, r recipe, use *jvmsource.Node) *Cap {
	c := Cap{At: r.at.Pos(), Name: "semaphore " + r.name, Size: r.last("Semaphore").argument(0)}
	if kind != "Semaphore" {
		c.Name, c.Size = "bulkhead "+r.name, r.property("maxConcurrentCalls")
		if instance := r.last("bulkhead").argument(0); instance.Present() && !c.Size.Present() {
			c.Name, c.Bulkhead, c.Threaded = BulkheadName(instance.String()), instance, kind == "ThreadPoolBulkhead"
			return l.limiter(c.Name, c)
		}
	}
	limiter := l.limiter(c.At.String(), c)
	limiter.Blocks = limiter.Blocks || kind == "Semaphore" && strings.HasPrefix(use.Name, "acquire")
	return limiter
}

func (a *analysis) unusedCaps(handlers [][]Entry) []*Cap {
	unused := slices.SortedFunc(maps.Values(a.registry.caps.known), func(x, y *Cap) int { return x.At.Compare(y.At) })
	for _, handler := range handlers {
		for _, entry := range handler {
			unused = slices.DeleteFunc(unused, func(c *Cap) bool { return slices.Contains(entry.Caps, c) })
		}
	}
	for _, c := range unused {
		if c.Flaw == "" {
			c.Flaw = "no request's database work goes through it"
		}
	}
	return unused
}

// jobCap says that a scheduled method runs on one thread at a time.
func jobCap(declared scoped) *Cap {
	return &Cap{Name: "scheduled job", At: declared.Text.Pos(), Size: model.TextAt("1", model.Origin{Kind: model.Default, Pos: declared.Text.Pos(), Note: "one run at a time"})}
}
