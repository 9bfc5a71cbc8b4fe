package jvm

import "poolcheck/parsers/jvmsource"

// advise emits what Spring's proxy wraps around the current method, outermost first.
func (l *lowering) advise() {
	u := l.current
	if u.method.Is(jvmsource.Private|jvmsource.Static|jvmsource.Final) || isReactive(u.method) {
		return
	}
	annotations := l.annotationsFor(u)
	find := func(names ...string) scoped { return firstNamed(annotations, names...) }
	if async := find("Async", "ApplicationModuleListener"); async.found() && (l.enabled("EnableAsync") || async.Name != "Async") {
		l.emit(async.Text, spawn{l.asyncWorkers(async.text("value").String())})
	}
	for _, found := range []scoped{find("Retryable"), find("Retry")} {
		if retry := l.annotatedRetry(found); retry != nil {
			l.emit(found.Text, repeat{retry})
		}
	}
	for _, found := range []scoped{find("ConcurrencyLimit"), find("Bulkhead")} {
		if limiter := l.annotatedCap(found); limiter != nil && limiter.Flaw == "" {
			l.emit(found.Text, limit{limiter})
		}
	}
	l.applyAspects(true)
	if found := find("Transactional", "ApplicationModuleListener"); found.found() && l.isTransactional(u.method) {
		t := l.annotatedTransaction(found)
		t.unsure = t.unsure || find("DS", "DataSource", "TargetDataSource").found()
		l.emit(found.Text, t)
	}
	l.applyAspects(false)
}

// isTransactional is false for the methods that Spring before 6.0 left alone.
func (l *lowering) isTransactional(method *jvmsource.Method) bool {
	public := method.Is(jvmsource.Public) || method.Class.Kind == jvmsource.Interface || method.Class.File.Kotlin && !method.Is(jvmsource.Protected)
	return public || l.module.Boot.V.AtLeast(3, 0)
}

// annotationsFor lists the annotations that apply to a unit, strongest first: the method's, those of
// the methods that it overrides, and those of the class that declares it and of that class's ancestors.
func (a *analysis) annotationsFor(u *unit) []scoped {
	annotations := a.methodAnnotations(u)
	declaring := u.method.Class
	if u.self.Kind == jvmsource.Interface {
		declaring = u.self
	}
	for _, class := range a.lineage(declaring) {
		annotations = append(annotations, a.annotationsOn(&class.Declaration, class)...)
	}
	return annotations
}

func (a *analysis) methodAnnotations(u *unit) []scoped {
	var annotations []scoped
	for _, method := range a.declarations(u.method, u.self) {
		annotations = append(annotations, a.annotationsOn(&method.Declaration, method.Class)...)
	}
	return annotations
}
