package spring

import (
	"cmp"
	"slices"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/internal/source"
	"poolcheck/internal/spring/audit"
	"poolcheck/internal/spring/keys"
	"poolcheck/parsers/jdbcurl"
)

const (
	dataSourcePrefix = "spring.datasource"
	dynamicPrefix    = dataSourcePrefix + ".dynamic"
	r2dbcPrefix      = "spring.r2dbc"
	bootPoolName     = "dataSource"
)

// jdbcPools are the pools that Boot binds, in the order in which it prefers them.
var jdbcPools = []*keys.Group{&keys.Druid, &keys.Hikari, &keys.TomcatJDBC, &keys.DBCP2}

// resolvePools finds the pools as Boot's auto-configuration and the application's beans make them.
func (r *resolution) resolvePools() {
	beans := r.dataSourceBeans()
	switch jndi := r.env.Get(dataSourcePrefix + ".jndi-name"); {
	case r.usesDynamic():
		r.buildDynamic()
	case displacesBoot(beans), !r.Module.UsesBoot && r.Module.Build.Valid():
	case jndi.Present():
		r.buildJNDI(bootPoolName, jndi, jndi.Pos())
		r.unbindPools(audit.Reason{At: jndi.Pos(), Why: "the DataSource comes from JNDI", Help: "set the pool in the container's <Resource>"})
	case !r.usesR2DBC():
		r.buildBootPool()
	}
	r.buildBeans(beans)
	if r.usesR2DBC() {
		r.buildR2DBC()
	}
	if len(r.Pools) == 0 {
		r.buildResources()
	}
	r.reportUnreadPools()
}

func (r *resolution) buildBootPool() {
	class := r.env.Get(dataSourcePrefix + ".type")
	group := r.bootPoolGroup(class.String())
	if group == nil || r.excludesDataSource() && (group != &keys.Druid || !r.loadsDruidStarter() && !r.classpath.open()) {
		return
	}
	if r.hasDeadDruidStarter() {
		r.usage.Unbind(&keys.Druid, deadDruidStarter)
	}
	recipe := recipe{name: bootPoolName, at: r.block(dataSourcePrefix + ".url"), group: group, connection: dataSourcePrefix}
	recipe.layers = []layer{r.under(group.Prefix)}
	reason := audit.Reason{At: class.Pos(), Why: "the pool is " + group.System, Instead: group}
	switch {
	case group == &keys.OtherPool:
		recipe.at, recipe.layers, recipe.doubt = class.Pos(), nil, "poolcheck does not know the pool that "+dataSourcePrefix+".type names"
	case !r.boot.AtLeast(1, 4): // the pool's keys had no block of their own
		recipe.layers = []layer{r.under(dataSourcePrefix)}
	case group == &keys.Unpooled, group == &keys.Druid && !r.loadsDruidStarter() && !r.classpath.open():
		recipe.layers = []layer{given(nil, class.Pos())}
		r.unbindPools(audit.Reason{At: class.Pos(), Why: "Boot binds no keys to the class that " + dataSourcePrefix + ".type names", Help: "add that pool's starter, or remove the type"})
	case class.Present() || !r.classpath.open():
		r.unbindPools(reason)
	}
	pool := r.build(recipe)
	pool.Lazy = strings.EqualFold(r.env.Get(dataSourcePrefix+".connection-fetch").String(), "lazy")
	if group == &keys.TomcatJDBC && !r.env.Has(group.Prefix+".test-on-borrow") {
		pool.Validates = true
	}
}

// bootPoolGroup chooses as Boot does: the Druid starter, then the named class, then the classpath.
func (r *resolution) bootPoolGroup(class string) *keys.Group {
	if r.loadsDruidStarter() && !r.excludes("DruidDataSourceAutoConfigure") {
		return &keys.Druid
	}
	if class != "" {
		return cmp.Or(keys.PoolOf(class), &keys.OtherPool)
	}
	// With a URL and a driver, some library must bring the pool.
	if group := r.poolOnClasspath(); group != nil || !r.classpath.open() && (!r.hasServerDriver() || !r.env.Has(dataSourcePrefix+".url")) {
		return group
	}
	for _, group := range []*keys.Group{&keys.Hikari, &keys.Druid, &keys.TomcatJDBC, &keys.DBCP2} {
		if r.hasBelow(group.Prefix) {
			return group
		}
	}
	if r.hasBelow(dataSourcePrefix) {
		return &keys.Hikari
	}
	return nil
}

func (r *resolution) poolOnClasspath() *keys.Group {
	switch {
	case r.classpath.hasHikari() && !r.boot.AtLeast(2, 0) && !r.classpath.excludes("tomcat-jdbc"):
		return &keys.TomcatJDBC // what the starters brought then
	case r.classpath.hasHikari():
		return &keys.Hikari
	case r.classpath.has("tomcat-jdbc"):
		return &keys.TomcatJDBC
	case r.classpath.has("commons-dbcp2"):
		return &keys.DBCP2
	}
	return nil
}

func (r *resolution) excludesDataSource() bool { return r.excludes("DataSourceAutoConfiguration") }

// excludes reports whether an auto-configuration is switched off.
func (r *resolution) excludes(class string) bool {
	return slices.Contains(r.code.Excluded, class) || slices.ContainsFunc(r.env.List("spring.autoconfigure.exclude"), func(name model.Text) bool {
		return strings.HasSuffix(name.String(), "."+class)
	})
}

// unbindPools records why Boot's prefixes reach no pool, but for those that a recipe binds.
func (r *resolution) unbindPools(reason audit.Reason) {
	for _, group := range jdbcPools {
		r.usage.Unbind(group, reason)
	}
}

