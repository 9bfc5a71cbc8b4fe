package jvm

import (
	"slices"
	"strings"

	"poolcheck/parsers/jvmsource"
)

// unknownPool starts the name of a pool that we cannot match to a DataSource.
const unknownPool = "?"

var (
	isDataSource = endingIn("DataSource", "DataSourceProxy")
	isManager    = endingIn("TransactionManager")
	// isPlumbing tells the beans that may lie between a DataSource and the code that uses it.
	isPlumbing = endingIn("DataSource", "DataSourceProxy", "TransactionManager", "Factory", "FactoryBean", "Template", "Operations", "JdbcClient", "DSLContext", "Jdbi")
)

// needs returns the plumbing that a @Bean method takes as parameters or calls.
func (a *analysis) needs(b *bean) []*bean {
	var needed []*bean
	class := b.method.Class
	add := func(v variable) {
		kind := strings.TrimPrefix(v.Type.Simple(), "Hikari")
		if kind == "" || !isPlumbing(kind) {
			return
		}
		fits := func(other string) bool { return strings.Contains(other, kind) }
		candidates := slices.DeleteFunc(a.beansOf(fits), func(other *bean) bool { return other == b })
		if other := chooseBean(candidates, a.injectionOf(v)); other != nil {
			needed = append(needed, other)
		}
	}
	body := b.method.Body() // reading it tells which parameters are reassigned
	for _, param := range b.method.Params {
		add(variable{Variable: param, in: class})
	}
	body.Walk(func(n *jvmsource.Node) {
		switch {
		case n.Var != nil || n.On != nil && !isThis(n.On):
		case n.Kind == jvmsource.Name && class.Field(n.Name) != nil:
			add(variable{class.Field(n.Name), class, true})
		case n.Kind == jvmsource.Call:
			if i := slices.IndexFunc(a.beans, func(other *bean) bool { return other.method.Name == n.Name && other.method.Class == class }); i >= 0 {
				needed = append(needed, a.beans[i])
			}
		}
	})
	return needed
}

// sourcesBehind returns the DataSource beans that a bean is or leads to, nearest first.
func (a *analysis) sourcesBehind(b *bean) []*bean {
	return a.sources.get(b, func() []*bean { return a.findSources(b) })
}

func (a *analysis) findSources(b *bean) []*bean {
	beans := []*bean{b}
	for i := 0; i < len(beans); i++ {
		for _, needed := range a.needs(beans[i]) {
			if !slices.Contains(beans, needed) {
				beans = append(beans, needed)
			}
		}
	}
	return slices.DeleteFunc(beans, func(b *bean) bool { return !isDataSource(b.kind) })
}

func (a *analysis) primarySource() *bean {
	return chooseBean(a.beansOf(isDataSource), injection{name: "dataSource"})
}

func (a *analysis) poolBehind(b *bean) string {
	switch sources := a.sourcesBehind(b); {
	case len(sources) == 0 && (a.setup.Pools > 1 || endingIn("MongoTransactionManager", "KafkaTransactionManager", "Neo4jTransactionManager")(b.kind)):
		return unknownPool + b.names[0]
	case len(sources) == 0 || sources[0] == a.primarySource():
		return ""
	default:
		return sources[0].names[0]
	}
}

func (a *analysis) managerPool(wanted injection) string {
	return a.managerPools.get(wanted, func() string { return a.findManagerPool(wanted) })
}

func (a *analysis) findManagerPool(wanted injection) string {
	if manager := chooseBean(a.beansOf(isManager), wanted); manager != nil {
		return a.poolBehind(manager)
	}
	if wanted.qualifier != "" && wanted.qualifier != "transactionManager" {
		return unknownPool + wanted.qualifier
	}
	return ""
}

// poolOf returns the pool behind a JdbcTemplate, an EntityManager or a DataSource.
func (l *lowering) poolOf(n *jvmsource.Node, t typed) string {
	if l.setup.Pools < 2 && len(l.beansOf(isDataSource)) < 2 {
		return ""
	}
	v := l.in.variable(chainStart(n))
	if v.Variable == nil || !v.field || v.Annotation("PersistenceContext").Arg("unitName") != nil {
		return unknownPool
	}
	kind, wanted := strings.TrimPrefix(t.root(), "Hikari"), l.injectionOf(v)
	if built := l.definition(v); built != nil && len(built.Args) == 1 { // new JdbcTemplate(dataSource)
		kind, wanted = "DataSource", l.injectionOf(l.in.inside(v.in).variable(built.Args[0]))
	}
	if b := chooseBean(l.beansOf(endingIn(kind)), wanted); b != nil {
		return l.poolBehind(b)
	}
	if wanted.qualifier != "" {
		return unknownPool
	}
	return ""
}

// repositoryPool finds a repository's pool by the annotation that scans its package.
func (a *analysis) repositoryPool(repository *jvmsource.Class) string {
	if a.setup.Pools < 2 {
		return ""
	}
	for _, class := range a.Classes(AboutDataSources) {
		scan := scoped{class.Annotation("EnableJpaRepositories", "EnableJdbcRepositories", "MapperScan"), a.scope(class)}
		name := scan.text("entityManagerFactoryRef", "transactionManagerRef", "sqlSessionFactoryRef", "sqlSessionTemplateRef").String()
		if name == "" || !scan.scans(repository.File.Package) {
			continue
		}
		if b := a.beanNamed(name); b != nil {
			return a.poolBehind(b)
		}
		return unknownPool
	}
	return ""
}

func (a scoped) scans(name string) bool {
	var packages []string
	for _, text := range a.texts("value", "basePackages") {
		start, _, _ := strings.Cut(text.String(), ".*")
		packages = append(packages, start)
	}
	for _, marker := range a.elements("basePackageClasses") {
		if class := a.scope.classOf(a.scope.typeOf(marker)); class != nil {
			packages = append(packages, class.File.Package)
		}
	}
	if len(packages) == 0 {
		packages = []string{a.scope.class.File.Package}
	}
	return slices.ContainsFunc(packages, func(start string) bool { return strings.HasPrefix(name+".", start+".") })
}

// routes reports whether the primary DataSource picks among several pools at run time.
func (a *analysis) routes() bool {
	primary := a.primarySource()
	return a.setup.Pools > 1 && primary != nil && len(a.sourcesBehind(primary)) > 2
}

// unusedPools returns the DataSource beans that lie behind none of the pools that requests use.
func (a *analysis) unusedPools(used map[string]bool) []string {
	primary, sources := a.primarySource(), a.beansOf(isDataSource)
	for pool := range used {
		if strings.HasPrefix(pool, unknownPool) {
			return nil
		}
	}
	var reached []*bean
	for _, b := range sources {
		if b == primary || used[b.names[0]] {
			reached = append(reached, a.sourcesBehind(b)...)
		}
	}
	var unused []string
	for _, b := range sources {
		if primary != nil && !slices.Contains(reached, b) {
			unused = append(unused, b.names[0])
		}
	}
	return unused
}
