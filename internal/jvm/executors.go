package jvm

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

var (
	isExecutor  = endingIn("Executor", "ExecutorService", "TaskScheduler", "ForkJoinPool")
	isScheduler = endingIn("TaskScheduler", "ScheduledExecutorService", "ScheduledThreadPoolExecutor")
)

// executorCall reads a call that hands work to other threads.
func (l *lowering) executorCall(receiver typed, n *jvmsource.Node) bool {
	var executor *jvmsource.Node
	switch {
	case len(n.Args) == 0:
		return false
	case strings.HasSuffix(n.Name, "Async") && receiver.root() == "CompletableFuture":
		if len(n.Args) > 1 {
			executor = n.Args[len(n.Args)-1]
		}
		if l.in.class.File.Kotlin && len(n.Args) > 1 && executor.Kind == jvmsource.Lambda {
			executor = nil
		}
	case (isExecutor(receiver.root()) && !receiver.derived || receiver.root() == "Executors" && receiver.derived) &&
		(n.Name == "execute" || startingWith("submit", "schedule", "invokeAll")(n.Name)):
		executor = n.On
	case n.Name == "startVirtualThread" || n.Name == "start" && receiver.root() == "Thread":
	default:
		return false
	}
	workers := l.group(n.Text, func() Workers { return Workers{Kind: model.Executor, Name: "background threads"} })
	if executor != nil {
		workers = l.workersOf(executor)
	}
	l.emit(n.Text, spawn{workers}, l.blocksOf(n)...)
	return true
}

func (l *lowering) workersOf(n *jvmsource.Node) *Workers {
	v := l.in.variable(n)
	kind := isExecutor
	if v.Variable != nil && isScheduler(v.Type.Simple()) {
		kind = isScheduler
	}
	r := l.recipeOf(l.in, n, l.current.method, kind)
	if v.field && !r.builds() && !isScheduler(v.Type.Simple()) && endingIn("TaskExecutor")(v.Type.Simple()) && l.hasBootExecutor() {
		return l.bootExecutor()
	}
	return l.executor(r)
}

// builds reports whether the recipe shows the making of an executor.
func (r recipe) builds() bool {
	return slices.ContainsFunc(r.steps, func(step scoped) bool { return isConstruction(step.Node) || strings.HasPrefix(step.Name, "new") })
}

// group returns the one Workers of a place.
func (a *analysis) group(at model.Text, build func() Workers) *Workers {
	pos := at.Pos()
	return a.registry.workers.get(pos, func() *Workers {
		workers := build()
		workers.At = pos
		return &workers
	})
}

func (a *analysis) executor(r recipe) *Workers {
	return a.group(r.at, func() Workers {
		w := sized(r)
		w.Name, w.Own = r.name, r.shared
		if !r.shared { // each caller builds its own, so its size bounds nothing
			w.Core, w.Max, w.Queue, w.Sizing = model.Text{}, model.Text{}, model.Text{}, ByCode
		}
		return w
	})
}

// builtIn is a library's default, placed where the object is built.
func builtIn(n int, step scoped) model.Text {
	at := step.Text.Pos()
	at.Width = 0
	return model.TextAt(strconv.Itoa(n), model.Origin{Kind: model.Default, Pos: at, Note: step.Name + " default"})
}

func sized(r recipe) Workers {
	w := Workers{Kind: model.Executor, Core: r.property("corePoolSize"), Max: r.property("maxPoolSize"), Queue: r.property("queueCapacity")}
	built := r.last("ThreadPoolTaskExecutor", "ThreadPoolExecutor", "SimpleAsyncTaskExecutor", "VirtualThreadTaskExecutor", "ThreadPoolTaskScheduler",
		"ScheduledThreadPoolExecutor", "newScheduledThreadPool", "newSingleThreadScheduledExecutor", "newFixedThreadPool", "newSingleThreadExecutor",
		"newCachedThreadPool", "newVirtualThreadPerTaskExecutor", "newThreadPerTaskExecutor")
	if !built.found() {
		if buildsTaskExecutor(r.last("build")) {
			w.Sizing = ByBootExecutor
		}
		return w
	}
	one, unlimited := builtIn(1, built), builtIn(model.Unlimited, built)
	switch built.Name {
	case "ThreadPoolTaskExecutor":
		w.Core, w.Max, w.Queue = cmp.Or(w.Core, one), cmp.Or(w.Max, unlimited), cmp.Or(w.Queue, unlimited)
		if built.Class != nil && len(built.Class.MethodsNamed("createQueue")) > 0 {
			w.Queue = computed(built.Node)
		}
	case "ThreadPoolExecutor":
		w.Core, w.Max, w.Queue = built.argument(0), built.argument(1), queueOf(built)
	case "newFixedThreadPool", "newSingleThreadExecutor":
		if w.Core, w.Queue = one, unlimited; built.Name == "newFixedThreadPool" {
			w.Core = built.argument(0)
		}
	case "ThreadPoolTaskScheduler", "newSingleThreadScheduledExecutor":
		w.Kind, w.Core, w.Queue = model.Scheduler, cmp.Or(r.property("poolSize"), one), unlimited
	case "ScheduledThreadPoolExecutor", "newScheduledThreadPool":
		w.Kind, w.Core, w.Queue = model.Scheduler, built.argument(0), unlimited
	default:
		w.Core, w.Queue = cmp.Or(r.property("concurrencyLimit"), unlimited), builtIn(0, built)
	}
	w.Max = cmp.Or(w.Max, w.Core)
	return w
}

func buildsTaskExecutor(step scoped) bool {
	return step.found() && step.Name == "build" && strings.HasSuffix(step.scope.typeOf(step.On).root(), "TaskExecutorBuilder")
}

// queueOf reads the capacity of the queue that a ThreadPoolExecutor is given.
func queueOf(built scoped) model.Text {
	const position = 4
	if len(built.Args) <= position {
		return model.Text{}
	}
	queue := scoped{built.Args[position], built.scope}
	if v := built.scope.variable(queue.Node); v.Variable != nil && v.Value != nil {
		queue.Node = v.Value
	}
	switch {
	case queue.Name == "SynchronousQueue":
		return builtIn(0, queue)
	case !isConstruction(queue.Node):
		return model.Text{}
	case len(queue.Args) == 0 || queue.Name == "PriorityBlockingQueue":
		return builtIn(model.Unlimited, queue)
	}
	return queue.argument(0)
}
