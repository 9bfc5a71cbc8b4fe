package settings

import (
	"slices"
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// How much of one bean's code is followed. Beyond that, its pools are unclear.
const (
	maxSteps = 20_000
	maxCalls = 8
)

// run follows the code of one bean, keeping track only of objects that have to do with data sources.
type run struct {
	*beans
	pools []*object

	steps, calls    int
	branches, loops int    // around the code being followed
	tested          string // the value that the innermost branch checks to be there
	alternatives    bool   // some pool is built only under a condition
}

// frame is one call of a method.
type frame struct {
	class    *jvmsource.Class
	objects  map[*jvmsource.Variable]*object
	texts    map[*jvmsource.Variable]model.Text // the arguments
	receiver *object                            // inside Kotlin's apply and also
	result   *object
}

func newFrame(class *jvmsource.Class) *frame {
	return &frame{class: class, objects: map[*jvmsource.Variable]*object{}, texts: map[*jvmsource.Variable]model.Text{}}
}

// bean evaluates a @Bean method as Spring calls it.
func (r *run) bean(method *jvmsource.Method) *object {
	o := r.invoke(method, newFrame(method.Class))
	o.bind(r.prefixOf(&method.Declaration, method.Class))
	return o
}

func (r *run) invoke(method *jvmsource.Method, f *frame) *object {
	if r.calls == maxCalls {
		r.steps = -1
		return nil
	}
	r.calls++
	r.eval(method.Body(), f)
	r.calls--
	return f.result
}

func (r *run) evalAll(nodes []*jvmsource.Node, f *frame) []*object {
	objects := make([]*object, len(nodes))
	for i, n := range nodes {
		objects[i] = r.eval(n, f)
	}
	return objects
}

func (r *run) eval(n *jvmsource.Node, f *frame) *object {
	if r.steps--; n == nil || r.steps < 0 {
		return nil
	}
	if name, target, value := assignment(n); name.Present() && (target != nil || f.receiver != nil) {
		return r.assign(name, target, value, f)
	}
	switch n.Kind {
	case jvmsource.Declare:
		f.objects[n.Var] = r.eval(n.Var.Value, f)
	case jvmsource.Assign:
		if values := r.evalAll(n.Args, f); len(values) == 1 && n.On != nil && n.On.Var != nil {
			f.objects[n.On.Var] = values[0]
		}
	case jvmsource.Return:
		if o := r.eval(n.On, f); o != nil {
			f.result = o
		}
	case jvmsource.Cast:
		return r.eval(n.On, f)
	case jvmsource.New:
		return r.place(r.construct(*n.Type, n, f))
	case jvmsource.Name:
		return r.name(n, f)
	case jvmsource.Call:
		return r.place(r.call(n, f))
	default:
		r.nested(n, f)
	}
	return nil
}

// place notes, for a new object, how many branches lie around its birth.
func (r *run) place(o *object) *object {
	if o != nil && !o.placed {
		o.placed, o.branches = true, r.branches
	}
	return o
}

// nested follows the code inside a block, a branch or a lambda.
func (r *run) nested(n *jvmsource.Node, f *frame) {
	branches, loops := r.branches, r.loops
	switch {
	case n.Kind == jvmsource.Branch || n.Name == "catch":
		r.branches, r.tested = r.branches+1, r.presenceTest(n, f)
	case n.Kind == jvmsource.Lambda || n.Name == "loop":
		r.loops++
	}
	r.evalAll(n.Args, f)
	r.branches, r.loops = branches, loops
}

// presenceTest returns the value that a branch checks for null or blank, or "".
func (r *run) presenceTest(branch *jvmsource.Node, f *frame) string {
	test := testOf(branch)
	if test == nil || len(test.Args) == 0 || !slices.Contains([]string{"!=", "hasText", "hasLength", "isNotBlank", "isNotEmpty", "nonNull"}, test.Name) {
		return ""
	}
	return r.text(test.Args[0], f).String()
}

// assign follows a setter and returns its object, as a builder's setter does.
func (r *run) assign(name model.Text, target, value *jvmsource.Node, f *frame) *object {
	o := f.receiver
	if target != nil {
		o = r.eval(target, f)
	}
	if o != nil {
		r.set(o, Step{Property: name, Value: r.text(value, f)})
	}
	r.eval(value, f)
	return o
}

func (r *run) name(n *jvmsource.Node, f *frame) *object {
	if f.receiver != nil && n.On == nil && (n.Name == "this" || n.Name == "it") {
		return f.receiver
	}
	if n.Name == "this" {
		return r.createOwn(f.class)
	}
	v := r.Scope(f.class).Variable(n)
	if v.Variable == nil {
		return nil
	}
	o, known := f.objects[v.Variable]
	if !known {
		o = r.inject(v.Variable, v.In)
		f.objects[v.Variable] = o
	}
	return o
}

// inject returns what Spring gives to a parameter or a field.
func (r *run) inject(v *jvmsource.Variable, in *jvmsource.Class) *object {
	switch class := v.Type.Simple(); {
	case isDataSource(class):
		return &object{kind: wrapper}
	case class != "HikariConfig" && class != "DataSourceProperties":
		if own := r.FindClass(v.Type.Name, in); own != nil {
			return r.createOwn(own)
		}
		return nil
	}
	if method := r.injected(v, in); method != nil {
		return r.bean(method)
	}
	o := r.create(v.Type, in)
	if o != nil {
		o.Unclear = o.kind == config
	}
	return o
}

func (r *run) call(n *jvmsource.Node, f *frame) *object {
	switch {
	case jvm.IsConstruction(n):
		return r.construct(jvmsource.Type{Name: n.Name}, n, f)
	case n.Name == "create" && n.On != nil && strings.HasSuffix(n.On.Name, "DataSourceBuilder"):
		return builder(n)
	}
	o := f.receiver
	if n.On != nil {
		o = r.eval(n.On, f)
	}
	if method := r.callee(n, f.class); method != nil && (o == nil || n.On == nil || n.On.Name == "this") {
		return r.enter(method, n, f)
	}
	switch {
	case o != nil && len(n.Args) == 1 && n.Args[0].Kind == jvmsource.Lambda:
		return r.scoped(o, n.Args[0], f)
	case o != nil:
		return r.send(o, n, f)
	}
	for _, arg := range r.evalAll(n.Args, f) {
		if arg != nil && arg.kind != wrapper && !slices.Contains(collectors, n.Name) {
			arg.Unclear = true
		}
	}
	return nil
}

// collectors are the methods of libraries that take a data source and leave it as it is.
var collectors = []string{"put", "add", "of", "to", "mapOf", "hashMapOf", "listOf", "asList", "info", "debug", "execute", "create", "dataSource", "wrap"}

func builder(create *jvmsource.Node) *object {
	o := &object{kind: config}
	switch create.On.Name {
	case "DataSourceBuilder":
	case "DruidDataSourceBuilder": // its product falls back to Boot's URL and is bound to the starter's prefix
		o.DataSource = DataSource{Class: "DruidDataSource", Connection: bootPrefix, Steps: []Step{{Prefix: bootPrefix + ".druid"}}}
	default:
		o.kind = wrapper
	}
	return o
}

// scoped follows the lambda of Kotlin's apply or also.
func (r *run) scoped(o *object, lambda *jvmsource.Node, f *frame) *object {
	outer, result := f.receiver, f.result
	f.receiver = o
	for _, param := range lambda.Params {
		f.objects[param] = o
	}
	r.evalAll(lambda.Args, f)
	f.receiver, f.result = outer, result
	return o
}

// callee returns the one method of the module that a call may mean, or nil.
func (r *run) callee(call *jvmsource.Node, in *jvmsource.Class) *jvmsource.Method {
	owner := in
	if v := r.Scope(in).Variable(call.On); v.Variable != nil {
		owner = r.FindClass(v.Type.Name, v.In)
	} else if call.On != nil && call.On.Name != "this" {
		owner = r.FindClass(call.On.Name, in)
	}
	if !slices.Contains(r.classes, owner) {
		return nil
	}
	var found *jvmsource.Method
	for _, method := range owner.Methods {
		if method.Name == call.Name && len(method.Params) == len(call.Args) && method.Source.Present() {
			if found != nil {
				return nil
			}
			found = method
		}
	}
	return found
}

// enter follows a call. Spring answers that of a @Bean method with the one bean.
func (r *run) enter(method *jvmsource.Method, call *jvmsource.Node, f *frame) *object {
	if method.Annotation("Bean") != nil {
		if isDataSource(method.Returns.Simple()) {
			return &object{kind: wrapper}
		}
		return r.bean(method)
	}
	inner := newFrame(method.Class)
	for i, param := range method.Params {
		inner.objects[param], inner.texts[param] = r.eval(call.Args[i], f), r.text(call.Args[i], f)
	}
	return r.invoke(method, inner)
}

// text evaluates an argument.
func (r *run) text(n *jvmsource.Node, f *frame) model.Text {
	if property := connectionProperty(n); property != "" {
		if o := r.eval(n.On, f); o != nil && o.kind == properties {
			return n.Text.As("${" + o.Connection + "." + property + "}")
		}
	}
	return r.Scope(f.class).With(f.texts).Evaluate(n)
}

// connectionProperty returns the key that a getter of DataSourceProperties reads, or "".
func connectionProperty(n *jvmsource.Node) string {
	switch n.Name {
	case "getUrl", "determineUrl", "url":
		return "url"
	case "getUsername", "determineUsername", "username":
		return "username"
	}
	return ""
}
