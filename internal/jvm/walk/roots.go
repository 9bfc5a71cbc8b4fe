package walk

import (
	"cmp"
	"slices"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/beans"
	"poolcheck/internal/jvm/catalog"
	"poolcheck/internal/jvm/ir"
	"poolcheck/internal/jvm/types"
	"poolcheck/internal/model"
	"poolcheck/internal/source"
	"poolcheck/parsers/jvmsource"
)

// Root is where a thread starts. One with no Row is a method that no known entry reaches.
type Root struct {
	Entry
	Visit *Visit
	Doubt model.Doubt
	order int
}

// IsHandler reports whether the root answers requests itself.
func (r *Root) IsHandler() bool { return r.Row != nil && r.Row.Threads == nil && !r.Row.Around }

// Run walks a program from all its entries, and then each method that they do not reach.
func Run(app *beans.App, graph *ir.Graph, launch Launch, extent model.Extent) *Walk {
	w := newWalker(app, graph, launch)
	w.extent = extent
	finder := startFinder{app.Index, graph, extent}
	entries := entriesOf(app.Index)
	// A walk takes one core. The others lower the code ahead of it, and it helps with what is left.
	source.Together(func() {
		w.startEntries(entries)
		w.starts = finder.find()
	}, func() { finder.find() })
	for _, u := range w.starts.uncalled {
		w.startUnreached(u)
	}
	// The walk may have lost the caller of a method, as of an object in a map. What that leaks, it leaks for any
	// caller.
	for _, u := range w.starts.openers {
		w.startUnreached(u)
	}
	w.Exhausted = w.steps > MaxSteps
	return w.Walk
}

func (w *walker) startEntries(all []Entry) {
	entries := slices.DeleteFunc(slices.Clone(all), func(e Entry) bool { return !w.isInstalled(e) })
	w.findView()
	w.findGates(entries)
	w.findResolvers(entries)
	w.startBatchSteps()
	for _, e := range entries {
		if isInFocus(w.extent.Focus, e.Member) && !w.extent.Stopped() {
			w.start(e)
		}
	}
}

// startUnreached walks a method that no thread has entered, if it exists in this deployment and may matter.
func (w *walker) startUnreached(u *ir.Unit) {
	if w.hasEntered(u) || w.heard[u] || w.extent.Stopped() {
		return
	}
	w.graph.Lower(u)
	if u.Effects&(ir.Acquires|ir.Dispatches|ir.CallsOut) == 0 {
		return
	}
	w.freeFrames()
	if w.BeanOf(u.Method) != nil || u.Method.Constructor {
		if w.Exists(u.Self, u.Method) {
			root := &Root{Entry: Entry{Member: u.Member, Row: catalog.BeanBody}, Doubt: model.OneAtATime}
			w.root(root, target{unit: u}, Thread{Workers: w.libraryWorkers(catalog.StartUp)})
		}
		return
	}
	exists := types.IsStatic(u.Method) || slices.Contains(w.Concrete(u.Self), u.Self)
	if exists && !w.starts.entries[u.Member] { // An entry that has not been entered is switched off.
		root := &Root{Entry: Entry{Member: u.Member}, Doubt: model.NoKnownCaller}
		w.root(root, w.proxied(u.Member), Thread{Workers: w.unknownWorkers()})
	}
}

// findView looks for a filter or an interceptor by which the code opens or replaces open-in-view.
func (w *walker) findView() {
	const roles = catalog.ViewFilter | catalog.ViewInterceptor
	var found *types.Class
	for _, class := range w.ComponentsOf(roles) {
		found, w.ViewAt = class, class.Source.Text.Pos()
	}
	for _, b := range w.BeansWhere(func(b *beans.Bean) bool { return b.Type.Is(roles | catalog.RequestGate) }) {
		w.Body(b.Member).Walk(func(e *types.Expr) {
			if e.Kind == jvmsource.New && e.Type.Is(roles) {
				found, w.ViewAt = e.Type.Class, e.At.Pos()
			}
		})
	}
	if found != nil {
		w.Launch.OpenInView = found.Is(catalog.ViewFilter) || w.NamedElsewhere(catalog.RegistersInterceptor, "")
	}
}

