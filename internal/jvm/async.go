package jvm

import (
	"slices"
	"strconv"

	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// ownExecutors are the beans that make Boot's executor back off. The TaskScheduler interface is no Executor.
func (a *analysis) ownExecutors() []*bean {
	return a.beansOf(func(kind string) bool {
		return isExecutor(kind) && kind != "TaskScheduler" && a.isLibraryExecutor(kind)
	})
}

// isLibraryExecutor leaves out the program's own classes that are merely named …Executor.
func (a *analysis) isLibraryExecutor(kind string) bool {
	return slices.Contains([]string{"Executor", "ExecutorService", "ScheduledExecutorService", "ForkJoinPool"}, kind) ||
		endingIn("TaskExecutor", "ThreadPoolExecutor", "TaskScheduler")(kind)
}

func (a *analysis) hasBootExecutor() bool {
	return a.module.UsesBoot && (a.setup.ForcedExecutor || len(a.ownExecutors()) == 0)
}

// builtInGroup returns the one Workers that a library's settings size.
func (a *analysis) builtInGroup(sizing Sizing, kind model.WorkerKind, name string) *Workers {
	return a.registry.workers.get(model.Pos{Line: int(sizing)}, func() *Workers { return &Workers{Kind: kind, Name: name, Sizing: sizing} })
}

func (a *analysis) bootExecutor() *Workers {
	return a.builtInGroup(ByBootExecutor, model.Executor, "applicationTaskExecutor")
}

// asyncWorkers finds the executor of @Async as Spring does.
func (a *analysis) asyncWorkers(name string) *Workers {
	own := a.ownExecutors()
	if name != "" {
		if b := chooseBean(own, injection{qualifier: name}); b != nil {
			return a.executor(a.beanRecipe(b))
		}
		if a.hasBootExecutor() && (name == "applicationTaskExecutor" || name == "taskExecutor") {
			return a.bootExecutor()
		}
		return &Workers{Kind: model.Executor, Name: name}
	}
	for _, u := range a.unitsOf(a.Classes(aboutExecutors), func(m *jvmsource.Method) bool { return m.Name == "getAsyncExecutor" }) {
		returned := result(u.method)
		if returned != nil && returned.Name == "null" {
			continue
		}
		if returned != nil && u.method.Annotation("Bean") == nil {
			if r := a.recipeOf(a.scope(u.self), returned, u.method, isExecutor); r.shared {
				return a.executor(r)
			}
		}
		r := a.recipeIn(u.method)
		r.shared = true
		return a.executor(r)
	}
	switch {
	case a.hasBootExecutor():
		return a.bootExecutor()
	case len(own) == 0:
		return &Workers{Kind: model.Executor, Name: "@Async"}
	}
	return a.defaultExecutor(own)
}

// defaultExecutor is the only TaskExecutor, else the executor named taskExecutor, else a thread for each call.
func (a *analysis) defaultExecutor(own []*bean) *Workers {
	isTaskExecutor := endingIn("TaskExecutor", "TaskScheduler", "TaskExecutorAdapter")
	spring := slices.DeleteFunc(slices.Clone(own), func(b *bean) bool {
		return !isTaskExecutor(b.kind) && !chooses(b.method) && !slices.ContainsFunc(a.beanRecipe(b).steps, func(step scoped) bool {
			return isTaskExecutor(step.Name) || buildsTaskExecutor(step)
		})
	})
	scheduled := a.enabled("EnableScheduling") // the scheduler is a TaskExecutor too
	if b := chooseBean(spring, injection{}); b != nil && (b.primary || !scheduled || isScheduler(b.kind)) {
		return a.executor(a.beanRecipe(b))
	}
	if b := chooseBean(own, injection{qualifier: "taskExecutor"}); b != nil {
		return a.executor(a.beanRecipe(b))
	}
	if scheduled && len(spring) == 0 {
		return a.scheduler()
	}
	displacing := scoped{Node: own[0].method.Annotation("Bean")}
	return a.group(displacing.Text, func() Workers {
		unlimited := model.TextAt(strconv.Itoa(model.Unlimited), model.Origin{Kind: model.Default, Pos: own[0].method.Text.Pos(), Note: "@Async with no executor"})
		return Workers{Kind: model.Executor, Name: "@Async", Core: unlimited, Max: unlimited, Displaced: own[0].method.Text.Pos()}
	})
}

func (a *analysis) scheduler() *Workers {
	if b := chooseBean(a.beansOf(isScheduler), injection{name: "taskScheduler"}); b != nil {
		return a.executor(a.beanRecipe(b))
	}
	return a.builtInGroup(ByBootScheduler, model.Scheduler, "taskScheduler")
}
