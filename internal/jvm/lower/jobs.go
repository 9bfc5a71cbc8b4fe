package lower

import (
	"cmp"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// Job is a method that threads other than the server's enter.
type Job struct {
	Unit    *flow.Unit
	Workers *flow.Workers
	Limiter *flow.Cap
}

// Jobs returns the scheduled methods, the listeners of message brokers and the Quartz jobs.
func (g *Graph) Jobs() []Job {
	var jobs []Job
	isJob := func(m *jvmsource.Method) bool {
		return m.Source.Present() && (isQuartzJob(m) || isRocketListener(m) || m.Annotation("Scheduled", "KafkaListener", "RabbitListener", "JmsListener", "SqsListener", "KafkaHandler", "RabbitHandler") != nil)
	}
	for _, u := range g.UnitsOf(g.Classes(jvm.AboutWorkers), isJob) {
		switch declared := jvm.FirstNamed(g.AnnotationsFor(u.Member), "Scheduled", "KafkaListener", "RabbitListener", "JmsListener", "SqsListener"); {
		case isQuartzJob(u.Method):
			jobs = append(jobs, Job{Unit: u, Workers: g.Workers(&flow.Workers{Kind: model.Quartz, Name: "Quartz", Sizing: flow.ByQuartz})})
		case isRocketListener(u.Method):
			jobs = append(jobs, Job{Unit: u, Workers: g.Workers(g.rocketConsumers(u))})
		case !declared.Found() || declared.Value("autoStartup").String() == "false":
		case declared.Name != "Scheduled":
			jobs = append(jobs, Job{Unit: u, Workers: g.Workers(g.consumers(u, declared))})
		case g.Enabled("EnableScheduling"):
			jobs = append(jobs, Job{u, g.Workers(g.scheduler()), jobCap(declared)})
		}
	}
	return jobs
}

func isQuartzJob(m *jvmsource.Method) bool {
	return (m.Name == "execute" || m.Name == "executeInternal") && len(m.Params) == 1 && m.Params[0].Type.Simple() == "JobExecutionContext"
}

const (
	rocketListener = "RocketMQMessageListener"
	rocketThreads  = 20
)

func isRocketListener(m *jvmsource.Method) bool {
	return m.Name == "onMessage" && m.Class.Annotation(rocketListener) != nil
}

// rocketConsumers leaves the threads unknown where the topic's queues or the client's version decide.
func (g *Graph) rocketConsumers(u *flow.Unit) *flow.Workers {
	declared := jvm.Scoped{Node: u.Method.Class.Annotation(rocketListener), Scope: g.Scope(u.Method.Class)}
	w := &flow.Workers{Kind: model.Listener, Name: u.Label(), At: declared.Text.Pos(), Core: declared.Value("consumeThreadNumber")}
	switch {
	case declared.Constant("consumeMode") == "ORDERLY":
		w.Core = jvm.Computed(declared.Node)
	case !w.Core.Present() && declared.Arg("consumeThreadMax") == nil:
		w.Core = builtIn(rocketThreads, declared)
	}
	return w
}

var listenerSizings = map[string]flow.Sizing{"KafkaListener": flow.ByKafka, "RabbitListener": flow.ByRabbit, "JmsListener": flow.ByJMS}

// consumers returns the threads of a listener, which has a container of its own.
func (g *Graph) consumers(u *flow.Unit, declared jvm.Scoped) *flow.Workers {
	w := &flow.Workers{Kind: model.Listener, Name: u.Label(), At: declared.Text.Pos(), Sizing: listenerSizings[declared.Name], Core: declared.Value("concurrency")}
	if declared.Name == "SqsListener" {
		w.Core = declared.Value("maxConcurrentMessages") // else a factory that we cannot read decides
		return w
	}
	if topics := declared.Values("topics"); len(topics) == 1 {
		w.Tasks = g.partitions(topics[0])
	}
	name := cmp.Or(declared.Value("containerFactory").String(), jvm.Decapitalize(declared.Name)+"ContainerFactory")
	if factory := g.BeanNamed(name); factory != nil && !w.Core.Present() {
		r := g.BeanRecipe(factory)
		w.Core = cmp.Or(r.Property("maxConcurrentConsumers"), r.Property("concurrentConsumers"), r.Property("concurrency"))
		if !w.Core.Present() && !r.Last("configure").Found() { // Boot's settings reach only a factory that its configurer has seen
			w.Core = builtIn(1, declared)
		}
	}
	return w
}

// partitions returns those of a Kafka topic that a bean declares. Consumers beyond them stay idle.
func (g *Graph) partitions(topic model.Text) model.Text {
	isTopic := func(step jvm.Scoped) bool { return topic.Known() && step.Argument(0).String() == topic.String() }
	for _, b := range g.BeansOf(jvm.EndingIn("NewTopic", "NewTopics")) {
		named := false
		for _, step := range g.BeanRecipe(b).Steps {
			switch {
			case step.Name == "NewTopic" && isTopic(step):
				return step.Argument(1)
			case step.Name == "name": // TopicBuilder's
				named = isTopic(step)
			case step.Name == "partitions" && named:
				return step.Argument(0)
			}
		}
	}
	return model.Text{}
}

// jobCap says that a scheduled method runs on one thread at a time.
func jobCap(declared jvm.Scoped) *flow.Cap {
	return &flow.Cap{Name: "scheduled job", At: declared.Text.Pos(), Size: model.TextAt("1", model.Origin{Kind: model.Default, Pos: declared.Text.Pos(), Note: "one run at a time"})}
}
