package beans

import (
	"slices"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/catalog"
	"poolcheck/internal/jvm/types"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// instance is the state of an object of the program's own. It is set up when something first asks for a field.
type instance struct {
	fields    map[*jvmsource.Variable]Value
	creation  *types.Expr // nil where Spring makes it
	args      []Value
	ready     bool
	settingUp bool
	static    bool // it stands for the class itself
}

func newInstance(class *types.Class, at model.Text) *Object {
	return &Object{Class: class, At: at, own: &instance{fields: map[*jvmsource.Variable]Value{}}}
}

// Made returns what a @Bean method returns. Callers must not change it.
func (a *App) Made(b *Bean) Value {
	if made, known := a.made[b]; known {
		return made
	}
	a.made[b] = Value{} // A bean that needs itself gets nothing.
	r := &run{App: a, perCall: b.Annotations().Has(catalog.Scope)}
	made := r.invoke(b.Member, r.singleton(b.Self), r.injectAll(b.Member))
	prefix := b.Annotations().Find(catalog.ConfigurationProperties).Value("value", "prefix")
	for _, o := range made.Objects {
		o.Obscure = o.Obscure || r.steps > maxSteps
		o.bind(prefix)
		if o.Bean == nil {
			o.Bean, o.Name, o.NamedAt = b, b.Names[0], b.Method.Text
		}
		o.Shared = !b.Annotations().Has(catalog.Scope)
	}
	a.made[b] = made
	return made
}

// binding is the row of the step by which @ConfigurationProperties binds a prefix onto an object.
var binding = &catalog.Method{Sets: []catalog.Property{catalog.BoundTo}}

func (o *Object) bind(prefix model.Text) {
	if prefix.Present() {
		call := &types.Expr{Kind: jvmsource.Call, At: prefix, Row: binding, Args: []*types.Expr{{}}}
		o.Steps = append(o.Steps, Step{Call: call, Args: []Value{{Text: prefix}}})
	}
}

// copyOf returns a bean for code that may go on to change it.
func copyOf(v Value, branches int) Value {
	v.Objects = slices.Clone(v.Objects)
	for i, o := range v.Objects {
		if o.Is(catalog.Built) {
			v.Objects[i] = o.clone()
			v.Objects[i].branches = branches
		}
	}
	return v
}

func (r *run) injectAll(m types.Member) []Value {
	args := make([]Value, len(m.Method.Params))
	for i, param := range m.Method.Params {
		args[i].Text = r.Injected(m.Owner(), param)
		if !args[i].Text.Present() {
			args[i] = r.inject(m.TypeOf(param), InjectionAt(m.Owner(), param), param.Text)
		}
	}
	return args
}

// inject returns what Spring gives to a parameter or a field.
func (r *run) inject(t types.Type, wanted Injection, at model.Text) Value {
	if !IsTracked(t) {
		return Value{}
	}
	if t.Is(catalog.Container) && !t.Is(catalog.Built) {
		return r.inject(t.Last(), wanted, at)
	}
	candidates := r.BeansWhere(func(b *Bean) bool { return r.fits(b, t) })
	if b := Choose(candidates, wanted); b != nil {
		return copyOf(r.Made(b), r.branches)
	}
	if components := r.componentsFor(t, wanted); len(components) == 1 && len(candidates) == 0 {
		component := r.singleton(components[0])
		if component.Is(catalog.Built) {
			r.setUp(component)
		}
		return copyOf(Value{Objects: []*Object{component}}, r.branches)
	}
	if !t.Is(catalog.Built) {
		return Value{}
	}
	o := &Object{Class: t.Class, At: at, Name: wanted.Name, NamedAt: at, Shared: true, branches: r.branches}
	isBoots := wanted.Qualifier == "" || wanted.Qualifier == catalog.BootExecutorBean
	displaced := slices.ContainsFunc(candidates, func(b *Bean) bool { return !b.Additional })
	o.Provided = t.Is(catalog.Provided) && !displaced && isBoots
	o.Obscure = !o.Provided
	return Value{Objects: []*Object{o}}
}

// fits reports whether a bean may be injected for a type. Spring goes by the class that it really has.
func (r *run) fits(b *Bean, t types.Type) bool {
	switch {
	case b.Type.Extends(t.Class):
		return !types.Differ(b.Type.As(t.Class).First().Class, t.First().Class)
	case t.Extends(b.Type.Class) && t.Is(catalog.Built):
		return slices.ContainsFunc(r.Made(b).Objects, func(o *Object) bool {
			return o.Class.Extends(t.Class) || o.Is(catalog.Pool)
		})
	}
	return false
}

func (r *run) componentsFor(t types.Type, wanted Injection) []*types.Class {
	var classes []*types.Class
	switch { // What looks for the settings of pools must not parse the whole program.
	case t.Is(catalog.DataSource):
	case t.Is(catalog.PoolSettings | catalog.BootConnection):
		classes = r.Classes(jvm.AboutDataSources)
	default:
		classes = r.Family(t.Class)
	}
	found := slices.DeleteFunc(slices.Clone(classes), func(c *types.Class) bool {
		return !c.Own() || c.Abstract() || !c.Extends(t.Class) || !IsManaged(c) || !r.Exists(c, nil) ||
			types.Differ(types.Type{Class: c}.As(t.Class).First().Class, t.First().Class)
	})
	return choose(found, wanted, r.describe)
}

// IsManaged reports whether Spring makes the object of a class itself.
func IsManaged(class *types.Class) bool {
	return class.Annotations().Has(catalog.Component, catalog.ConfigurationProperties)
}

// singleton returns the one object of an own class that code sees where it does not build one.
func (r *run) singleton(class *types.Class) *Object {
	if o := r.singletons[class]; o != nil {
		return o
	}
	concrete := class
	if class.Abstract() && len(r.Concrete(class)) == 1 {
		concrete = r.Concrete(class)[0]
	}
	if concrete != class {
		return r.singleton(concrete)
	}
	o := newInstance(class, class.Source.Text)
	o.Name, o.NamedAt, o.Shared = types.Decapitalize(class.Simple()), class.Source.Text, IsComponent(class)
	r.singletons[class] = o
	if makers := r.Makers(class); !o.Shared && len(makers) == 1 {
		o.Shared = true
		made := r.Made(makers[0]).Object()
		if made != nil && made.Class == class && made.own != nil { // We keep no fields for an anonymous one.
			r.singletons[class] = made
		}
	}
	return r.singletons[class]
}

func (r *run) this(class *types.Class, f *frame) *Object {
	o := f.this
	if o == nil || !o.Class.Extends(class) {
		o = r.singleton(class)
	}
	if o.Is(catalog.Built) {
		r.setUp(o)
	}
	return o
}

// construct evaluates a New.
func (r *run) construct(e *types.Expr, f *frame) Value {
	args := r.evalAll(e.Args, f)
	if e.On != nil && e.On.Kind == types.This { // It is this(…) or super(…).
		r.runConstructor(f.this, e, args)
		return Value{}
	}
	if anonymous := e.Anonymous(); anonymous != nil {
		return r.anonymous(e, args, f)
	}
	switch {
	case e.Gives() == catalog.Arguments && !e.Type.Is(catalog.Built):
		return r.passOn(e, Value{}, args, f)
	case !e.Type.Own():
		return r.create(e, args)
	}
	r.noteHandOvers(e, args)
	o := r.place(newInstance(e.Type.Class, e.At))
	o.own.creation, o.own.args = e, args
	if o.Is(catalog.Built) {
		r.setUp(o)
	}
	return Value{Objects: []*Object{o}}
}

// anonymous evaluates the New of an anonymous class. Its initializer blocks run at once.
func (r *run) anonymous(e *types.Expr, args []Value, f *frame) Value {
	methods := r.evalAll(e.Anonymous(), f)
	var v Value
	for _, method := range methods {
		v = v.or(method)
	}
	if !e.Type.Is(catalog.Built) {
		return v
	}
	o := r.place(&Object{Class: e.Type.Class, At: e.At, Steps: []Step{{Call: e, Args: args}}})
	outer := f.this
	f.this = o
	for _, method := range methods {
		if method.Functions[0].Lambda.Name == "" {
			r.apply(method, nil)
		}
	}
	f.this = outer
	return Value{Objects: []*Object{o}}
}

// setUp runs what Java and Spring run before an object is used.
func (r *run) setUp(o *Object) {
	own := o.own
	if own == nil || own.ready {
		return
	}
	own.ready = true
	if !own.static {
		if r.isUnfinished(&o.Class.Source.Declaration) {
			o.Obscure = true
			return
		}
		r.begin(&o.Class.Source.Declaration)
		defer r.end()
	}
	own.settingUp = true
	defer func() { own.settingUp = false }()
	inner := r.inside(o)
	o.branches = 0
	lineage := o.Class.Lineage()
	if own.static {
		inner.initialize(o, o.Class)
		return
	}
	inner.runConstructor(o, own.creation, own.args)
	for _, class := range slices.Backward(lineage) {
		if class.Own() {
			inner.initialize(o, class)
		}
	}
	o.bind(o.Class.Annotations().Find(catalog.ConfigurationProperties).Value("value", "prefix"))
	for _, m := range o.Class.Members() {
		if m.Method.Name == catalog.InitializerMethod || m.Annotations().Has(catalog.PostConstruct, catalog.Autowired) {
			inner.invoke(m, o, inner.injectAll(m))
		}
	}
	o.branches = r.branches
}

// inside returns the run that sets up an object or one of its fields.
func (r *run) inside(o *Object) *run {
	return &run{App: r.App, calls: min(r.calls, 1), perCall: r.perCall && !o.Shared}
}

// isUnfinished reports whether a class or a field is being set up. To set it up again inside that would not end.
func (a *App) isUnfinished(d *jvmsource.Declaration) bool { return slices.Contains(a.unfinished, d) }

func (a *App) begin(d *jvmsource.Declaration) { a.unfinished = append(a.unfinished, d) }

func (a *App) end() { a.unfinished = a.unfinished[:len(a.unfinished)-1] }

func (r *run) initialize(o *Object, class *types.Class) {
	for _, block := range class.Initializers() {
		if types.IsStatic(block) == o.own.static {
			r.invoke(types.Member{Method: block, Self: o.Class}, o, nil)
		}
	}
}

// runConstructor runs the one that a New calls. With no New it is the one that Spring would choose.
func (r *run) runConstructor(o *Object, creation *types.Expr, args []Value) {
	if o == nil {
		return
	}
	class := o.Class
	if creation != nil {
		class = creation.Type.Class
	}
	if !class.Own() {
		o.Steps = append(o.Steps, Step{Call: creation, Args: args})
		return
	}
	constructor := constructorOf(class, creation)
	member := types.Member{Method: constructor, Self: o.Class}
	if creation == nil && constructor != nil && o.Shared && constructor.Source.Present() {
		args = r.injectAll(member)
	}
	if creation != nil && (constructor == nil || !constructor.Source.Present()) {
		r.fillFields(o, class, args)
	}
	if super := class.SuperCall(); super != nil && r.calls < maxCalls {
		r.calls++
		r.runConstructor(o, super, r.evalAll(super.Args, r.newFrame(member, o)))
		r.calls--
	} else if implicit := class.ImplicitSuperCall(); implicit != nil && len(o.Steps) == 0 {
		o.Steps = append(o.Steps, Step{Call: implicit})
	}
	if constructor != nil && constructor.Source.Present() {
		r.invoke(member, o, args)
	}
}

func constructorOf(class *types.Class, creation *types.Expr) *jvmsource.Method {
	if creation != nil {
		if len(creation.Methods) == 0 {
			return nil
		}
		return creation.Methods[0]
	}
	constructors := class.Constructors()
	i := slices.IndexFunc(constructors, func(m *jvmsource.Method) bool {
		return len(constructors) == 1 || class.AnnotationsOn(&m.Declaration).Has(catalog.Autowired) ||
			!m.Source.Present()
	})
	if i < 0 {
		return nil
	}
	return constructors[i]
}

// fillFields gives arguments to the fields in their order, as a record, Lombok and Kotlin's primary constructor do.
func (r *run) fillFields(o *Object, class *types.Class, args []Value) {
	for _, field := range class.Source.Fields {
		if len(args) == 0 {
			return
		}
		if !field.Is(jvmsource.Static) && (field.Value == nil || class.Kotlin()) {
			if args[0].Text.Present() || !args[0].empty() {
				o.own.fields[field] = args[0]
			}
			args = args[1:]
		}
	}
}

// holders returns the objects whose field an expression names.
func (r *run) holders(e *types.Expr, f *frame) []*Object {
	if e.On == nil {
		if r.statics[e.Owner] == nil {
			r.statics[e.Owner] = newInstance(e.Owner, e.At)
			r.statics[e.Owner].own.static, r.statics[e.Owner].Shared = true, true
		}
		return []*Object{r.statics[e.Owner]}
	}
	holders := slices.DeleteFunc(slices.Clone(r.eval(e.On, f).Objects), func(o *Object) bool { return o.own == nil })
	if len(holders) == 0 && e.On.Type.Own() {
		return []*Object{r.singleton(e.On.Type.Class)}
	}
	return holders
}

func (r *run) setField(o *Object, field types.Field, v Value, adds bool) {
	if r.copies != nil && o.Shared { // Only this run sees the change.
		r.trace.fields[field.Variable] = r.trace.fields[field.Variable].or(named(v, o, field))
		return
	}
	if adds {
		v = r.fieldOf(o, field, inSetUp).or(v)
	}
	o.own.fields[field.Variable] = named(v, o, field)
}

// named gives the objects that have no bean the name of the field that keeps them.
func named(v Value, holder *Object, field types.Field) Value {
	for _, o := range v.Objects {
		if !o.Shared {
			o.Name, o.NamedAt, o.Holder = field.Name, field.Text, holder.Class
			isRenewed := o.Is(catalog.Executor) && isMadeForEachRun(holder)
			o.Shared = holder.Shared && !isRenewed
		}
	}
	return v
}

// isMadeForEachRun tells an object of which a library builds a new one for each run, even if its class is a component.
func isMadeForEachRun(o *Object) bool {
	return o.Class.Is(catalog.MadeForEachRun) && (o.own == nil || !o.own.static)
}

func (r *run) read(e *types.Expr, f *frame) Value {
	field := e.Field()
	if !IsTracked(e.Type) && (!e.Type.Own() || e.Type.Kind(jvmsource.Enum)) {
		return r.readText(e, f)
	}
	if r.trace != nil && !r.trace.fields[field.Variable].empty() {
		return r.trace.fields[field.Variable]
	}
	if !IsTracked(e.Type) && field.Value == nil {
		return Value{}
	}
	var v Value
	for _, holder := range r.holders(e, f) {
		r.setUp(holder)
		v = v.or(r.fieldOf(holder, field, anywhere))
	}
	if r.copies == nil {
		return v
	}
	v.Objects = slices.Clone(v.Objects)
	for i, o := range v.Objects {
		if r.copies[o] == nil {
			r.copies[o] = copyOf(Value{Objects: []*Object{o}}, r.branches).Objects[0]
		}
		v.Objects[i] = r.copies[o]
	}
	return v
}

// readText prefers what the code has passed to an object that it built itself.
func (r *run) readText(e *types.Expr, f *frame) Value {
	text := r.EvaluateWith(e, f.definitions)
	if text.Known() || e.On == nil || e.On.Kind != types.This || f.this == nil || f.this.own == nil {
		return Value{Text: text}
	}
	r.setUp(f.this)
	if given := f.this.own.fields[e.Var]; given.Text.Known() {
		return given
	}
	return Value{Text: text}
}

// fieldSearch says where the value of a field is looked for.
type fieldSearch int

const (
	inSetUp  fieldSearch = iota // in its initialiser and the object's set-up
	anywhere                    // and, if those leave it empty, in the code that assigns it later
)

// fieldOf returns what a field holds.
func (r *run) fieldOf(o *Object, field types.Field, search fieldSearch) Value {
	v, set := o.own.fields[field.Variable]
	if set && (!v.empty() || search == inSetUp) {
		return v
	}
	o.own.fields[field.Variable] = v
	if r.isUnfinished(&field.Declaration) {
		return v
	}
	r.begin(&field.Declaration)
	defer r.end()
	inner := r.inside(o)
	if initial := r.Initial(field); initial != nil && !set && !r.mayBeReplaced(o, field) {
		v = inner.eval(initial, inner.newFrame(types.Member{Self: o.Class}, o))
	}
	if v.empty() && search == anywhere && !set {
		v = inner.lateValue(o, field)
	}
	o.own.fields[field.Variable] = named(v, o, field)
	return v
}

// mayBeReplaced reports whether a constructor assigns a field, where we do not know which one has made the object.
func (r *run) mayBeReplaced(o *Object, field types.Field) bool {
	if o.Shared || o.own.creation != nil || constructorOf(o.Class, nil) != nil {
		return false
	}
	return slices.ContainsFunc(field.Owner.Constructors(), func(constructor *jvmsource.Method) bool {
		return r.Assigns(constructor, field)
	})
}

// lateValue finds a field that an ordinary method builds on first use, or else one that Spring injects.
func (r *run) lateValue(o *Object, field types.Field) Value {
	values := r.Assignments(field)
	if len(values) == 0 && o.Shared && !field.Static() {
		return r.inject(field.TypeOn(o.Class), r.InjectionOf(field), field.Text)
	}
	for _, method := range field.Owner.Source.Methods {
		if !method.Constructor && len(values) > 0 && !field.Is(jvmsource.Final) && r.Assigns(method, field) {
			r.invoke(types.Member{Method: method, Self: o.Class}, o, nil)
		}
	}
	return o.own.fields[field.Variable]
}