// maxGateDepth is how many calls below a filter its cap may be.
const maxGateDepth = 3

// findGates looks for the caps that filters, interceptors, aspects and DataSource wrappers put around every request.
func (w *walker) findGates(entries []Entry) {
	scout := newWalker(w.App, w.graph, w.Launch)
	scout.caps = w.caps
	for _, e := range entries {
		if e.Row.Around {
			scout.enter(target{unit: w.unit(e.Member)}, Thread{}, nil)
		}
	}
	var wrappers []*ir.Unit
	for _, class := range w.Classes(jvm.AboutFindings) {
		if !class.Annotations().Has(catalog.Aspect) &&
			(len(class.Source.Supers) == 0 || !class.Is(catalog.DataSource)) {
			continue
		}
		for _, m := range class.Members() {
			if m.Annotations().Has(catalog.Around) && !w.graph.Advises(m) ||
				class.RowFor(m.Method) != nil && class.RowFor(m.Method).Opens != catalog.NoResource {
				wrappers = append(wrappers, w.unit(m))
				scout.enter(target{unit: w.unit(m)}, Thread{}, nil)
			}
		}
	}
	for _, e := range scout.Events {
		top := topOf(e.Visit, maxGateDepth)
		if e.Cap != nil && e.Cap.Limits() && top != nil && !slices.Contains(w.Gates, e.Cap) {
			e.Cap.PerLoan = slices.Contains(wrappers, top.Unit) && top.Unit.Self.Is(catalog.DataSource)
			w.Gates = append(w.Gates, e.Cap)
		}
	}
	w.findBeanGates()
}

// topOf returns the visit that a walk started from, if that is at most so many calls above.
func topOf(v *Visit, depth int) *Visit {
	for ; depth > 0 && len(v.Callers) > 0; depth-- {
		v = v.Callers[0].From
	}
	if len(v.Callers) > 0 {
		return nil
	}
	return v
}

// findBeanGates adds the caps that a @Bean method builds into a filter or an interceptor on the spot.
func (w *walker) findBeanGates() {
	for _, b := range w.BeansOf(catalog.RequestGate) {
		if b.Type.Own() {
			continue
		}
		for _, o := range w.Built(b.Member) {
			if o.Is(catalog.Throttle) {
				w.Gates = append(w.Gates, &Cap{Cap: ir.Cap{Name: "limit in " + b.Names[0], At: b.Method.Text.Pos(),
					Size: o.Get(catalog.Permits)}})
			}
		}
	}
}

// requestThread returns a request's thread as it reaches a handler, or a filter.
func (w *walker) requestThread(start Start, routes ...string) Thread {
	var held []Held
	for _, gate := range w.Gates[:min(len(w.Gates), maxHeld/2)] {
		if w.covers(gate, routes) {
			held = append(held, Held{Kind: Permit, ID: ID(len(held)), Cap: gate, Outermost: true})
		}
	}
	if w.Launch.OpenInView && start == ByRequest && w.Pools > 0 {
		held = append(held, Held{Kind: View, ID: ID(len(held))})
	}
	return w.holdingAll(Thread{Start: start}, held)
}

// freeFrames may be called only where no unit is being walked.
func (w *walker) freeFrames() {
	w.slotArena.Reset()
	w.pathArena.Reset()
	w.frameArena.Reset()
}

