// Package walk follows threads from handlers and jobs through the ops of package flow, and notes what they hold on
// the way. [Analyze] is the way into all of it.
package walk

import (
	"slices"
	"sync"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/jvm/lower"
	"poolcheck/internal/jvm/wiring"
)

// analysis is one reading of a program under one Launch.
type analysis struct {
	*lower.Graph
	launch Launch
}

// history is the analyses of one program so far.
type history struct {
	sync.Mutex
	finished []finished
	stores   map[wiring.Setup]*lower.Store
}

// finished is an analysis that serves every deployment with the same launch and the same answers.
type finished struct {
	launch  Launch
	answers wiring.Answers
	facts   *Facts
}

// Analyze follows the calls from request handlers, jobs and listeners. holds says which conditions the deployment meets.
// Callers share the result and must not change it.
func Analyze(p *jvm.Program, launch Launch, holds func(jvm.Condition) bool) *Facts {
	launch.EmulatedSequences = launch.EmulatedSequences && p.Mentions(jvm.AboutGeneratedIDs)
	if !launch.worthwhile(p) {
		return &Facts{}
	}
	h := jvm.Memo(p, func() *history { return &history{stores: map[wiring.Setup]*lower.Store{}} })
	h.Lock()
	defer h.Unlock()
	for _, f := range h.finished {
		if f.launch == launch && f.answers.Agree(holds) {
			return f.facts
		}
	}
	if h.stores[launch.Setup] == nil {
		h.stores[launch.Setup] = &lower.Store{}
	}
	a := &analysis{lower.NewGraph(wiring.New(p, launch.Setup, holds), h.stores[launch.Setup]), launch}
	facts := a.run()
	h.finished = append(h.finished, finished{launch, a.Answers(), facts})
	return facts
}

// worthwhile tells from the scan alone whether anything could be found.
func (l Launch) worthwhile(p *jvm.Program) bool {
	if l.Pools == 0 {
		return l.mayRetry(p)
	}
	return l.VirtualThreads || l.Pools > 1 || l.Probe != "" || p.Mentions(lower.IDSubjects(l.Setup)|jvm.AboutWorkers|jvm.AboutBatchSteps|jvm.AboutStreams) ||
		slices.ContainsFunc(p.Files, func(f *jvm.File) bool { return l.mayMatter(p, f) })
}

func (l Launch) mayRetry(p *jvm.Program) bool {
	return p.Mentions(jvm.AboutRetries) || l.FeignPrefix != ""
}

// mayMatter reports whether a file may hold something that a finding starts from.
func (l Launch) mayMatter(p *jvm.Program, f *jvm.File) bool {
	if f.Subjects&jvm.AboutRemoteCalls != 0 && l.mayRetry(p) { // a client's timeout is that of one attempt
		return true
	}
	if l.Pools == 0 {
		return f.Subjects&jvm.AboutRetries != 0
	}
	subjects := jvm.StartingSubjects
	if l.OpenInView {
		subjects |= jvm.AboutJDBC
	}
	if !l.OpenInView && !p.Mentions(jvm.AboutTransactions) { // no connection is held
		subjects &^= jvm.AboutRemoteCalls | jvm.AboutConnections
	}
	return f.Subjects&subjects != 0 || f.Subjects&jvm.AboutTimeouts != 0 && f.Subjects&jvm.AboutTransactions != 0
}

// hasOtherPools reports whether some pool does not lie behind the primary DataSource, so that it matters who uses which.
func (a *analysis) hasOtherPools() bool { return !a.Routes() || len(a.UnusedPools(nil)) > 0 }

func (a *analysis) run() *Facts {
	w := newWalker(a)
	w.everything = a.launch.Pools > 0 && (a.launch.VirtualThreads || a.HasTableIDs() || a.launch.Pools > 1 && a.hasOtherPools())
	var handlers, marked []*flow.Unit
	if w.everything {
		handlers = a.handlers(append(a.UnitsOf(a.Classes(jvm.AboutHandlers), lower.AnyMethod), a.UnitsOf(a.Classes(jvm.AboutFilters), isFilterMethod)...))
		a.LowerReachable(handlers)
	} else {
		marked = a.markRelevant()
		handlers = a.handlers(slices.Concat(marked, a.UnitsOf(a.Classes(jvm.AboutStreams), returnsStream)))
	}
	w.serve(handlers)
	if a.launch.Pools > 0 {
		w.work(a.Jobs())
		for _, workers := range a.BatchWorkers() {
			w.use(workers)
		}
		w.visitAsync(a.LowerAll(a.UnitsOf(a.Classes(jvm.AboutAsync), lower.AnyMethod)))
	}
	w.finish()

	a.Registry = flow.Registry{} // further walks must not change what the facts hold
	w.facts.Probe = a.borrowingProbe()
	if a.launch.Pools > 0 && a.Mentions(jvm.AboutPropagation) {
		w.facts.Gaps = append(w.facts.Gaps, a.unreachedNesting(marked, w.facts.Nestings)...)
	}
	return w.facts
}
