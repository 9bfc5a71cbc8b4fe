package settings

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// DataSource is a pool that a bean builds, or a bean that wraps other data sources.
type DataSource struct {
	Name       string
	At         model.Pos
	Conditions []jvm.Condition
	Primary    bool
	Additional bool // it is no default candidate, so Boot still builds its own

	Wrapper bool // it is no pool: it routes to, or stands in front of, others
	Lazy    bool // a wrapper that takes a connection at the first statement
	Unclear bool // the code does more to it than we can follow

	Class      string     // its type; empty where the classpath decides
	JNDI       model.Text // the name under which the container provides it
	Connection string     // the prefix of the DataSourceProperties that give its URL, user and type
	Steps      []Step     // weakest first
}

// Step configures a pool: it binds a prefix onto it, or sets one property.
type Step struct {
	Prefix   string
	Property model.Text // as in "maximumPoolSize", or a driver's parameter
	Value    model.Text
	Driver   bool   // Property is the driver's
	IfSet    string // the step is taken only where this key is set
}

// beans are the @Bean methods of the classes that deal with data sources.
type beans struct {
	*jvm.Program
	classes []*jvmsource.Class
	methods []*jvmsource.Method
}

func dataSources(p *jvm.Program) []*DataSource {
	b := &beans{Program: p, classes: p.Classes(jvm.AboutDataSources)}
	for _, class := range b.classes {
		for _, method := range class.Methods {
			if method.Annotation("Bean") != nil {
				b.methods = append(b.methods, method)
			}
		}
	}
	var found []*DataSource
	for _, class := range b.classes {
		if p.Annotated(&class.Declaration, class, "Component", "Service", "Repository").Found() && p.Extends(class, dataSourceBases...) {
			found = append(found, &DataSource{
				Name: jvm.Decapitalize(class.Name), At: class.Text.Pos(), Conditions: p.Conditions(class, nil), Primary: class.Annotation("Primary") != nil, Wrapper: true,
			})
		}
	}
	for _, method := range b.methods {
		if isDataSource(method.Returns.Simple()) || method.Returns.Name == "" {
			found = append(found, b.builtBy(method)...)
		}
	}
	return found
}

// dataSourceBases are what an application's own DataSource extends.
var dataSourceBases = []string{"AbstractRoutingDataSource", "DelegatingDataSource", "LazyConnectionDataSourceProxy", "AbstractDataSource", "DataSource"}

func isDataSource(class string) bool {
	return (strings.HasSuffix(class, "DataSource") || strings.HasSuffix(class, "DataSourceProxy")) && !strings.HasPrefix(class, "JR") ||
		class == "JndiObjectFactoryBean" || class == "AtomikosDataSourceBean"
}

// builtBy runs a bean's method and returns the data sources that it leaves behind.
func (b *beans) builtBy(method *jvmsource.Method) []*DataSource {
	r := &run{beans: b, steps: maxSteps}
	result := r.bean(method)
	switch {
	case len(r.pools) == 0 && result == nil && method.Returns.Name == "":
		return nil
	case r.alternatives && len(r.pools) > 1, len(r.pools) == 0 && result == nil:
		r.pools = []*object{{kind: pool, DataSource: DataSource{Unclear: true}}}
	}
	var sources []*DataSource
	for i, built := range r.pools {
		if built.Name = beanName(method); len(r.pools) > 1 {
			built.Name += "#" + strconv.Itoa(i+1)
		}
		built.Unclear = built.Unclear || r.steps < 0 || b.HasOtherConditions(method)
		sources = append(sources, &built.DataSource)
	}
	if result != nil && result.kind == wrapper {
		sources = append(sources, &DataSource{Name: beanName(method), Wrapper: true, Lazy: result.Lazy})
	}
	for _, source := range sources {
		source.At, source.Conditions = method.Text.Pos(), b.Conditions(method.Class, method)
		source.Primary = method.Annotation("Primary") != nil
		source.Additional = b.Scope(method.Class).Evaluate(method.Annotation("Bean").Arg("defaultCandidate", "autowireCandidate")).String() == "false"
	}
	return sources
}

func beanName(method *jvmsource.Method) string {
	for _, name := range method.Annotation("Bean").Arg("value", "name").Elements() {
		if name.Kind == jvmsource.String {
			return name.Text.String()
		}
	}
	return method.Name
}

// prefixOf returns what @ConfigurationProperties binds to a declaration, or "".
func (b *beans) prefixOf(d *jvmsource.Declaration, in *jvmsource.Class) string {
	return b.Scope(in).Evaluate(d.Annotation("ConfigurationProperties").Arg("value", "prefix")).String()
}

// injected returns the method of the bean that Spring gives to a parameter or field, or nil.
func (b *beans) injected(v *jvmsource.Variable, in *jvmsource.Class) *jvmsource.Method {
	candidates := slices.DeleteFunc(slices.Clone(b.methods), func(m *jvmsource.Method) bool { return m.Returns.Simple() != v.Type.Simple() })
	name := cmp.Or(b.Scope(in).Evaluate(v.Annotation("Qualifier").Arg("value")).String(), v.Name)
	for _, chosen := range []func(*jvmsource.Method) bool{
		func(m *jvmsource.Method) bool {
			return v.Annotation("Qualifier") == nil && m.Annotation("Primary") != nil
		},
		func(m *jvmsource.Method) bool { return beanName(m) == name },
		func(*jvmsource.Method) bool { return len(candidates) == 1 },
	} {
		if i := slices.IndexFunc(candidates, chosen); i >= 0 {
			return candidates[i]
		}
	}
	return nil
}
