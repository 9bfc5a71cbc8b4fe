package jvm

import (
	"slices"

	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// analysis is one reading of a program under one Setup.
type analysis struct {
	*Program
	setup   Setup
	holds   func(Condition) bool
	answers []answer
	facts   *Facts

	beans           []*bean
	switches        map[string]annotation // the @Enable… annotations
	listeners       []listener
	aspects         []aspect
	tableIDs        map[*jvmsource.Class]model.Text
	implementations map[*jvmsource.Class][]*jvmsource.Class
	acquaintances   map[*jvmsource.Class][]*file
	searched        map[*file][]string // the names that each was searched for
	units           map[unitKey]*unit
	workers         map[model.Pos]*Workers // by where they are built
	caps            map[string]*Cap
	retries         map[model.Pos]*Retry
}

type answer struct {
	condition Condition
	holds     bool
}

// finished is an analysis that serves every deployment with the same setup and the same answers.
type finished struct {
	setup   Setup
	answers []answer
	facts   *Facts
}

// Analyze follows the calls from request handlers, jobs and listeners. holds tells which beans exist.
// Callers share the result and must not change it.
func (p *Program) Analyze(setup Setup, holds func(Condition) bool) *Facts {
	setup.EmulatedSequences = setup.EmulatedSequences && p.Mentions(aboutGeneratedIDs)
	p.analysing.Lock()
	defer p.analysing.Unlock()
	for _, f := range p.analyses {
		if f.setup == setup && !slices.ContainsFunc(f.answers, func(a answer) bool { return holds(a.condition) != a.holds }) {
			return f.facts
		}
	}
	a := &analysis{Program: p, setup: setup, holds: holds, facts: &Facts{}}
	if a.worthwhile() {
		a.run()
	}
	p.analyses = append(p.analyses, finished{setup, a.answers, a.facts})
	return a.facts
}

// worthwhile tells from the scan alone whether anything could be found.
func (a *analysis) worthwhile() bool {
	if a.setup.Pools == 0 {
		return a.Mentions(aboutRetries)
	}
	return a.setup.VirtualThreads || a.setup.Pools > 1 || a.Mentions(a.idSubjects()|aboutWorkers|aboutStreams) || slices.ContainsFunc(a.files, a.mayMatter)
}

// mayMatter reports whether a file may hold something that a finding starts from.
func (a *analysis) mayMatter(f *file) bool {
	if a.setup.Pools == 0 {
		return f.subjects&aboutRetries != 0
	}
	subjects := startingSubjects
	if !a.setup.OpenInView && !a.Mentions(aboutTransactions) { // no connection is held
		subjects &^= aboutRemoteCalls | aboutConnections
	}
	return f.subjects&subjects != 0 || f.subjects&aboutTimeouts != 0 && f.subjects&aboutTransactions != 0
}

func (a *analysis) run() {
	a.implementations, a.units = map[*jvmsource.Class][]*jvmsource.Class{}, map[unitKey]*unit{}
	a.workers, a.caps, a.retries = map[model.Pos]*Workers{}, map[string]*Cap{}, map[model.Pos]*Retry{}
	a.acquaintances, a.searched = map[*jvmsource.Class][]*file{}, map[*file][]string{}
	a.findSwitches()
	a.findBeans()
	a.findListeners()
	a.findTableIDs()
	a.findAspects()

	w := newWalker(a)
	w.everything = a.setup.Pools > 0 && (a.setup.VirtualThreads || a.setup.Pools > 1 || len(a.tableIDs) > 0)
	var candidates []*unit
	if w.everything {
		candidates = a.unitsOf(a.Classes(aboutHandlers), anyMethod)
	} else {
		candidates = append(a.markRelevant(), a.unitsOf(a.Classes(aboutStreams), returnsStream)...)
	}
	w.serve(a.handlers(candidates))
	if a.setup.Pools > 0 {
		w.work(a.jobs())
		w.visitAsync(a.lowerAll(a.unitsOf(a.Classes(aboutAsync), anyMethod)))
	}
	w.finish()
}

// exists reports whether the profiles and properties let a class, or one of its @Bean methods, be a bean.
func (a *analysis) exists(class *jvmsource.Class, method *jvmsource.Method) bool {
	for _, condition := range a.Conditions(class, method) {
		holds := a.holds(condition)
		if a.answers = append(a.answers, answer{condition, holds}); !holds {
			return false
		}
	}
	return true
}

// switches are the annotations that others need to take effect.
var switches = []string{"EnableAsync", "EnableScheduling", "EnableRetry", "EnableResilientMethods", "EnableTransactionManagement"}

func (a *analysis) findSwitches() {
	a.switches = map[string]annotation{}
	for _, class := range a.Classes(aboutSwitches) {
		for _, found := range a.annotationsOn(&class.Declaration, class) {
			if class.Kind != jvmsource.AnnotationType && slices.Contains(switches, found.Name) && a.exists(class, nil) {
				a.switches[found.Name] = found
			}
		}
	}
}

func (a *analysis) enabled(name string) bool { return a.switches[name].found() }

// HasAspectJ reports whether Resilience4j's annotations can take effect in a module.
func HasAspectJ(m *model.Module) bool {
	return m.Opaque || m.Has("spring-boot-starter-aop", "spring-boot-starter-aspectj", "aspectjweaver", "spring-aspects",
		"spring-boot-starter-data-jpa", "spring-boot-starter-integration", "spring-cloud-starter-sleuth")
}
