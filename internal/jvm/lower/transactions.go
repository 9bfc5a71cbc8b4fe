package lower

import (
	"cmp"
	"slices"
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/jvm/wiring"
	"poolcheck/parsers/jvmsource"
)

func (l *lowering) annotatedTransaction(a jvm.Scoped) flow.Transaction {
	t := flow.Transaction{Propagation: cmp.Or(a.Constant("propagation"), flow.Required), Timeout: a.Value("timeout", "timeoutString")}
	manager := a.Arg("value", "transactionManager")
	switch {
	case a.Name == "ApplicationModuleListener":
		t.Propagation = cmp.Or(a.Constant("propagation"), flow.RequiresNew)
	case manager != nil && (a.From("javax.") || a.From("jakarta.") || manager.On != nil && manager.On.Name == "TxType"):
		t.Propagation, manager = manager.Name, nil
	}
	t.Pool = l.ManagerPool(wiring.Injection{Qualifier: a.Scope.Evaluate(manager).String()})
	t.Unsure = l.Routes()
	return t
}

// transactionCall reads the use of a TransactionTemplate, or the start of a transaction by its manager.
func (l *lowering) transactionCall(receiver jvm.Typed, n *jvmsource.Node) bool {
	isTemplate, isDefinition := jvm.EndingIn("TransactionTemplate", "TransactionOperations"), jvm.EndingIn("TransactionDefinition")
	var definition wiring.Recipe
	var manager jvm.Variable
	switch {
	case receiver.Derived:
		return false
	case isTemplate(receiver.Root()) && strings.HasPrefix(n.Name, "execute"):
		definition = l.RecipeOf(l.in, n.On, l.current.Method, isTemplate)
		if built := definition.Last("TransactionTemplate"); built.Found() {
			manager = built.Scope.Variable(built.Arg("value"))
			if len(built.Args) == 2 {
				definition.Steps = slices.Concat(l.RecipeOf(built.Scope, built.Args[1], l.current.Method, isDefinition).Steps, definition.Steps)
			}
		}
	case wiring.IsManager(receiver.Root()) && n.Name == "getTransaction" && len(n.Args) == 1:
		definition, manager = l.RecipeOf(l.in, n.Args[0], l.current.Method, isDefinition), l.in.Variable(n.On)
	default:
		return false
	}
	t := flow.Transaction{Propagation: flow.Required, Pool: l.ManagerPool(l.InjectionOf(manager)), Timeout: definition.Property("timeout"), Unsure: l.Routes()}
	set := lastBefore(definition, n, "propagationBehavior", "setPropagationBehavior", "setPropagationBehaviorName", "DefaultTransactionDefinition", "DefaultTransactionAttribute")
	if set.Found() && len(set.Args) == 1 {
		t.Propagation = propagationNamed(set)
	}
	l.emit(n.Text, t, l.blocksOf(n)...)
	return true
}

// lastBefore is recipe.last without the steps that follow a use in its own method, as a reset does.
func lastBefore(r wiring.Recipe, use *jvmsource.Node, names ...string) jvm.Scoped {
	if i := slices.IndexFunc(r.Steps, func(step jvm.Scoped) bool { return step.Node == use }); i >= 0 {
		if before := (wiring.Recipe{Steps: r.Steps[:i]}).Last(names...); before.Found() {
			return before
		}
	}
	return r.Last(names...)
}

func propagationNamed(setter jvm.Scoped) string {
	name := setter.Argument(0).String()
	if arg := setter.Args[0]; strings.HasPrefix(arg.Name, "PROPAGATION_") {
		name = arg.Name
	}
	return strings.TrimPrefix(name, "PROPAGATION_")
}

// synchronization reads the callbacks that the code registers with the running transaction.
func (l *lowering) synchronization(n *jvmsource.Node) {
	if v := l.in.Variable(n); v.Variable != nil && v.Value != nil {
		n = v.Value
	}
	names := []string{"afterCommit", "afterCompletion"}
	switch class := l.in.ClassOf(l.in.TypeOf(n)); {
	case n.Class != nil:
		l.emit(n.Text, flow.AfterCommit{}, l.methodsOf(n.Class, func(m *jvmsource.Method) bool { return slices.Contains(names, m.Name) })...)
	case class != nil:
		l.emit(n.Text, flow.AfterCommit{}, l.capture(func() { l.emit(n.Text, flow.Call{Targets: l.unitsNamed(class, names[0])}) })...)
	}
}
