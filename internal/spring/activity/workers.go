package activity

import (
	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/model"
)

const (
	boot         = "Spring Boot"
	executorKeys = "spring.task.execution."
	quartzKey    = "spring.quartz.properties.org.quartz.threadPool.threadCount"

	bootExecutorThreads = 8
	quartzThreads       = 10
)

// group returns the one bound form of a group of threads; nil stays nil.
func (b *binder) group(w *flow.Workers) *model.Workers {
	if w == nil || b.workers[w] != nil {
		return b.workers[w]
	}
	bound := &model.Workers{Kind: w.Kind, Name: w.Name, At: w.At, Own: w.Own, Displaced: w.Displaced, Used: w.Used, Fed: w.Fed, CallsOut: w.CallsOut}
	switch w.Kind {
	case model.Executor:
		b.sizeExecutor(bound, w)
	case model.Batch:
		b.sizeStep(bound, w)
	case model.Scheduler:
		bound.Threads = b.schedulerSize(w)
	case model.Listener:
		bound.Threads = b.listenerSize(w)
		if partitions := b.count(w.Tasks, "partitions"); partitions.V > 0 && partitions.V < bound.Threads.V {
			bound.Threads = partitions
		}
	case model.Quartz:
		bound.Threads = b.quartzSize()
	}
	if !bound.At.Valid() {
		bound.At = bound.Threads.Pos
	}
	for _, name := range w.Pools {
		if pool := b.pool(name); pool != nil {
			bound.Pools = append(bound.Pools, pool)
		}
	}
	b.workers[w] = bound
	return bound
}

func (b *binder) sizeExecutor(bound *model.Workers, w *flow.Workers) {
	size := func(text model.Text, name, key string, fallback int) model.Count {
		if text.Present() || w.Sizing != flow.ByBootExecutor {
			return b.count(text, name)
		}
		return b.setting(executorKeys+key, fallback, boot)
	}
	if w.Sizing == flow.ByBootExecutor && !w.Own && b.service.Server.VirtualThreads.V {
		bound.Threads = positiveOrUnlimited(b.setting(executorKeys+"simple.concurrency-limit", model.Unlimited, boot))
		return
	}
	bound.Queue = size(w.Queue, "queue capacity", "pool.queue-capacity", model.Unlimited)
	if bound.Core = size(w.Core, "core pool size", "pool.core-size", bootExecutorThreads); bound.Core.Known() {
		bound.Core.V = max(bound.Core.V, 1)
	}
	bound.Threads = bound.Core
	if model.Bounded(bound.Queue) { // only a full queue starts more threads
		bound.Threads = positiveOrUnlimited(size(w.Max, "maximum pool size", "pool.max-size", model.Unlimited))
	}
}

// sizeStep leaves the threads unknown unless both the executor's and the step's own limit are known.
func (b *binder) sizeStep(bound *model.Workers, w *flow.Workers) {
	var executor model.Workers
	b.sizeExecutor(&executor, w)
	switch tasks := b.count(w.Tasks, "tasks of the step"); {
	case !tasks.Known() || !executor.Threads.Known():
	case tasks.V <= executor.Threads.V:
		bound.Threads = tasks
	default:
		bound.Threads = executor.Threads
	}
}

func positiveOrUnlimited(c model.Count) model.Count {
	if c.V < 0 {
		c.V = model.Unlimited
	}
	return c
}

func (b *binder) schedulerSize(w *flow.Workers) model.Count {
	threads := b.count(w.Core, "pool size")
	if w.Sizing == flow.ByBootScheduler {
		threads = b.setting("spring.task.scheduling.pool.size", 1, boot)
		if b.service.Server.VirtualThreads.V {
			threads = b.setting("spring.task.scheduling.simple.concurrency-limit", model.Unlimited, boot)
		}
	}
	if w.Jobs > 0 && threads.V > w.Jobs {
		threads.V, threads.Kind, threads.Note = w.Jobs, model.Default, "one for each scheduled job"
	}
	return threads
}

func (b *binder) listenerSize(w *flow.Workers) model.Count {
	if w.Core.Present() || w.Sizing == flow.ByCode {
		value, key := b.resolve(w.Core, "concurrency")
		if _, most, isRange := value.Cut("-"); isRange {
			value = most
		}
		return number(value, key)
	}
	keys := []string{"spring.kafka.listener.concurrency"}
	switch w.Sizing {
	case flow.ByRabbit:
		keys = []string{"spring.rabbitmq.listener.simple.max-concurrency", "spring.rabbitmq.listener.simple.concurrency"}
	case flow.ByJMS:
		keys = []string{"spring.jms.listener.max-concurrency", "spring.jms.listener.min-concurrency", "spring.jms.listener.concurrency"}
	}
	return b.setting(b.firstSet(keys...), 1, boot)
}

func (b *binder) quartzSize() model.Count {
	if !b.env.Has(quartzKey) {
		return b.setting(quartzKey, quartzThreads, "Quartz")
	}
	return number(b.env.Get(quartzKey), quartzKey)
}

// bindStoredJobs counts Quartz's threads where there is no source but its jobs are kept in the database.
func (b *binder) bindStoredJobs() {
	if len(b.service.Pools) > 0 && b.is("spring.quartz.job-store-type", "jdbc") {
		quartz := &flow.Workers{Kind: model.Quartz, Name: "Quartz", Used: true, Pools: []string{""}}
		b.service.Activity.Workers = append(b.service.Activity.Workers, b.group(quartz))
	}
}
