package lower

import (
	"slices"
	"strconv"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/jvm/wiring"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// ownExecutors are the beans that make Boot's executor back off. The TaskScheduler interface is no Executor.
func (g *Graph) ownExecutors() []*wiring.Bean {
	return g.BeansOf(func(kind string) bool {
		return isExecutor(kind) && kind != "TaskScheduler" && g.isLibraryExecutor(kind)
	})
}

// isLibraryExecutor leaves out the program's own classes that are merely named …Executor.
func (g *Graph) isLibraryExecutor(kind string) bool {
	return slices.Contains([]string{"Executor", "ExecutorService", "ScheduledExecutorService", "ForkJoinPool"}, kind) ||
		model.HasAnySuffix(kind, "TaskExecutor", "ThreadPoolExecutor", "TaskScheduler")
}

func (g *Graph) hasBootExecutor() bool {
	return g.Libraries.Boot && (g.Setup.ForcedExecutor || len(g.ownExecutors()) == 0)
}

func bootExecutor() *flow.Workers {
	return &flow.Workers{Kind: model.Executor, Name: "applicationTaskExecutor", Sizing: flow.ByBootExecutor}
}

// asyncWorkers finds the executor of @Async as Spring does.
func (g *Graph) asyncWorkers(name string) *flow.Workers {
	own := g.ownExecutors()
	if name != "" {
		if b := wiring.ChooseBean(own, wiring.Injection{Qualifier: name}); b != nil {
			return executor(g.BeanRecipe(b))
		}
		if g.hasBootExecutor() && (name == "applicationTaskExecutor" || name == "taskExecutor") {
			return bootExecutor()
		}
		return &flow.Workers{Kind: model.Executor, Name: name}
	}
	for _, u := range g.UnitsOf(g.Classes(jvm.AboutExecutors), func(m *jvmsource.Method) bool { return m.Name == "getAsyncExecutor" }) {
		returned := jvm.Result(u.Method)
		if returned != nil && returned.Name == "null" {
			continue
		}
		if returned != nil && u.Method.Annotation("Bean") == nil {
			if r := g.RecipeOf(g.Scope(u.Self), returned, u.Method, isExecutor); r.Shared {
				return executor(r)
			}
		}
		r := g.RecipeIn(u.Method)
		r.Shared = true
		return executor(r)
	}
	switch {
	case g.hasBootExecutor():
		return bootExecutor()
	case len(own) == 0:
		return &flow.Workers{Kind: model.Executor, Name: "@Async"}
	}
	return g.defaultExecutor(own)
}

// defaultExecutor is the only TaskExecutor, else the executor named taskExecutor, else a thread for each call.
func (g *Graph) defaultExecutor(own []*wiring.Bean) *flow.Workers {
	isTaskExecutor := jvm.EndingIn("TaskExecutor", "TaskScheduler", "TaskExecutorAdapter")
	spring := slices.DeleteFunc(slices.Clone(own), func(b *wiring.Bean) bool {
		return !isTaskExecutor(b.Kind) && !wiring.Chooses(b.Method) && !slices.ContainsFunc(g.BeanRecipe(b).Steps, func(step jvm.Scoped) bool {
			return isTaskExecutor(step.Name) || buildsTaskExecutor(step)
		})
	})
	scheduled := g.Enabled("EnableScheduling") // the scheduler is a TaskExecutor too
	if b := wiring.ChooseBean(spring, wiring.Injection{}); b != nil && (b.Primary || !scheduled || isScheduler(b.Kind)) {
		return executor(g.BeanRecipe(b))
	}
	if b := wiring.ChooseBean(own, wiring.Injection{Qualifier: "taskExecutor"}); b != nil {
		return executor(g.BeanRecipe(b))
	}
	if scheduled && len(spring) == 0 {
		return g.scheduler()
	}
	displacing := own[0].Method
	unlimited := model.TextAt(strconv.Itoa(model.Unlimited), model.Origin{Kind: model.Default, Pos: displacing.Text.Pos(), Note: "@Async with no executor"})
	return &flow.Workers{Kind: model.Executor, Name: "@Async", At: displacing.Annotation("Bean").Text.Pos(), Core: unlimited, Max: unlimited, Displaced: displacing.Text.Pos()}
}

func (g *Graph) scheduler() *flow.Workers {
	if b := wiring.ChooseBean(g.BeansOf(isScheduler), wiring.Injection{Name: "taskScheduler"}); b != nil {
		return executor(g.BeanRecipe(b))
	}
	return &flow.Workers{Kind: model.Scheduler, Name: "taskScheduler", Sizing: flow.ByBootScheduler}
}
