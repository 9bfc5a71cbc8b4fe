package lower

import (
	"slices"
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/jvm/wiring"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// libraryCall emits what a call does whose code is not in the program.
func (l *lowering) libraryCall(receiver jvm.Typed, owner *jvmsource.Class, n *jvmsource.Node) {
	switch {
	case (n.Name == "publishEvent" || n.Name == "registerEvent" && l.Extends(l.in.Self, "AbstractAggregateRoot")) && len(n.Args) == 1:
		l.publishArgument(n)
	case n.Name == "registerSynchronization" && len(n.Args) == 1:
		l.synchronization(n.Args[0])
	case n.Name == "synchronized" && n.On == nil:
		l.emit(n.Text, flow.Exclusive{Monitor: true}, l.blocksOf(n)...)
	case (n.Name == "lock" || n.Name == "tryLock" || n.Name == "lockInterruptibly") && owner == nil && n.On != nil:
		l.locks = true
	case owner != nil && l.repositoryCall(owner, n):
	case l.transactionCall(receiver, n), l.databaseCall(receiver, n), l.remoteCall(receiver, n):
	case l.executorCall(receiver, n), l.capCall(receiver, n), l.retryCall(receiver, n), l.selectCall(receiver, n):
	case runsAtOnce(n.Name) && !isDeferred(receiver):
		l.inferParameter(receiver, n)
		switch ops := l.blocksOf(n); {
		case len(ops) == 0:
		case n.Name == "computeIfAbsent" || n.Name == "getOrPut":
			l.emit(n.Text, flow.Cached{}, ops...)
		default:
			l.emit(n.Text, flow.Branch{Ways: []flow.Way{{Ops: ops}}})
		}
	}
}

func (l *lowering) blocksOf(n *jvmsource.Node) []*flow.Op {
	var ops []*flow.Op
	for _, arg := range n.Args {
		ops = append(ops, l.block(arg)...)
	}
	return ops
}

// atOnce are the starts of the names of the methods of collections, Optional and Kotlin that run their lambda before they return.
var atOnce = []string{
	"forEach", "map", "flatMap", "filter", "peek", "anyMatch", "allMatch", "noneMatch", "toMap", "reduce", "compute", "removeIf",
	"ifPresent", "orElseGet", "let", "also", "apply", "run", "with", "use", "takeIf", "takeUnless", "onEach", "onSuccess", "onFailure",
	"getOrElse", "getOrPut", "fold", "associate", "groupBy", "sumOf", "first", "any", "none", "repeat", "measureTime", "record", "observe",
	"ifEmpty", "buildList", "partition", "chunked", "executeRunnable", "executeSupplier", "executeCallable", "executeChecked",
}

func runsAtOnce(name string) bool {
	return !strings.HasSuffix(name, "Async") && name != "withContext" && model.HasAnyPrefix(name, atOnce...)
}

// isDeferred reports whether a pipeline runs later. A parallel stream does not: its caller works on it too, and waits for the rest.
func isDeferred(receiver jvm.Typed) bool {
	return slices.Contains([]string{"Mono", "Flux", "WebClient", "CompletableFuture", "Flow"}, receiver.Root())
}

// maxUpstream is how far back a chain of calls is searched.
const maxUpstream = 16

// follows reports whether any of the names is among the calls that lead to n.
func follows(n *jvmsource.Node, names ...string) bool {
	for i := 0; i < maxUpstream && n.On != nil; i++ {
		if n = n.On; slices.Contains(names, n.Name) {
			return true
		}
	}
	return false
}

// chainStart returns the variable or the call that a chain of calls starts from.
func chainStart(n *jvmsource.Node) *jvmsource.Node {
	for n.Kind == jvmsource.Call && n.On != nil && !jvm.IsThis(n.On) {
		n = n.On
	}
	return n
}

func (l *lowering) inferParameter(receiver jvm.Typed, n *jvmsource.Node) {
	if len(n.Args) == 0 {
		return
	}
	params := n.Args[len(n.Args)-1].Params
	if len(params) == 0 || params[len(params)-1].Type.Name != "" {
		return
	}
	if !slices.Contains([]string{"let", "also", "use", "takeIf", "takeUnless"}, n.Name) {
		receiver = receiver.Element()
	}
	l.in.Inferred[params[len(params)-1]] = receiver
}

// generated emits what Spring's implementation of an interface's method does.
func (l *lowering) generated() {
	u := l.current
	switch access := l.Access(u.Self); {
	case access != wiring.NoAccess:
		l.emit(u.Method.Text, flow.Statement{Pool: l.RepositoryPool(u.Self), JPA: access == wiring.JPAAccess})
	case l.IsRemoteInterface(u.Self) && !isReactive(u.Method):
		l.interfaceCall()
	}
}

func isReactive(method *jvmsource.Method) bool {
	return slices.Contains([]string{"Mono", "Flux", "Flow"}, method.Returns.Simple())
}
