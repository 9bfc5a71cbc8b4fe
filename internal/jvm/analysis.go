package jvm

import (
	"slices"
	"sync"

	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// analysis is one reading of a program under one Setup.
type analysis struct {
	*wiring
	registry registry
}

// wiring is how Spring puts the program together. Once the beans are found, it is safe for concurrent use.
type wiring struct {
	*Program
	setup Setup

	asking  sync.Mutex
	holds   func(Condition) bool
	answers []answer

	beans     []*bean
	switches  map[string]scoped // the @Enable… annotations
	listeners []listener
	aspects   []aspect
	tableIDs  map[*jvmsource.Class]model.Text

	implementations cache[*jvmsource.Class, []*jvmsource.Class]
	sources         cache[*bean, []*bean]
	managerPools    cache[injection, string]
	units           cache[unitKey, *unit]
}

// registry holds the one object for each thing that several units may use. The first to ask describes it.
type registry struct {
	workers cache[model.Pos, *Workers] // by where they are built
	caps    cache[string, *Cap]
	retries cache[model.Pos, *Retry]
}

func (r *registry) empty() bool {
	return len(r.workers.known)+len(r.caps.known)+len(r.retries.known) == 0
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
	a, facts := &analysis{wiring: &wiring{Program: p, setup: setup, holds: holds}}, &Facts{}
	if a.worthwhile() {
		facts = a.run()
	}
	p.analyses = append(p.analyses, finished{setup, a.answers, facts})
	return facts
}

// worthwhile tells from the scan alone whether anything could be found.
func (a *analysis) worthwhile() bool {
	if a.setup.Pools == 0 {
		return a.mayRetry()
	}
	return a.setup.VirtualThreads || a.setup.Pools > 1 || a.setup.Probe != "" || a.Mentions(a.idSubjects()|aboutWorkers|aboutStreams) || slices.ContainsFunc(a.files, a.mayMatter)
}

func (a *analysis) mayRetry() bool { return a.Mentions(aboutRetries) || a.setup.FeignPrefix != "" }

// mayMatter reports whether a file may hold something that a finding starts from.
func (a *analysis) mayMatter(f *file) bool {
	if f.subjects&aboutRemoteCalls != 0 && a.mayRetry() { // a client's timeout is that of one attempt
		return true
	}
	if a.setup.Pools == 0 {
		return f.subjects&aboutRetries != 0
	}
	subjects := startingSubjects
	if !a.setup.OpenInView && !a.Mentions(aboutTransactions) { // no connection is held
		subjects &^= aboutRemoteCalls | aboutConnections
	}
	return f.subjects&subjects != 0 || f.subjects&aboutTimeouts != 0 && f.subjects&aboutTransactions != 0
}

func (a *analysis) run() *Facts {
	a.findSwitches()
	a.findBeans()
	a.findListeners()
	a.findTableIDs()
	a.findAspects()

	w := newWalker(a)
	w.everything = a.setup.Pools > 0 && (a.setup.VirtualThreads || a.setup.Pools > 1 || len(a.tableIDs) > 0)
	var handlers []*unit
	if w.everything {
		handlers = a.handlers(append(a.unitsOf(a.Classes(aboutHandlers), anyMethod), a.unitsOf(a.Classes(aboutFilters), isFilterMethod)...))
		a.lowerReachable(handlers)
	} else {
		handlers = a.handlers(append(a.markRelevant(), a.unitsOf(a.Classes(aboutStreams), returnsStream)...))
	}
	w.serve(handlers)
	if a.setup.Pools > 0 {
		w.work(a.jobs())
		w.visitAsync(a.lowerAll(a.unitsOf(a.Classes(aboutAsync), anyMethod)))
	}
	w.finish()
	w.facts.Probe = a.borrowingProbe()
	return w.facts
}
