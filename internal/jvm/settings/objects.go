package settings

import (
	"cmp"
	"slices"
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// kind is what an object is to a data source.
type kind uint8

const (
	pool       kind = iota
	wrapper         // also another bean's data source
	config          // a HikariConfig, or a builder
	properties      // DataSourceProperties
	directory       // a JNDI context
)

// object is a value that has to do with a data source, with what has been done to it so far.
type object struct {
	DataSource
	kind     kind
	placed   bool
	branches int // around the code that made it
}

// bootPrefix is where Boot's own DataSourceProperties are bound.
const bootPrefix = "spring.datasource"

// create returns a new object of a class, or nil for a class that has nothing to do with data sources.
func (r *run) create(class jvmsource.Type, in *jvmsource.Class) *object {
	name := class.Simple()
	if own := r.FindClass(class.Name, in); own != nil {
		return r.createOwn(own)
	}
	switch {
	case name == "HikariConfig":
		return &object{kind: config, DataSource: DataSource{Class: name}}
	case name == "EmbeddedDatabaseBuilder":
		return &object{kind: config, DataSource: DataSource{Class: "SimpleDriverDataSource", Steps: []Step{{Property: model.Literal("url"), Value: model.Literal("jdbc:h2:mem:")}}}}
	case name == "DataSourceProperties":
		return &object{kind: properties, DataSource: DataSource{Connection: bootPrefix}}
	case strings.HasPrefix(name, "Jndi") || name == "InitialContext":
		return &object{kind: directory}
	case !isDataSource(name):
		return nil
	case isWrapper(name):
		return &object{kind: wrapper, DataSource: DataSource{Lazy: strings.HasPrefix(name, "Lazy")}}
	}
	return r.open(DataSource{Class: qualified(class, in)})
}

// createOwn returns an object of one of the module's classes.
func (r *run) createOwn(class *jvmsource.Class) *object {
	var o *object
	switch {
	case r.Extends(class, "HikariConfig"):
		o = &object{kind: config, DataSource: DataSource{Class: "HikariConfig"}}
	case r.Extends(class, "DataSourceProperties"):
		o = &object{kind: properties}
	case r.Extends(class, dataSourceBases...):
		return &object{kind: wrapper}
	default:
		return nil
	}
	o.bind(r.prefixOf(&class.Declaration, class))
	return o
}

func isWrapper(class string) bool {
	return model.ContainsAny(class, "Proxy", "Routing", "Delegating", "P6", "Spy", "Tracing", "Telemetry")
}

// qualified tells apart the several classes that are called DataSource.
func qualified(class jvmsource.Type, in *jvmsource.Class) string {
	return cmp.Or(jvm.ImportOf(in.File, class.Name), class.Name)
}

// open records a new pool.
func (r *run) open(source DataSource) *object {
	source.Steps = slices.Clone(source.Steps)
	source.Unclear = source.Unclear || r.loops > 0
	r.alternatives = r.alternatives || r.branches > 0
	o := &object{kind: pool, DataSource: source}
	r.pools = append(r.pools, o)
	return o
}

func (o *object) bind(prefix string) {
	switch {
	case o == nil || prefix == "":
	case strings.ContainsAny(prefix, "$"+model.Hole):
		o.Unclear = true
	case o.kind == properties:
		o.Connection = prefix
	default:
		o.Steps = append(o.Steps, Step{Prefix: prefix})
	}
}

// construct evaluates a constructor's call.
func (r *run) construct(class jvmsource.Type, n *jvmsource.Node, f *frame) *object {
	args := r.evalAll(n.Args, f)
	o := r.create(class, f.class)
	switch {
	case o == nil || len(args) == 0 || o.kind > config || o.kind == wrapper:
	case args[0] != nil && args[0].kind == config:
		o.Steps, o.Unclear = slices.Clone(args[0].Steps), o.Unclear || args[0].Unclear
	case class.Simple() == "DriverManagerDataSource":
		r.set(o, Step{Property: n.Text.As("url"), Value: r.text(n.Args[0], f)})
	default:
		o.Unclear = true
	}
	return o
}

// send evaluates a call on an object and returns its result.
func (r *run) send(o *object, n *jvmsource.Node, f *frame) *object {
	switch n.Name {
	case "initializeDataSourceBuilder":
		return &object{kind: config, DataSource: DataSource{Connection: o.Connection, Unclear: o.Unclear, Steps: slices.Clone(o.Steps)}}
	case "type":
		o.Class = className(n.Arg("value"), f.class)
	case "url", "username":
		if len(n.Args) == 0 {
			return nil
		}
		r.set(o, Step{Property: n.Text, Value: r.text(n.Args[0], f)})
	case "addDataSourceProperty", "addConnectionProperty":
		if len(n.Args) == 2 {
			r.set(o, Step{Property: r.text(n.Args[0], f), Value: r.text(n.Args[1], f), Driver: true})
		}
	case "getDataSource", "lookup":
		if o.kind == directory && len(n.Args) > 0 {
			return r.open(DataSource{JNDI: r.text(n.Args[0], f)})
		}
		return nil
	case "build":
		return r.open(o.DataSource)
	case "configFromPropety", "configFromProperties", "setPoolProperties":
		o.Unclear = true
	}
	if strings.HasPrefix(n.Name, "get") && n.Name != "getObject" {
		return nil
	}
	return o
}

// set records a setter. What a condition guards has no one value, unless that only asks whether there is one.
func (r *run) set(o *object, step Step) {
	switch key, isPlaceholder := strings.CutPrefix(step.Value.String(), "${"); {
	case r.branches <= o.branches:
	case isPlaceholder && r.branches == o.branches+1 && r.tested == step.Value.String() && !strings.Contains(key, ":"):
		step.IfSet = strings.TrimSuffix(key, "}")
	default:
		step.Value = conditional(step.Property)
	}
	switch step.Property.String() {
	case "jndiName":
		r.open(DataSource{JNDI: step.Value})
	case "poolProperties":
		o.Unclear = true
	default:
		o.Steps = append(o.Steps, step)
	}
}

// className reads X.class and X::class.java.
func className(n *jvmsource.Node, in *jvmsource.Class) string {
	var parts []string
	for ; n != nil && (n.Kind == jvmsource.Name || n.Kind == jvmsource.Reference); n = n.On {
		if n.Name != "class" && n.Name != "java" {
			parts = append(parts, n.Name)
		}
	}
	slices.Reverse(parts)
	if len(parts) == 0 || parts[len(parts)-1] >= "a" { // a variable, which mostly holds the default type
		return ""
	}
	return qualified(jvmsource.Type{Name: strings.Join(parts, ".")}, in)
}