func (w *walker) start(e Entry) {
	w.freeFrames()
	root := &Root{Entry: e}
	t := w.requestThread(ByRequest, e.Routes()...)
	switch {
	case e.Row.Threads != nil:
		t, root.Doubt = w.workerThread(e)
	case e.Row.Around:
		t = w.requestThread(ByFilter)
	case w.isRare(e):
		root.Doubt = model.RareRoute
	}
	switch {
	case e.Row.Threads != nil && t.Workers == nil:
	case e.Row.BeanOf == "" && e.Row.Around && e.Method.Is(jvmsource.Protected): // The filter calls it on itself.
		w.root(root, target{unit: w.unit(e.Member)}, t)
	case e.Row.BeanOf == "" && root.IsHandler():
		w.root(root, w.proxied(e.Member), w.afterResolvers(e, t))
	case e.Row.BeanOf == "":
		w.root(root, w.proxied(e.Member), t)
	case e.Row.Threads == nil: // The method builds routes, and so starts their handlers.
		w.routing = root
		w.enter(target{unit: w.unit(e.Member)}, Thread{Workers: w.libraryWorkers(catalog.StartUp)}, nil)
		w.routing = nil
	default:
		for _, to := range w.targetsOf(nil, ir.Call{}, w.lambdasOf(e.Member)) {
			w.root(new(*root), to, t)
		}
	}
}

// lambdasOf returns those that a bean is, or is built with.
func (w *walker) lambdasOf(m types.Member) *value {
	made := w.Result(m)
	functions := made.Functions
	for _, o := range made.Objects {
		functions = append(slices.Clip(functions), o.Functions()...)
	}
	return w.valueOf(beans.Value{Functions: functions})
}

// route starts the handler of a RouterFunction.
func (f *frame) route(handler *value) {
	if f.routing == nil {
		return
	}
	for _, to := range f.targetsOf(nil, ir.Call{}, handler) {
		f.root(new(*f.routing), to, f.requestThread(ByRequest))
	}
}

func (w *walker) root(root *Root, to target, t Thread) {
	root.Visit = w.enter(to, t, nil)
	if root.Visit == nil {
		return
	}
	root.order = len(w.Roots)
	root.Visit.Roots = append(root.Visit.Roots, root)
	w.Roots = append(w.Roots, root)
	for _, o := range root.Visit.outcomes {
		if !o.thrown {
			w.finishRoot(root, o)
		}
	}
}

// finishRoot notes what a thread still has when its work ends, and follows a handler's result that runs later.
func (w *walker) finishRoot(root *Root, o outcome) {
	f := &frame{walker: w, visit: root.Visit}
	p := path{thread: o.thread, owners: noOwners, doubt: o.doubt}
	op := &ir.Op{At: root.Method.Text, Unit: root.Visit.Unit, Result: ir.NoSlot}
	for _, h := range o.thread.Held() {
		if h.Kind == Permit && h.ByHand && root.Row != nil && !root.Row.Around {
			f.note(Event{Kind: Leaked, Op: op, Taken: h, Always: true}, &p)
		}
	}
	if !root.IsHandler() {
		return
	}
	if o.thread.Holder().Kind == View {
		f.note(Event{Kind: Answered, Op: op}, &p)
	}
	f.callAll(op, f.targetsOf(op, ir.Call{}, w.mapAtoms(o.result,
		func(a atom) (atom, bool) { return a, a.kind == closureValue })),
		nil, p, Edge{Op: op, Note: "answers later"}, false, nil)
	if o.result.first(futureValue) != nil {
		p.slots = []*value{o.result}
		f.await(op, ir.Await{Futures: ir.Slot(0)}, &p)
	}
}

