package lower

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/jvm/wiring"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

var (
	isExecutor  = jvm.EndingIn("Executor", "ExecutorService", "TaskScheduler", "ForkJoinPool")
	isScheduler = jvm.EndingIn("TaskScheduler", "ScheduledExecutorService", "ScheduledThreadPoolExecutor")
)

// executorCall reads a call that hands work to other threads.
func (l *lowering) executorCall(receiver jvm.Typed, n *jvmsource.Node) bool {
	var executor *jvmsource.Node
	switch {
	case len(n.Args) == 0:
		return false
	case strings.HasSuffix(n.Name, "Async") && receiver.Root() == "CompletableFuture":
		if len(n.Args) > 1 {
			executor = n.Args[len(n.Args)-1]
		}
		if l.in.Class.File.Kotlin && len(n.Args) > 1 && executor.Kind == jvmsource.Lambda {
			executor = nil
		}
	case (isExecutor(receiver.Root()) && !receiver.Derived || receiver.Root() == "Executors" && receiver.Derived) &&
		(n.Name == "execute" || model.HasAnyPrefix(n.Name, "submit", "schedule", "invokeAll")):
		executor = n.On
	case n.Name == "startVirtualThread" || n.Name == "start" && receiver.Root() == "Thread":
	default:
		return false
	}
	workers := &flow.Workers{Kind: model.Executor, Name: "background threads", At: n.Text.Pos()}
	if executor != nil {
		workers = l.workersOf(executor)
	}
	l.emit(n.Text, flow.Spawn{Workers: workers}, l.blocksOf(n)...)
	return true
}

func (l *lowering) workersOf(n *jvmsource.Node) *flow.Workers {
	v := l.in.Variable(n)
	kind := isExecutor
	if v.Variable != nil && isScheduler(v.Type.Simple()) {
		kind = isScheduler
	}
	r := l.RecipeOf(l.in, n, l.current.Method, kind)
	if v.Field && !builds(r) && !isScheduler(v.Type.Simple()) && model.HasAnySuffix(v.Type.Simple(), "TaskExecutor") && l.hasBootExecutor() {
		return bootExecutor()
	}
	return executor(r)
}

// builds reports whether a recipe shows the making of an executor.
func builds(r wiring.Recipe) bool {
	return slices.ContainsFunc(r.Steps, func(step jvm.Scoped) bool {
		return jvm.IsConstruction(step.Node) || strings.HasPrefix(step.Name, "new")
	})
}

func executor(r wiring.Recipe) *flow.Workers {
	w := sized(r)
	w.Name, w.At, w.Own = r.Name, r.At.Pos(), r.Shared
	if !r.Shared { // each caller builds its own, so its size bounds nothing
		w.Core, w.Max, w.Queue, w.Sizing = model.Text{}, model.Text{}, model.Text{}, flow.ByCode
	}
	return &w
}

// builtIn is a library's default, placed where the object is built.
func builtIn(n int, step jvm.Scoped) model.Text {
	at := step.Text.Pos()
	at.Width = 0
	return model.TextAt(strconv.Itoa(n), model.Origin{Kind: model.Default, Pos: at, Note: step.Name + " default"})
}

func sized(r wiring.Recipe) flow.Workers {
	w := flow.Workers{Kind: model.Executor, Core: r.Property("corePoolSize"), Max: r.Property("maxPoolSize"), Queue: r.Property("queueCapacity")}
	built := r.Last("ThreadPoolTaskExecutor", "ThreadPoolExecutor", "SimpleAsyncTaskExecutor", "VirtualThreadTaskExecutor", "ThreadPoolTaskScheduler",
		"ScheduledThreadPoolExecutor", "newScheduledThreadPool", "newSingleThreadScheduledExecutor", "newFixedThreadPool", "newSingleThreadExecutor",
		"newCachedThreadPool", "newVirtualThreadPerTaskExecutor", "newThreadPerTaskExecutor")
	if !built.Found() {
		if buildsTaskExecutor(r.Last("build")) {
			w.Sizing = flow.ByBootExecutor
		}
		return w
	}
	one, unlimited := builtIn(1, built), builtIn(model.Unlimited, built)
	switch built.Name {
	case "ThreadPoolTaskExecutor":
		w.Core, w.Max, w.Queue = cmp.Or(w.Core, one), cmp.Or(w.Max, unlimited), cmp.Or(w.Queue, unlimited)
		if built.Class != nil && len(built.Class.MethodsNamed("createQueue")) > 0 {
			w.Queue = jvm.Computed(built.Node)
		}
	case "ThreadPoolExecutor":
		w.Core, w.Max, w.Queue = built.Argument(0), built.Argument(1), queueOf(built)
	case "newFixedThreadPool", "newSingleThreadExecutor":
		if w.Core, w.Queue = one, unlimited; built.Name == "newFixedThreadPool" {
			w.Core = built.Argument(0)
		}
	case "ThreadPoolTaskScheduler", "newSingleThreadScheduledExecutor":
		w.Kind, w.Core, w.Queue = model.Scheduler, cmp.Or(r.Property("poolSize"), one), unlimited
	case "ScheduledThreadPoolExecutor", "newScheduledThreadPool":
		w.Kind, w.Core, w.Queue = model.Scheduler, built.Argument(0), unlimited
	default:
		w.Core, w.Queue = cmp.Or(r.Property("concurrencyLimit"), unlimited), builtIn(0, built)
	}
	w.Max = cmp.Or(w.Max, w.Core)
	return w
}

func buildsTaskExecutor(step jvm.Scoped) bool {
	return step.Found() && step.Name == "build" && strings.HasSuffix(step.Scope.TypeOf(step.On).Root(), "TaskExecutorBuilder")
}

// queueOf reads the capacity of the queue that a ThreadPoolExecutor is given.
func queueOf(built jvm.Scoped) model.Text {
	const position = 4
	if len(built.Args) <= position {
		return model.Text{}
	}
	queue := jvm.Scoped{Node: built.Args[position], Scope: built.Scope}
	if v := built.Scope.Variable(queue.Node); v.Variable != nil && v.Value != nil {
		queue.Node = v.Value
	}
	switch {
	case queue.Name == "SynchronousQueue":
		return builtIn(0, queue)
	case !jvm.IsConstruction(queue.Node):
		return model.Text{}
	case len(queue.Args) == 0 || queue.Name == "PriorityBlockingQueue":
		return builtIn(model.Unlimited, queue)
	}
	return queue.Argument(0)
}
