package lower

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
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

func (l *lowering) annotatedRetry(a jvm.Scoped) *flow.Retry {
	if !a.Found() {
		return nil
	}
	r := flow.Retry{At: a.Text.Pos(), Name: "@" + a.Name + " on " + a.Scope.Class.Name + "." + l.current.Method.Name}
	switch {
	case a.Name == "Retry":
		if !l.Libraries.AspectJ || !a.From("resilience4j") || l.breakerSwallows() {
			return nil
		}
		r.Instance, r.Recovers = a.Value("name"), a.Arg("fallbackMethod") != nil
	case a.From("springframework.resilience"):
		if !l.IsResilient() {
			return nil
		}
		r.Attempts = jvm.Arithmetic(cmp.Or(a.Value("maxRetries", "maxRetriesString", "maxAttempts"), builtIn(frameworkRetries, a)), "+", model.Literal("1"))
		r.Delay = cmp.Or(a.Value("delay", "delayString"), builtIn(springDelay, a))
		r.Multiplier, r.MaxDelay = a.Value("multiplier", "multiplierString"), a.Value("maxDelay", "maxDelayString")
	case l.Enabled("EnableRetry"):
		backoff := jvm.Scoped{Node: a.Arg("backoff"), Scope: a.Scope}
		r.Attempts = cmp.Or(a.Value("maxAttempts", "maxAttemptsExpression"), builtIn(springAttempts, a))
		r.Delay = cmp.Or(backoff.Value("value", "delay", "delayExpression"), builtIn(springDelay, a))
		r.Multiplier, r.MaxDelay = backoff.Value("multiplier", "multiplierExpression"), backoff.Value("maxDelay", "maxDelayExpression")
		r.Recovers = slices.ContainsFunc(l.in.Class.Methods, func(m *jvmsource.Method) bool {
			return m.Annotation("Recover") != nil && !strings.Contains(m.Source.String(), "throw ")
		})
	default:
		return nil
	}
	r.Exceptions = classNames(a.Elements("value", "retryFor", "include", "includes"))
	return &r
}

// breakerSwallows reports whether the fallback of the method's @CircuitBreaker answers every failure.
// By default Resilience4j runs it inside @Retry, which then sees none.
func (l *lowering) breakerSwallows() bool {
	breaker := jvm.FirstNamed(l.AnnotationsFor(l.current.Member), "CircuitBreaker")
	isSet := func(key string) bool { return l.Ask(jvm.Condition{Keys: []string{key}}) }
	if !breaker.Found() || isSet("resilience4j.retry.retry-aspect-order") || isSet("resilience4j.circuitbreaker.circuit-breaker-aspect-order") {
		return false
	}
	name, catchesAll := breaker.Value("fallbackMethod").String(), false
	for _, m := range l.in.Class.Methods {
		if m.Name != name || len(m.Params) == 0 {
			continue
		}
		if jvm.HasWord(m.Source.String(), "throw") {
			return false
		}
		catchesAll = catchesAll || slices.Contains([]string{"Throwable", "Exception", "RuntimeException"}, m.Params[len(m.Params)-1].Type.Simple())
	}
	return catchesAll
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
func (l *lowering) retryCall(receiver jvm.Typed, n *jvmsource.Node) bool {
	isTemplate := jvm.EndingIn("RetryTemplate", "RetryOperations")
	if !isTemplate(receiver.Root()) || n.Name != "execute" && n.Name != "invoke" || len(n.Args) == 0 {
		return false
	}
	made := l.RecipeOf(l.in, n.On, l.current.Method, isTemplate)
	r := flow.Retry{
		Name: "RetryTemplate in " + l.current.Label(), At: n.Text.Pos(), Recovers: len(n.Args) > 1,
		Attempts:   cmp.Or(made.Property("maxAttempts"), made.Last("SimpleRetryPolicy", "MaxAttemptsRetryPolicy").Argument(0)),
		Delay:      made.Last("fixedBackoff", "exponentialBackoff", "setBackOffPeriod", "setInitialInterval", "delay").Argument(0),
		Multiplier: cmp.Or(made.Last("exponentialBackoff").Argument(1), made.Property("multiplier")),
		MaxDelay:   cmp.Or(made.Last("exponentialBackoff").Argument(2), made.Property("maxInterval")),
	}
	if retries := made.Last("maxRetries", "withMaxRetries").Argument(0); retries.Present() {
		r.Attempts = jvm.Arithmetic(retries, "+", model.Literal("1"))
	}
	if built := made.Last("RetryTemplate", "builder", "defaultInstance"); !r.Attempts.Present() && built.Found() && receiver.From("springframework.retry") &&
		!made.Last("setRetryPolicy", "customPolicy", "infiniteRetry", "withTimeout", "withinMillis").Found() {
		r.Attempts = builtIn(springAttempts, built)
	}
	for _, step := range made.Steps {
		if step.Name == "retryOn" || step.Name == "includes" || step.Name == "put" || step.Name == "SimpleRetryPolicy" {
			r.Exceptions = append(r.Exceptions, classNames(step.Args)...)
		}
	}
	l.emit(n.Text, flow.Repeat{Retry: &r}, l.block(n.Args[0])...)
	return true
}

// FeignRetryers are the ways to write the name of Feign's own Retryer in a setting.
var FeignRetryers = []string{"feign.Retryer.Default", "feign.Retryer$Default"}

// feignRetry returns the retries of a Feign client, or nil.
func (l *lowering) feignRetry(feign jvm.Scoped, client *flow.Client) *flow.Retry {
	built := l.feignRetryer(feign, client)
	if !built.Found() {
		return nil
	}
	return &flow.Retry{
		At: feign.Text.Pos(), Name: fmt.Sprintf("Feign client %q", client.Name), Exceptions: []string{"RetryableException", "FeignException"},
		Attempts: cmp.Or(built.Argument(2), builtIn(feignAttempts, built)), Multiplier: model.Literal("1.5"),
		Delay: cmp.Or(built.Argument(0), builtIn(feignDelay, built)), MaxDelay: cmp.Or(built.Argument(1), builtIn(springDelay, built)),
	}
}

// feignRetryer finds the making of a client's Retryer.Default. A setting beats a bean, which is in the client's
// own configuration or serves all.
func (l *lowering) feignRetryer(feign jvm.Scoped, client *flow.Client) jvm.Scoped {
	for _, name := range []string{client.Name.String(), "default"} {
		key := []string{l.Setup.FeignPrefix + "." + name + ".retryer"}
		if l.Setup.FeignPrefix == "" || !l.Ask(jvm.Condition{Keys: key}) {
			continue
		}
		if client.Name.Known() && slices.ContainsFunc(FeignRetryers, func(class string) bool { return l.Ask(jvm.Condition{Keys: key, Value: model.Literal(class)}) }) {
			return jvm.Scoped{Node: &jvmsource.Node{Name: "Retryer", Text: feign.Text}, Scope: feign.Scope}
		}
		return jvm.Scoped{}
	}
	configurations := classNames(feign.Elements("configuration"))
	for _, b := range l.BeansOf(jvm.EndingIn("Retryer")) {
		built := l.BeanRecipe(b).Last("Default")
		if built.Found() && (slices.Contains(configurations, b.Method.Class.Name) || l.Stereotype(b.Method.Class).Found()) {
			return built
		}
	}
	return jvm.Scoped{}
}
