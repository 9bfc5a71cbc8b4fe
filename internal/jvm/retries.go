package jvm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// The defaults of Spring Retry, of Spring Framework 7 and of Feign's Retryer.Default.
const (
	springAttempts   = 3
	frameworkRetries = 3
	springDelay      = 1000
	feignAttempts    = 5
	feignDelay       = 100
)

// retry returns the one Retry of a place.
func (a *analysis) retry(at model.Text, r Retry) *Retry {
	r.At = at.Pos()
	return a.registry.retries.get(r.At, func() *Retry { return &r })
}

func (l *lowering) annotatedRetry(a scoped) *Retry {
	if !a.found() {
		return nil
	}
	r := Retry{Name: "@" + a.Name + " on " + a.scope.class.Name + "." + l.current.method.Name}
	switch {
	case a.Name == "Retry":
		if !HasAspectJ(l.module) || !a.from("resilience4j") {
			return nil
		}
		r.Instance, r.Recovers = a.text("name"), a.Arg("fallbackMethod") != nil
	case a.from("springframework.resilience"):
		if !l.isResilient() {
			return nil
		}
		r.Attempts = arithmetic(cmp.Or(a.text("maxRetries", "maxRetriesString", "maxAttempts"), builtIn(frameworkRetries, a)), "+", model.Literal("1"))
		r.Delay = cmp.Or(a.text("delay", "delayString"), builtIn(springDelay, a))
		r.Multiplier, r.MaxDelay = a.text("multiplier", "multiplierString"), a.text("maxDelay", "maxDelayString")
	case l.enabled("EnableRetry"):
		backoff := scoped{a.Arg("backoff"), a.scope}
		r.Attempts = cmp.Or(a.text("maxAttempts", "maxAttemptsExpression"), builtIn(springAttempts, a))
		r.Delay = cmp.Or(backoff.text("value", "delay", "delayExpression"), builtIn(springDelay, a))
		r.Multiplier, r.MaxDelay = backoff.text("multiplier", "multiplierExpression"), backoff.text("maxDelay", "maxDelayExpression")
		r.Recovers = slices.ContainsFunc(l.in.class.Methods, func(m *jvmsource.Method) bool {
			return m.Annotation("Recover") != nil && !strings.Contains(m.Source.String(), "throw ")
		})
	default:
		return nil
	}
	r.Exceptions = classNames(a.elements("value", "retryFor", "include", "includes"))
	return l.retry(a.Text, r)
}

// classNames returns the X of each X.class.
func classNames(literals []*jvmsource.Node) []string {
	var names []string
	for _, literal := range literals {
		literal.Walk(func(n *jvmsource.Node) {
			if n.Name == "class" && n.On != nil {
				names = append(names, n.On.Name)
			}
		})
	}
	return names
}

// retryCall reads the use of a RetryTemplate.
func (l *lowering) retryCall(receiver typed, n *jvmsource.Node) bool {
	isTemplate := endingIn("RetryTemplate", "RetryOperations")
	if !isTemplate(receiver.root()) || n.Name != "execute" && n.Name != "invoke" || len(n.Args) == 0 {
		return false
	}
	made := l.recipeOf(l.in, n.On, l.current.method, isTemplate)
	r := Retry{
		Name: "RetryTemplate in " + l.current.label(), Recovers: len(n.Args) > 1,
		Attempts:   cmp.Or(made.property("maxAttempts"), made.last("SimpleRetryPolicy", "MaxAttemptsRetryPolicy").argument(0)),
		Delay:      made.last("fixedBackoff", "exponentialBackoff", "setBackOffPeriod", "setInitialInterval", "delay").argument(0),
		Multiplier: cmp.Or(made.last("exponentialBackoff").argument(1), made.property("multiplier")),
		MaxDelay:   cmp.Or(made.last("exponentialBackoff").argument(2), made.property("maxInterval")),
	}
	if retries := made.last("maxRetries", "withMaxRetries").argument(0); retries.Present() {
		r.Attempts = arithmetic(retries, "+", model.Literal("1"))
	}
	if built := made.last("RetryTemplate", "builder", "defaultInstance"); !r.Attempts.Present() && built.found() && receiver.from("springframework.retry") &&
		!made.last("setRetryPolicy", "customPolicy", "infiniteRetry", "withTimeout", "withinMillis").found() {
		r.Attempts = builtIn(springAttempts, built)
	}
	for _, step := range made.steps {
		if step.Name == "retryOn" || step.Name == "includes" || step.Name == "put" || step.Name == "SimpleRetryPolicy" {
			r.Exceptions = append(r.Exceptions, classNames(step.Args)...)
		}
	}
	l.emit(n.Text, repeat{l.retry(n.Text, r)}, l.block(n.Args[0])...)
	return true
}

// FeignRetryers are the ways to write the name of Feign's own Retryer in a setting.
var FeignRetryers = []string{"feign.Retryer.Default", "feign.Retryer$Default"}

// feignRetry returns the retries of a Feign client, or nil.
func (l *lowering) feignRetry(feign scoped, client *Client) *Retry {
	built := l.feignRetryer(feign, client)
	if !built.found() {
		return nil
	}
	return l.retry(feign.Text, Retry{
		Name: fmt.Sprintf("Feign client %q", client.Name), Exceptions: []string{"RetryableException", "FeignException"},
		Attempts: cmp.Or(built.argument(2), builtIn(feignAttempts, built)), Multiplier: model.Literal("1.5"),
		Delay: cmp.Or(built.argument(0), builtIn(feignDelay, built)), MaxDelay: cmp.Or(built.argument(1), builtIn(springDelay, built)),
	})
}

// feignRetryer finds the making of a client's Retryer.Default. A setting beats a bean, which is in the client's
// own configuration or serves all.
func (l *lowering) feignRetryer(feign scoped, client *Client) scoped {
	for _, name := range []string{client.Name.String(), "default"} {
		key := []string{l.setup.FeignPrefix + "." + name + ".retryer"}
		if l.setup.FeignPrefix == "" || !l.ask(Condition{Keys: key}) {
			continue
		}
		if client.Name.Known() && slices.ContainsFunc(FeignRetryers, func(class string) bool { return l.ask(Condition{Keys: key, Value: model.Literal(class)}) }) {
			return scoped{&jvmsource.Node{Name: "Retryer", Text: feign.Text}, feign.scope}
		}
		return scoped{}
	}
	configurations := classNames(feign.elements("configuration"))
	for _, b := range l.beansOf(endingIn("Retryer")) {
		built := l.beanRecipe(b).last("Default")
		if built.found() && (slices.Contains(configurations, b.method.Class.Name) || l.stereotype(b.method.Class).found()) {
			return built
		}
	}
	return scoped{}
}

// enclose records that r calls inner, unless that would make a cycle.
func (r *Retry) enclose(inner *Retry) {
	for layer := inner; layer != nil; layer = layer.Inner {
		if layer == r {
			return
		}
	}
	if r.Inner == nil && !inner.Recovers {
		r.Inner = inner
	}
}

// onlyConflicts reports whether r retries nothing but lost updates. In a joined transaction those show at the commit, past it.
func (r *Retry) onlyConflicts() bool {
	isConflict := endingIn("ConcurrencyFailureException", "OptimisticLockingFailureException", "OptimisticLockException", "StaleObjectStateException")
	return len(r.Exceptions) > 0 && !slices.ContainsFunc(r.Exceptions, func(name string) bool { return !isConflict(name) })
}
