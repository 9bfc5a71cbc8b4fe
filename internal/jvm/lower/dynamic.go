package lower

import (
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/jvm/wiring"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// selectCall reads a call that tells dynamic-datasource which pool to use from now on.
func (l *lowering) selectCall(receiver jvm.Typed, n *jvmsource.Node) bool {
	if !l.SelectsByName() || receiver.Root() != "DynamicDataSourceContextHolder" {
		return false
	}
	switch n.Name {
	case "push":
		l.emit(n.Text, flow.Select{Pool: selectedPool(l.in.Evaluate(n.Arg("value"))), Lasts: true})
	case "poll", "clear":
		l.emit(n.Text, flow.Select{Lasts: true})
	}
	return true
}

// annotatedSelection reads @DS, and the @Master and @Slave that are composed of it.
func (l *lowering) annotatedSelection(annotations []*jvm.Scoped) (flow.Select, bool) {
	if !l.SelectsByName() {
		return flow.Select{}, false
	}
	if found := jvm.FirstNamed(annotations, "DS"); found.Found() {
		return flow.Select{Pool: selectedPool(found.Value("value"))}, true
	}
	if found := jvm.FirstNamed(annotations, "Master", "Slave"); found.Found() {
		return flow.Select{Pool: strings.ToLower(found.Name)}, true
	}
	return flow.Select{}, false
}

func selectedPool(name model.Text) string {
	if !name.Known() || strings.ContainsAny(name.String(), "#$") { // an expression
		return wiring.UnknownPool
	}
	return name.String()
}
