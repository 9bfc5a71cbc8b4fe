package jvm

import (
	"cmp"
	"slices"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// handlers returns the units that the web server calls, in the order of their files.
func (a *analysis) handlers(units []*unit) []*unit {
	units = slices.DeleteFunc(units, func(u *unit) bool { return !a.isHandler(u) && !a.isFilter(u) })
	positions := map[*unit]model.Pos{}
	for _, u := range units {
		positions[u] = u.method.Text.Pos()
	}
	slices.SortFunc(units, func(x, y *unit) int {
		return cmp.Or(positions[x].Compare(positions[y]), cmp.Compare(x.self.Name, y.self.Name))
	})
	return slices.Compact(units)
}

func (a *analysis) isHandler(u *unit) bool {
	class, method := u.self, u.method
	if !method.Source.Present() || isAbstract(class) || a.implementation(method, class) != method {
		return false
	}
	if isRouter(method) {
		return a.exists(class, method)
	}
	controller := a.annotated(&class.Declaration, class, "RestController", "Controller", "Path", "RepositoryRestController").found()
	if controller && slices.ContainsFunc(a.methodAnnotations(u), func(found scoped) bool { return isMapping(found.Name) }) {
		return true
	}
	// The mappings of a generated API are in an interface that only the build has.
	generated, found := a.ancestor(class, endingIn("Api", "ApiDelegate", "API"))
	if found && a.Class(generated.Name, generated.in) == nil && (controller || strings.HasSuffix(generated.Name, "Delegate")) {
		return !method.Is(jvmsource.Private | jvmsource.Static)
	}
	return slices.Contains([]string{"doGet", "doPost", "doPut", "doDelete"}, method.Name) && a.Extends(class, "HttpServlet")
}

func isMapping(name string) bool {
	return endingIn("Mapping", "Exchange")(name) && name != "MessageMapping" && name != "SubscribeMapping" ||
		slices.Contains([]string{"GET", "POST", "PUT", "PATCH", "DELETE"}, name)
}

func returnsStream(method *jvmsource.Method) bool {
	var streams func(t jvmsource.Type) bool
	streams = func(t jvmsource.Type) bool {
		return endingIn("SseEmitter", "ResponseBodyEmitter", "StreamingResponseBody", "ServerSentEvent")(t.Name) || slices.ContainsFunc(t.Args, streams)
	}
	return streams(method.Returns)
}

// job is a method that threads other than the server's enter.
type job struct {
	unit    *unit
	workers *Workers
	limiter *Cap
}

func (a *analysis) jobs() []job {
	var jobs []job
	isJob := func(m *jvmsource.Method) bool {
		return m.Source.Present() && (isQuartzJob(m) || m.Annotation("Scheduled", "KafkaListener", "RabbitListener", "JmsListener", "SqsListener", "KafkaHandler", "RabbitHandler") != nil)
	}
	for _, u := range a.unitsOf(a.Classes(aboutWorkers), isJob) {
		switch declared := firstNamed(a.annotationsFor(u), "Scheduled", "KafkaListener", "RabbitListener", "JmsListener", "SqsListener"); {
		case isQuartzJob(u.method):
			jobs = append(jobs, job{unit: u, workers: a.builtInGroup(ByQuartz, model.Quartz, "Quartz")})
		case !declared.found() || declared.text("autoStartup").String() == "false":
		case declared.Name != "Scheduled":
			jobs = append(jobs, job{unit: u, workers: a.consumers(u, declared)})
		case a.enabled("EnableScheduling"):
			jobs = append(jobs, job{u, a.scheduler(), jobCap(declared)})
			a.scheduler().Jobs++
		}
	}
	return jobs
}

func isQuartzJob(m *jvmsource.Method) bool {
	return (m.Name == "execute" || m.Name == "executeInternal") && len(m.Params) == 1 && m.Params[0].Type.Simple() == "JobExecutionContext"
}

// consumers returns the threads of a listener, which has a container of its own.
func (a *analysis) consumers(u *unit, declared scoped) *Workers {
	return a.group(declared.Text, func() Workers {
		sizing := map[string]Sizing{"KafkaListener": ByKafka, "RabbitListener": ByRabbit, "JmsListener": ByJMS}[declared.Name]
		w := Workers{Kind: model.Listener, Name: u.label(), Sizing: sizing, Core: declared.text("concurrency")}
		if declared.Name == "SqsListener" {
			w.Core = declared.text("maxConcurrentMessages") // else a factory that we cannot read decides
			return w
		}
		name := cmp.Or(declared.text("containerFactory").String(), decapitalize(declared.Name)+"ContainerFactory")
		if factory := a.beanNamed(name); factory != nil && !w.Core.Present() {
			r := a.beanRecipe(factory)
			w.Core = cmp.Or(r.property("maxConcurrentConsumers"), r.property("concurrentConsumers"), r.property("concurrency"))
			if !w.Core.Present() && !r.last("configure").found() { // Boot's settings reach only a factory that its configurer has seen
				w.Core = builtIn(1, declared)
			}
		}
		return w
	})
}
