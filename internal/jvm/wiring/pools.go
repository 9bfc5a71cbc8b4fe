package wiring

import (
	"slices"
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// UnknownPool starts the name of a pool that we cannot match to a DataSource.
const UnknownPool = "?"

var (
	// IsDataSource tells those beans by their types.
	IsDataSource = jvm.EndingIn("DataSource", "DataSourceProxy")
	// IsManager tells transaction managers.
	IsManager = jvm.EndingIn("TransactionManager")
	// isPlumbing tells the beans that may lie between a DataSource and the code that uses it.
	isPlumbing = jvm.EndingIn("DataSource", "DataSourceProxy", "TransactionManager", "Factory", "FactoryBean", "Template", "Operations", "JdbcClient", "DSLContext", "Jdbi")
)

// needs returns the plumbing that a @Bean method takes as parameters or calls.
func (a *App) needs(b *Bean) []*Bean {
	var needed []*Bean
	class := b.Method.Class
	add := func(v jvm.Variable) {
		kind := strings.TrimPrefix(v.Type.Simple(), "Hikari")
		if kind == "" || !isPlumbing(kind) {
			return
		}
		fits := func(other string) bool { return strings.Contains(other, kind) }
		candidates := slices.DeleteFunc(a.BeansOf(fits), func(other *Bean) bool { return other == b })
		if other := ChooseBean(candidates, a.InjectionOf(v)); other != nil {
			needed = append(needed, other)
		}
	}
	body := b.Method.Body() // reading it tells which parameters are reassigned
	for _, param := range b.Method.Params {
		add(jvm.Variable{Variable: param, In: class})
	}
	body.Walk(func(n *jvmsource.Node) {
		switch {
		case n.Var != nil || n.On != nil && !jvm.IsThis(n.On):
		case n.Kind == jvmsource.Name && class.Field(n.Name) != nil:
			add(jvm.Variable{Variable: class.Field(n.Name), In: class, Field: true})
		case n.Kind == jvmsource.Call:
			if i := slices.IndexFunc(a.Beans, func(other *Bean) bool { return other.Method.Name == n.Name && other.Method.Class == class }); i >= 0 {
				needed = append(needed, a.Beans[i])
			}
		}
	})
	return needed
}

// sourcesBehind returns the DataSource beans that a bean is or leads to, nearest first.
func (a *App) sourcesBehind(b *Bean) []*Bean {
	return a.sources.Get(a, b, func(a *App) []*Bean { return a.findSources(b) })
}

func (a *App) findSources(b *Bean) []*Bean {
	beans := []*Bean{b}
	for i := 0; i < len(beans); i++ {
		for _, needed := range a.needs(beans[i]) {
			if !slices.Contains(beans, needed) {
				beans = append(beans, needed)
			}
		}
	}
	return slices.DeleteFunc(beans, func(b *Bean) bool { return !IsDataSource(b.Kind) })
}

func (a *App) primarySource() *Bean {
	return ChooseBean(a.BeansOf(IsDataSource), Injection{Name: "dataSource"})
}

// PoolBehind names the pool that a bean is or leads to. The primary one is "".
func (a *App) PoolBehind(b *Bean) string {
	switch sources := a.sourcesBehind(b); {
	case len(sources) == 0 && (a.Setup.Pools > 1 || model.HasAnySuffix(b.Kind, "MongoTransactionManager", "KafkaTransactionManager", "Neo4jTransactionManager")):
		return UnknownPool + b.names[0]
	case len(sources) == 0 || sources[0] == a.primarySource():
		return ""
	default:
		return sources[0].names[0]
	}
}

// ManagerPool names the pool of a transaction manager.
func (a *App) ManagerPool(wanted Injection) string {
	return a.managerPools.Get(a, wanted, func(a *App) string { return a.findManagerPool(wanted) })
}

func (a *App) findManagerPool(wanted Injection) string {
	if manager := ChooseBean(a.BeansOf(IsManager), wanted); manager != nil {
		return a.PoolBehind(manager)
	}
	if wanted.Qualifier != "" && wanted.Qualifier != "transactionManager" {
		return UnknownPool + wanted.Qualifier
	}
	return ""
}

// RepositoryPool finds a repository's pool by the annotation that scans its package.
func (a *App) RepositoryPool(repository *jvmsource.Class) string {
	if a.Setup.Pools < 2 {
		return ""
	}
	for _, class := range a.Classes(jvm.AboutDataSources) {
		scan := jvm.Scoped{Node: class.Annotation("EnableJpaRepositories", "EnableJdbcRepositories", "MapperScan"), Scope: a.Scope(class)}
		name := scan.Value("entityManagerFactoryRef", "transactionManagerRef", "sqlSessionFactoryRef", "sqlSessionTemplateRef").String()
		if name == "" || !scans(scan, repository.File.Package) {
			continue
		}
		if b := a.BeanNamed(name); b != nil {
			return a.PoolBehind(b)
		}
		return UnknownPool
	}
	return ""
}

func scans(a jvm.Scoped, name string) bool {
	var packages []string
	for _, text := range a.Values("value", "basePackages") {
		start, _, _ := strings.Cut(text.String(), ".*")
		packages = append(packages, start)
	}
	for _, marker := range a.Elements("basePackageClasses") {
		if class := a.Scope.ClassOf(a.Scope.TypeOf(marker)); class != nil {
			packages = append(packages, class.File.Package)
		}
	}
	if len(packages) == 0 {
		packages = []string{a.Scope.Class.File.Package}
	}
	return slices.ContainsFunc(packages, func(start string) bool { return strings.HasPrefix(name+".", start+".") })
}

// Routes reports whether the primary DataSource picks among several pools at run time.
func (a *App) Routes() bool {
	primary := a.primarySource()
	return a.Setup.Pools > 1 && primary != nil && len(a.sourcesBehind(primary)) > 2
}

// SelectsByName reports whether the pools are dynamic-datasource's, which have no beans.
func (a *App) SelectsByName() bool { return a.Libraries.Dynamic && a.Setup.Pools > 1 }

// UnusedPools returns the DataSource beans that lie behind none of the pools that requests use.
func (a *App) UnusedPools(used map[string]bool) []string {
	primary, sources := a.primarySource(), a.BeansOf(IsDataSource)
	for pool := range used {
		if strings.HasPrefix(pool, UnknownPool) {
			return nil
		}
	}
	var reached []*Bean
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