// workerThread returns the thread of a job or a listener. It has no Workers if the entry is not started.
func (w *walker) workerThread(e Entry) (Thread, model.Doubt) {
	row := e.Row.Threads
	declared := e.AllAnnotations().Find(e.Row.OnClass)
	if !declared.Found() {
		declared = e.Annotations().Find(e.Row.Annotation)
	}
	if declared.Value("autoStartup").String() == "false" {
		return Thread{}, model.Sure
	}
	var t Thread
	doubt := model.Sure
	var held []Held
	switch {
	case row == catalog.Scheduled:
		t.Workers = w.scheduler()
		overlaps := w.Launch.VirtualThreads && t.Workers.BootKeys != "" &&
			!declared.Sets("fixedDelay", "fixedDelayString")
		if overlaps {
			doubt = model.OneAtATime
		} else {
			held = append(held, Held{Kind: Permit, Cap: oneRun(declared.At), Outermost: true})
		}
	case row.Name == "":
		t.Workers = w.consumers(e, declared)
	case row == catalog.BatchStep && w.runsStepsInTurn():
		t.Workers = w.libraryWorkers(catalog.PlainBatchStep)
	default:
		t.Workers = w.libraryWorkers(row)
	}
	if row.Kind == model.Listener {
		t.Start = ByMessage
	} else if row != catalog.Scheduled {
		doubt = model.OneAtATime
	}
	if row.InTransaction && w.Pools == 1 {
		held = append(held, Held{Kind: Transaction, Loans: ForJDBC})
	}
	return w.holdingAll(t, held), doubt
}

func oneRun(at model.Text) *Cap {
	size := model.TextAt("1", model.Origin{Kind: model.Default, Pos: at.Pos(), Note: "one run at a time"})
	return &Cap{Cap: ir.Cap{Name: "scheduled job", At: at.Pos(), Size: size}, OneRun: true}
}

// consumers returns the threads of a listener, which has a container of its own.
func (w *walker) consumers(e Entry, declared types.Annotation) *Workers {
	row := e.Row.Threads
	described := Workers{Kind: row.Kind, Name: e.Label(), At: cmp.Or(declared.At, e.Method.Text).Pos(), Library: row}
	described.Core = declared.Value(row.Attribute)
	if declared.Constant("consumeMode") == "ORDERLY" || declared.Sets("consumeThreadMax") && !described.Core.Present() {
		described.Core = types.Computed(declared.At)
	}
	if topics := declared.Values("topics"); len(topics) == 1 {
		described.Tasks = w.partitions(topics[0])
	}
	factory := w.BeanNamed(cmp.Or(declared.Value("containerFactory").String(), row.Factory))
	if factory != nil && !described.Core.Present() {
		o := w.Made(factory).Object()
		described.Core = cmp.Or(knownOrAbsent(o.Get(catalog.Max)), o.Get(catalog.Core))
		if described.Core.Origin().Kind == model.Default && o.Get(catalog.BootSized).Known() {
			described.Core = model.Text{}
		}
	}
	return w.group(described)
}

// partitions returns those of a Kafka topic that a bean declares. Consumers beyond them stay idle.
func (w *walker) partitions(topic model.Text) model.Text {
	for _, b := range w.BeansOf(catalog.Topic) {
		for _, o := range w.Built(b.Member) {
			if o.Is(catalog.Topic) && topic.Known() && o.Get(catalog.Name).String() == topic.String() {
				return o.Get(catalog.Tasks)
			}
		}
	}
	return model.Text{}
}

// runsStepsInTurn reports whether no step of Spring Batch has threads of its own.
func (w *walker) runsStepsInTurn() bool {
	return w.Pools == 1 && len(w.BatchSteps) == 0 && !w.NamedElsewhere(catalog.BatchPartitionHandler, "")
}

// startBatchSteps notes the threads of the Spring Batch steps that have an executor. Each holds a connection for a
// whole chunk. With several pools we cannot tell whose, so there are none.
func (w *walker) startBatchSteps() {
	step := w.Library(catalog.BatchStepType)
	for _, b := range w.BeansWhere(func(b *beans.Bean) bool { return w.Pools == 1 && b.Type.Extends(step) }) {
		o := w.Made(b).Object()
		executor := o.Setting(catalog.RunsOn).Object()
		if executor == nil {
			continue
		}
		described := sized(executor)
		described.Kind, described.Name, described.At = model.Batch, b.Method.Name, b.Method.Text.Pos()
		described.Tasks = o.Get(catalog.Tasks)
		w.BatchSteps = append(w.BatchSteps, w.group(described))
	}
}
