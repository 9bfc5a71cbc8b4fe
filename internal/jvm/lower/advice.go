package lower

import (
	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
	"poolcheck/parsers/jvmsource"
)

// advise emits what Spring's proxy wraps around the current method, outermost first.
func (l *lowering) advise() {
	u := l.current
	if u.Method.Is(jvmsource.Private|jvmsource.Static|jvmsource.Final) || isReactive(u.Method) {
		return
	}
	annotations := l.AnnotationsFor(u.Member)
	find := func(names ...string) jvm.Scoped { return jvm.FirstNamed(annotations, names...) }
	switch async := find("Async", "ApplicationModuleListener"); {
	case !async.Found():
	case async.Name != "Async" || l.Libraries.Modulith || l.Enabled("EnableAsync"):
		l.emit(async.Text, flow.Spawn{Workers: l.asyncWorkers(async.Value("value").String())})
	case l.Libraries.Unseen: // one of them may have @EnableAsync
		l.emit(async.Text, flow.Doubtful{})
	}
	for _, found := range []jvm.Scoped{find("Retryable"), find("Retry")} {
		if retry := l.annotatedRetry(found); retry != nil {
			l.emit(found.Text, flow.Repeat{Retry: retry})
		}
	}
	for _, found := range []jvm.Scoped{find("ConcurrencyLimit"), find("Bulkhead")} {
		if limiter := l.annotatedCap(found); limiter != nil && limiter.Flaw == "" {
			l.emit(found.Text, flow.Limit{Limiter: limiter})
		}
	}
	if cacheable := find("Cacheable"); cacheable.Found() && l.Enabled("EnableCaching") {
		l.emit(cacheable.Text, flow.Cached{})
	}
	if selection, found := l.annotatedSelection(annotations); found {
		l.emit(u.Method.Text, selection)
	}
	l.applyAspects(true)
	if found := find("Transactional", "ApplicationModuleListener"); found.Found() && l.isTransactional(u.Method) {
		t := l.annotatedTransaction(found)
		t.Unsure = t.Unsure || find("DS", "DataSource", "TargetDataSource").Found()
		l.emit(found.Text, t)
	}
	l.applyAspects(false)
}

// isTransactional is false for the methods that Spring before 6.0 left alone.
func (l *lowering) isTransactional(method *jvmsource.Method) bool {
	public := method.Is(jvmsource.Public) || method.Class.Kind == jvmsource.Interface || method.Class.File.Kotlin && !method.Is(jvmsource.Protected)
	return public || l.Libraries.Spring6
}
