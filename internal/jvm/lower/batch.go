package lower

import (
	"cmp"
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// Spring Batch's defaults: the partitions of a step, and the chunks that one works on at once.
const (
	batchGridSize      = 6
	batchThrottleLimit = 4
)

// BatchWorkers returns the threads of the Spring Batch steps that have an executor. Each holds a connection for
// a whole chunk. With several pools we cannot tell whose, so there are none.
func (g *Graph) BatchWorkers() []*flow.Workers {
	if g.Setup.Pools != 1 {
		return nil
	}
	var groups []*flow.Workers
	for _, class := range g.Classes(jvm.AboutBatchSteps) {
		for _, method := range class.Methods {
			if method.Annotation("Bean") == nil || !strings.Contains(method.Source.String(), "askExecutor") {
				continue
			}
			if workers := g.stepWorkers(method); workers != nil && g.Exists(class, method) {
				groups = append(groups, workers)
			}
		}
	}
	return groups
}

// stepWorkers returns nil for a bean that is neither a step with an executor nor a handler of partitions.
func (g *Graph) stepWorkers(bean *jvmsource.Method) *flow.Workers {
	step := g.RecipeIn(bean)
	executor := step.Last("taskExecutor", "setTaskExecutor")
	if !executor.Found() || len(executor.Args) != 1 {
		return nil
	}
	w := sized(g.RecipeOf(executor.Scope, executor.Args[0], bean, isExecutor))
	switch {
	case step.Last("partitioner", "TaskExecutorPartitionHandler").Found():
		w.Tasks = cmp.Or(step.Property("gridSize"), builtIn(batchGridSize, executor))
	case step.Last("chunk", "tasklet").Found():
		w.Tasks = cmp.Or(step.Property("throttleLimit"), builtIn(batchThrottleLimit, executor))
	default:
		return nil
	}
	w.Kind, w.Name, w.At, w.Pools = model.Batch, bean.Name, bean.Text.Pos(), []string{""}
	return &w
}