func (r *resolution) usesR2DBC() bool {
	return (r.classpath.has(r2dbcLibraries...) || r.classpath.open() && r.hasBelow(r2dbcPrefix)) && !r.excludes("R2dbcAutoConfiguration")
}

func (r *resolution) buildR2DBC() {
	recipe := recipe{name: "connectionFactory", at: r.block(r2dbcPrefix + ".url"), group: &keys.R2DBC, connection: r2dbcPrefix}
	recipe.layers = []layer{r.under(keys.R2DBC.Prefix)}
	url := r.env.Get(r2dbcPrefix + ".url")
	if parsed, _ := jdbcurl.Parse(url); parsed.Pooled {
		recipe.layers = []layer{given(exactly(&keys.R2DBC, parsed.Parameters, false), url.Pos())}
		r.refusePoolKeys(url)
	} else if r.isOff(keys.R2DBC.Prefix + ".enabled") {
		return
	}
	r.unbindPools(audit.Reason{Why: "with R2DBC, Boot builds no JDBC pool", Instead: &keys.R2DBC})
	r.build(recipe)
}

func (r *resolution) refusePoolKeys(url model.Text) {
	for _, key := range keys.R2DBC.Keys {
		if name := keys.Join(keys.R2DBC.Prefix, key.Name); r.env.Has(name) && r.boot.AtLeast(2, 7) {
			fault := r.fault(model.Fatal, model.Origin{Pos: r.env.Definitions(name)[0].At(), Key: name, Via: []model.Pos{url.Pos()}},
				"%s together with an r2dbc:pool: URL stops start-up", name)
			fault.Help = "drop pool: from the URL"
			return
		}
	}
}

func (r *resolution) usesDynamic() bool {
	return (r.classpath.has(dynamicLibraries...) || r.classpath.open()) && r.hasBelow(dynamicPrefix+".datasource") && !r.isOff(dynamicPrefix+".enabled")
}

// buildDynamic makes the pools of baomidou's dynamic-datasource, which prefers Druid.
func (r *resolution) buildDynamic() {
	primary := cmp.Or(r.env.Get(dynamicPrefix+".primary").String(), "master")
	names := r.env.Children(dynamicPrefix + ".datasource")
	if i := slices.Index(names, primary); i > 0 {
		names[0], names[i] = names[i], names[0]
	}
	if len(names) > model.MaxPools {
		names = names[:model.MaxPools]
		r.Skip(model.AboutEverything, r.block(dynamicPrefix+".datasource.name"), "%s has more than the limit of %d data sources", r.Name, model.MaxPools)
	}
	for _, name := range names {
		own := dynamicPrefix + ".datasource." + name
		group, section := keys.PoolOf(cmp.Or(r.env.Get(own+".type").String(), r.env.Get(dataSourcePrefix+".type").String())), ".hikari"
		if group == &keys.Druid || group == nil && (r.classpath.has("druid*") || r.classpath.open() && r.hasBelow(dynamicPrefix+".druid")) {
			group, section = &keys.Druid, ".druid"
		} else {
			group = &keys.Hikari
		}
		layers := []layer{r.under(own + section), r.shortNames(own + section), r.under(dynamicPrefix + section), r.shortNames(dynamicPrefix + section)}
		r.build(recipe{name: name, at: r.block(own + ".url"), group: group, layers: layers, connection: own})
	}
	// Its keys are its own, and more than the pools'.
	r.usage.Bound = slices.DeleteFunc(r.usage.Bound, func(b audit.Binding) bool { return b.Group.Pool != "" })
	r.unbindPools(audit.Reason{Why: "dynamic-datasource builds the pools", Help: "move the keys below " + dynamicPrefix})
}

// shortNames reads the names that dynamic-datasource has for two keys of HikariCP.
func (r *resolution) shortNames(prefix string) layer {
	var values model.Variables
	for _, pair := range [][2]string{{"max-pool-size", "maximumPoolSize"}, {"min-idle", "minimumIdle"}} {
		if value := r.env.Get(prefix + "." + pair[0]); value.Present() {
			values = append(values, model.Variable{Name: model.Literal(pair[1]), Value: value})
		}
	}
	return given(values, model.Pos{})
}

// reportUnreadPools records a Gap where there are signs of a pool that we did not find.
func (r *resolution) reportUnreadPools() {
	switch {
	case r.hasBelow("spring.shardingsphere"):
		r.Skip(model.AboutEverything, r.block("spring.shardingsphere.datasource"), "the pools that ShardingSphere builds are not read")
	case len(r.Pools) > 0:
	case !r.Module.UsesBoot && (r.hasServerDriver() || r.classpath.has("spring-jdbc", "spring-orm", "spring-data-jpa", "hibernate-c*")),
		r.excludesDataSource() && definesDataSourceInXML(r.tree):
		r.Skip(model.AboutEverything, r.At, "%s uses a database, but no DataSource bean or Tomcat <Resource> shows its pool; Spring's and Hibernate's XML are not read", r.Name)
	}
}

type xmlDataSource bool

func definesDataSourceInXML(tree *source.Tree) bool {
	found, _ := source.Memo(tree, "", func() (xmlDataSource, error) {
		return xmlDataSource(slices.ContainsFunc(tree.WithExt(".xml"), func(file string) bool {
			if !model.ContainsAny(strings.ToLower(file), "spring", "context", "datasource") {
				return false
			}
			text, _ := tree.Read(file) // nothing says that the file is needed
			return strings.Contains(text.String(), "<bean ") && strings.Contains(text.String(), `DataSource"`)
		})), nil
	})
	return bool(found)
}

// block is where a key is, or would be, written.
func (r *resolution) block(key string) model.Pos {
	if at := r.env.Block(key); at.Valid() {
		return at
	}
	return r.At
}
