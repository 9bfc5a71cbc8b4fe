package jvm

import (
	"cmp"
	"slices"
	"strings"

	"poolcheck/parsers/jvmsource"
)

// The propagations that matter, as Spring and Jakarta both name them.
const (
	required     = "REQUIRED"
	nestedTx     = "NESTED"
	requiresNew  = "REQUIRES_NEW"
	notSupported = "NOT_SUPPORTED"
)

func (t transaction) suspends() bool {
	return t.propagation == requiresNew || t.propagation == notSupported
}

func (l *lowering) annotatedTransaction(a scoped) transaction {
	t := transaction{propagation: cmp.Or(a.constant("propagation"), required), timeout: a.text("timeout", "timeoutString")}
	manager := a.Arg("value", "transactionManager")
	switch {
	case a.Name == "ApplicationModuleListener":
		t.propagation = cmp.Or(a.constant("propagation"), requiresNew)
	case manager != nil && (a.from("javax.") || a.from("jakarta.") || manager.On != nil && manager.On.Name == "TxType"):
		t.propagation, manager = manager.Name, nil
	}
	t.pool = l.managerPool(injection{qualifier: a.scope.evaluate(manager).String()})
	t.unsure = l.routes()
	return t
}

// transactionCall reads the use of a TransactionTemplate, or the start of a transaction by its manager.
func (l *lowering) transactionCall(receiver typed, n *jvmsource.Node) bool {
	isTemplate, isDefinition := endingIn("TransactionTemplate", "TransactionOperations"), endingIn("TransactionDefinition")
	var definition recipe
	var manager variable
	switch {
	case receiver.derived:
		return false
	case isTemplate(receiver.root()) && strings.HasPrefix(n.Name, "execute"):
		definition = l.recipeOf(l.in, n.On, l.current.method, isTemplate)
		if built := definition.last("TransactionTemplate"); built.found() {
			manager = built.scope.variable(built.Arg("value"))
			if len(built.Args) == 2 {
				definition.steps = slices.Concat(l.recipeOf(built.scope, built.Args[1], l.current.method, isDefinition).steps, definition.steps)
			}
		}
	case isManager(receiver.root()) && n.Name == "getTransaction" && len(n.Args) == 1:
		definition, manager = l.recipeOf(l.in, n.Args[0], l.current.method, isDefinition), l.in.variable(n.On)
	default:
		return false
	}
	t := transaction{propagation: required, pool: l.managerPool(l.injectionOf(manager)), timeout: definition.property("timeout"), unsure: l.routes()}
	set := lastBefore(definition, n, "propagationBehavior", "setPropagationBehavior", "setPropagationBehaviorName", "DefaultTransactionDefinition", "DefaultTransactionAttribute")
	if set.found() && len(set.Args) == 1 {
		t.propagation = propagationNamed(set)
	}
	l.emit(n.Text, t, l.blocksOf(n)...)
	return true
}

// lastBefore is recipe.last without the steps that follow a use in its own method, as a reset does.
func lastBefore(r recipe, use *jvmsource.Node, names ...string) scoped {
	if i := slices.IndexFunc(r.steps, func(step scoped) bool { return step.Node == use }); i >= 0 {
		if before := (recipe{steps: r.steps[:i]}).last(names...); before.found() {
			return before
		}
	}
	return r.last(names...)
}

func propagationNamed(setter scoped) string {
	name := setter.argument(0).String()
	if arg := setter.Args[0]; strings.HasPrefix(arg.Name, "PROPAGATION_") {
		name = arg.Name
	}
	return strings.TrimPrefix(name, "PROPAGATION_")
}

// synchronization reads the callbacks that the code registers with the running transaction.
func (l *lowering) synchronization(n *jvmsource.Node) {
	if v := l.in.variable(n); v.Variable != nil && v.Value != nil {
		n = v.Value
	}
	names := []string{"afterCommit", "afterCompletion"}
	switch class := l.in.classOf(l.in.typeOf(n)); {
	case n.Class != nil:
		l.emit(n.Text, afterCommit{}, l.methodsOf(n.Class, func(m *jvmsource.Method) bool { return slices.Contains(names, m.Name) })...)
	case class != nil:
		l.emit(n.Text, afterCommit{}, l.capture(func() { l.emit(n.Text, call{targets: l.unitsNamed(class, names[0])}) })...)
	}
}
