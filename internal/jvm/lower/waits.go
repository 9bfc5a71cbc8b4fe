package lower

import (
	"strings"

	"poolcheck/internal/jvm/flow"
	"poolcheck/parsers/jvmsource"
)

// readWait marks the calls whose futures a call waits for with no deadline.
func (l *lowering) readWait(n *jvmsource.Node) {
	future := n.On
	if future == nil || len(n.Args) > 0 || n.Name != "get" && n.Name != "join" {
		return
	}
	if future.Var != nil {
		future = future.Var.Value
	}
	switch o := l.futures[future]; {
	case o != nil:
		o.Awaited = true
	case future != nil && future.Name == "allOf", n.Name == "join" && l.in.TypeOf(n.On).Root() == "CompletableFuture":
		l.awaitAll()
	}
}

// awaitAll is for a wait on a collection of futures, which we take to be those that the method has kept.
func (l *lowering) awaitAll() {
	for call, o := range l.futures {
		o.Awaited = o.Awaited || returnsFuture(o, call)
	}
	clear(l.futures)
}

func returnsFuture(o *flow.Op, call *jvmsource.Node) bool {
	switch action := o.Action.(type) {
	case flow.Spawn:
		return strings.HasSuffix(call.Name, "Async")
	case flow.Call:
		return len(action.Targets) > 0 && action.Targets[0].Method.Returns.Simple() == "CompletableFuture"
	}
	return false
}
