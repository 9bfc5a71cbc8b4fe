// Package detect turns the events of a walk into facts, with one file for each kind. [Analyze] is the way into the
// whole code analysis.
package detect

import (
	"sync"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/beans"
	"poolcheck/internal/jvm/catalog"
	"poolcheck/internal/jvm/ir"
	"poolcheck/internal/jvm/types"
	"poolcheck/internal/jvm/walk"
	"poolcheck/internal/model"
)

// Launch is what a deployment changes about the facts, apart from the settings that the code itself asks for.
type Launch struct {
	walk.Launch
	Probe string // the path that a liveness probe asks the controllers for, if any
}

// Facts is what the code does with threads and connections. Its Texts may hold placeholders.
type Facts struct {
	OpenInView bool      // as the code leaves it
	ViewAt     model.Pos // where the code decides that, if it does

	Workers      []*Workers
	Nestings     []Nesting
	RemoteCalls  []RemoteCall
	Streams      []Stream
	Waits        []Wait
	Leaks        []Leak
	SessionLocks []SessionLock
	RowQueries   []RowQuery
	SelfWaits    []SelfWait
	Connects     []Connect
	Clients      []*Client
	Transactions []Transaction
	Pinnings     []model.Chain
	Retries      []*Retry

	Handlers   [][]Entry // the ways by which each request handler reaches a pool; only on virtual threads
	Followed   int       // request handlers, whether or not they reach one
	UnusedCaps []*walk.Cap
	Probe      model.Pos // the handler of Launch.Probe, if it takes a connection

	UnusedPools []beans.Pool // that no request reaches
	ByName      bool         // requests reach any pool but the primary one only by selecting it
	Selected    []beans.Pool // the names by which they do

	model.Remarks
}

// Analyze follows the threads of a program in one deployment. remoteTypes says of some types whether they call another
// system, and must be the same for all deployments. Callers share the result and must not change it.
func Analyze(
	p *jvm.Program, launch Launch, settings jvm.Settings, remoteTypes map[string]bool, extent model.Extent,
) *Facts {
	launch.EmulatedSequences = launch.EmulatedSequences && p.Mentions(jvm.AboutGeneratedIDs)
	nothing := &Facts{OpenInView: launch.OpenInView}
	if !launch.isWorthwhile(p) {
		return nothing
	}
	graph := graphOf(p, remoteTypes)
	history := jvm.Memo(p, func() *jvm.Cache[question, *analysis] { return &jvm.Cache[question, *analysis]{} })
	follow := func() (*Facts, beans.Answers) {
		app := beans.New(graph.Index, settings)
		app.Pools = launch.Pools
		w := walk.Run(app, graph, launch.Launch, extent)
		if extent.Stopped() {
			return nil, beans.Answers{}
		}
		facts := detect(w, launch.Probe)
		return facts, app.Answers()
	}
	for a := history.Get(question{launch, extent.Focus}, newAnalysis); a.complete(follow); {
		differences := a.answers.Differences(settings)
		if differences == "" {
			return a.facts
		}
		a = a.variants.Get(differences, newAnalysis)
	}
	return nothing
}

// maxCallers bounds a focus, since nearly everything leads to a base class.
const maxCallers = 150

// CallersOf returns the labels of methods that lead to the code of some files, as far as Analyze has followed them.
func CallersOf(p *jvm.Program, files []string, remoteTypes map[string]bool) []string {
	return graphOf(p, remoteTypes).CallersOf(files, maxCallers)
}

func graphOf(p *jvm.Program, remoteTypes map[string]bool) *ir.Graph {
	return jvm.Memo(p, func() *ir.Graph { return ir.NewGraph(beans.IndexOf(types.Of(p)), remoteTypes) })
}

type question struct {
	launch Launch
	focus  *model.Focus
}

// analysis serves every deployment with the same question and the same answers. Those that answer differently go on to
// one of its variants, so that no two do the same work and all others can run side by side.
type analysis struct {
	mu       sync.Mutex
	answers  beans.Answers
	facts    *Facts
	variants jvm.Cache[string, *analysis] // by how their answers differ
}

// complete follows the code unless that has been done. It fails if follow was stopped, and can then be called again.
func (a *analysis) complete(follow func() (*Facts, beans.Answers)) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.facts == nil {
		a.facts, a.answers = follow()
	}
	return a.facts != nil
}

func newAnalysis() *analysis { return &analysis{} }

// isWorthwhile tells from the words of the source alone whether a walk could find anything.
func (l Launch) isWorthwhile(p *jvm.Program) bool {
	needsEveryHandler := l.VirtualThreads || l.Pools > 1 || l.Probe != "" || l.EmulatedSequences
	mayLoop := p.Kotlin || p.Mentions(jvm.AboutLoops)
	return p.Mentions(jvm.AboutFindings) || l.Pools > 0 && p.HasSource() && (mayLoop || needsEveryHandler)
}

// detector reads one walk.
type detector struct {
	*walk.Walk
	facts  *Facts
	events map[walk.EventKinds][]*walk.Event
	unused map[*walk.Root]bool
	routes map[*walk.Root][]string
}

func detect(w *walk.Walk, probe string) *Facts {
	d := &detector{
		Walk: w, facts: &Facts{OpenInView: w.Launch.OpenInView, ViewAt: w.ViewAt},
		events: map[walk.EventKinds][]*walk.Event{}, unused: map[*walk.Root]bool{}, routes: map[*walk.Root][]string{},
	}
	for _, e := range w.Events {
		d.events[e.Kind] = append(d.events[e.Kind], e)
	}
	d.findWorkers()
	d.findNestings()
	d.findRemoteCalls()
	d.findStreams()
	d.findWaits()
	d.findClients()
	d.findLeaks()
	d.findSessionLocks()
	d.findRowQueries()
	d.findSelfWaits()
	d.findConnects()
	d.findTransactions()
	d.findRetries()
	d.findProbe(probe)
	d.findUnusedPools()
	if w.Launch.VirtualThreads {
		d.findHandlers()
		d.findPinnings()
	}
	d.listUnfollowed()
	return d.facts
}

// listUnfollowed lists the code that may hide something from a thread with a connection.
func (d *detector) listUnfollowed() {
	var reasons groups[string]
	for _, e := range d.events[walk.Unfollowed] {
		reasons.add(e.Reason, walk.WayOf(e))
	}
	for reason, ways := range reasons.all() {
		places := endsOf(ways[0], ways)
		if len(places) > 1 {
			reason += ", and in " + model.Plural(len(places)-1, "more place")
		}
		d.facts.Skip(model.AboutCode, places[0],
			"code that runs while a connection is held was not followed: %s", reason)
	}
	isAdvice := func(b *beans.Bean) bool { return b.Type.QualifiedName() == catalog.TransactionAdvice }
	for _, b := range d.BeansWhere(isAdvice) {
		d.facts.Skip(model.AboutCode, b.Method.Text.Pos(), model.PointcutTransactions)
	}
	if d.Exhausted {
		d.facts.Skip(model.AboutCode, d.Module.Build,
			"the code has more paths than the limit of %d steps, so some were not followed", walk.MaxSteps)
	}
}
