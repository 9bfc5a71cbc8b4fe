package lower

import (
	"fmt"
	"slices"
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/jvm/wiring"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// BulkheadName is how reports name a Resilience4j instance.
func BulkheadName(instance string) string { return fmt.Sprintf("Resilience4j bulkhead %q", instance) }

// NoAspectJ is the flaw of a Resilience4j annotation that nothing applies.
const NoAspectJ = "AspectJ is not on the classpath, so its annotation is ignored"

func (l *lowering) describe(c flow.Cap) *flow.Cap {
	l.current.Caps = append(l.current.Caps, &c)
	return &c
}

func (l *lowering) annotatedCap(a jvm.Scoped) *flow.Cap {
	if !a.Found() {
		return nil
	}
	c := flow.Cap{At: a.Text.Pos()}
	if a.Name == "ConcurrencyLimit" {
		c.Name, c.Size, c.Blocks = "@ConcurrencyLimit", a.Value("value", "limit", "limitString"), a.Constant("policy") != "REJECT"
		if !l.IsResilient() {
			c.Flaw = "nothing declares @EnableResilientMethods"
		}
		return l.describe(c)
	}
	c.Bulkhead, c.Threaded = a.Value("name"), a.Constant("type") == "THREADPOOL"
	if c.Name = BulkheadName(c.Bulkhead.String()); !l.Libraries.AspectJ {
		c.Flaw = NoAspectJ
	}
	return l.describe(c)
}

// capCall reads the use of a Semaphore or of a Resilience4j bulkhead.
func (l *lowering) capCall(receiver jvm.Typed, n *jvmsource.Node) bool {
	kind, holder, guarded := receiver.Root(), n.On, n
	switch {
	case kind == "Decorators" && n.Name == "withBulkhead" && len(n.Args) == 1:
		for kind, holder = "Bulkhead", n.Args[0]; guarded.On != nil && guarded.On.Kind == jvmsource.Call; {
			guarded = guarded.On // up to ofSupplier(work)
		}
	case n.On == nil && l.current.Method.Receiver.Simple() == "Semaphore": // inside a Kotlin extension, which stands for it
		kind, holder = "Semaphore", &jvmsource.Node{Kind: jvmsource.Name, Name: l.current.Method.Name, Text: l.current.Method.Text}
	case !slices.Contains([]string{"Semaphore", "Bulkhead", "BulkheadRegistry", "ThreadPoolBulkhead"}, kind):
		return false
	case kind == "Semaphore" && !isCountingSemaphore(receiver):
		return false
	case receiver.Static && len(n.Args) > 0: // Bulkhead.decorateSupplier(bulkhead, work)
		holder = n.Args[0]
	}
	wraps := model.HasAnyPrefix(n.Name, "execute", "submit", "decorate", "withPermit", "withBulkhead")
	acquires := model.HasAnyPrefix(n.Name, "acquire", "tryAcquire")
	if !wraps && !acquires && !model.HasAnyPrefix(n.Name, "release", "onComplete") {
		return false
	}
	r := l.RecipeOf(l.in, holder, l.current.Method, jvm.EndingIn(kind))
	if kind == "Semaphore" && !r.Shared && r.Last("Semaphore", "get", "computeIfAbsent").Found() { // one for each call or key limits no other
		return true
	}
	switch limiter := l.builtCap(kind, r, n); {
	case wraps:
		l.emit(n.Text, flow.Limit{Limiter: limiter}, l.blocksOf(guarded)...)
	case acquires:
		l.emit(n.Text, flow.Acquire{Limiter: limiter})
	default:
		l.emit(n.Text, flow.Release{Limiter: limiter})
	}
	return true
}

func (l *lowering) builtCap(kind string, r wiring.Recipe, use *jvmsource.Node) *flow.Cap {
	c := flow.Cap{At: r.At.Pos(), Name: "semaphore " + r.Name, Size: r.Last("Semaphore").Argument(0)}
	if kind != "Semaphore" {
		c.Name, c.Size = "bulkhead "+r.Name, r.Property("maxConcurrentCalls")
		if instance := r.Last("bulkhead").Argument(0); instance.Present() && !c.Size.Present() {
			c.Name, c.Bulkhead, c.Threaded = BulkheadName(instance.String()), instance, kind == "ThreadPoolBulkhead"
		}
	}
	c.Blocks = kind == "Semaphore" && strings.HasPrefix(use.Name, "acquire")
	return l.describe(c)
}

// isCountingSemaphore is false for another library's type of that name, such as Quartz's lock.
func isCountingSemaphore(t jvm.Typed) bool {
	return t.In == nil || jvm.ImportOf(t.In.File, "Semaphore") == "" || t.From("util.concurrent") || t.From("kotlinx")
}
