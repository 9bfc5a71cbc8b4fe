package database

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"poolcheck/internal/daemon"
	"poolcheck/internal/model"
	"poolcheck/internal/platform/image"
	"poolcheck/internal/source"
	"poolcheck/parsers/ini"
)

// bouncerImage is how one family of images makes a pgbouncer.ini of its variables.
type bouncerImage struct {
	owner            string
	prefix           string            // before the upper-case keys
	host, port, name string            // the variables that name the database
	alias            string            // the name that it offers without that variable
	stock            map[string]string // where its defaults differ from PgBouncer's
	inis             []string          // a file here replaces all of that
}

var bouncerImages = []bouncerImage{
	{
		owner: "bitnami", prefix: "PGBOUNCER_", host: "POSTGRESQL_HOST", port: "POSTGRESQL_PORT", name: "PGBOUNCER_DATABASE", alias: "postgres",
		stock: map[string]string{"ignore_startup_parameters": "extra_float_digits"},
		inis:  []string{"/bitnami/pgbouncer/conf/pgbouncer.ini", "/opt/bitnami/pgbouncer/conf/pgbouncer.ini"},
	},
	{
		owner: "edoburu", host: "DB_HOST", port: "DB_PORT", name: "DB_NAME", alias: "*",
		stock: map[string]string{"listen_port": "5432", "ignore_startup_parameters": "extra_float_digits"},
		inis:  []string{"/etc/pgbouncer/pgbouncer.ini"},
	},
	{
		prefix: "PGBOUNCER_", host: "DATABASES_HOST", port: "DATABASES_PORT", name: "DATABASES_CLIENT_SIDE_DBNAME", alias: "*",
		inis: []string{"/etc/pgbouncer/pgbouncer.ini"},
	},
}

// PoolerFromWorkload returns the PgBouncer that a workload runs, or nil.
func PoolerFromWorkload(tree *source.Tree, w *model.Workload) *model.Pooler {
	ref := image.Of(w)
	named := strings.Contains(ref.Name, "pgbouncer") && !strings.Contains(ref.Name, "exporter")
	mentions := func(m model.Mount) bool { return strings.Contains(m.Target, "pgbouncer") }
	if !named && (strings.Contains(ref.Name, "exporter") || !slices.ContainsFunc(w.Mounts, mentions)) {
		return nil
	}
	family := bouncerImages[slices.IndexFunc(bouncerImages, func(f bouncerImage) bool { return strings.Contains(ref.Repository, f.owner) })]
	var version model.Version
	if v := model.ParseVersion(ref.Tag); named && v.Major == 1 && v.Minor > 0 {
		version = v
	}
	b := newBouncer(tree, tree.Mounted(w.Mounts), version, w.At)
	switch file := b.mainFile(w, family); {
	case file != "":
		b.load(file, model.Pos{})
	case named:
		b.setVariables(w, family)
	default:
		return nil
	}
	pooler := b.pooler(w.Name)
	pooler.Instances = w.Instances.Steady
	return pooler
}

func (b *bouncer) mainFile(w *model.Workload, family bouncerImage) string {
	var names []string
	for _, word := range slices.Concat(w.Entrypoint, w.Command) {
		if path.Ext(word.String()) == ".ini" {
			names = append(names, daemon.Resolve("/"+w.WorkDir, word.String()))
		}
	}
	for _, name := range append(names, family.inis...) {
		if _, found := b.Find(name); found {
			return name
		}
	}
	if len(names) > 0 {
		b.settings.Doubt("its pgbouncer.ini is not in the repository")
	}
	return ""
}

func (b *bouncer) setVariables(w *model.Workload, family bouncerImage) {
	if len(w.HiddenEnv) > 0 {
		b.settings.Doubt("a variable that is not in the repository may set it")
	}
	prefixes := []string{family.prefix}
	if family.owner == "" && !w.Env.Get(family.host).Present() {
		// An image that we do not know is most often a copy of edoburu's or Bitnami's.
		prefixes, family.host = []string{"", "PGBOUNCER_"}, cmp.Or(firstSet(w.Env, "DB_HOST", "POSTGRESQL_HOST"), family.host)
		b.settings.Doubt("the image may bring its own settings")
	}
	for key, value := range family.stock {
		b.settings.Set(key, model.TextAt(value, model.Origin{Kind: model.Default, Pos: w.At, Note: "the image's default"}))
	}
	for _, variable := range w.Env {
		for _, prefix := range prefixes {
			key, found := strings.CutPrefix(variable.Name.String(), prefix)
			if _, exists := pgBouncerSystem.Key(strings.ToLower(key), b.version); found && exists && variable.Value.Len() > 0 {
				b.settings.Set(strings.ToLower(key), variable.Value)
			}
		}
	}
	if port := w.Env.Get("PGBOUNCER_PORT"); family.owner == "bitnami" && port.Len() > 0 {
		b.settings.Set("listen_port", port)
	}
	b.databases = family.databases(w)
}

func firstSet(env model.Variables, names ...string) string {
	for _, name := range names {
		if env.Get(name).Len() > 0 {
			return name
		}
	}
	return ""
}

func (f bouncerImage) databases(w *model.Workload) []databaseLine {
	var lines []databaseLine
	add := func(alias string, host, port model.Text) {
		if host.Len() == 0 {
			host = model.Unresolved(w.At, "no variable names the pooler's database")
		}
		pairs := model.Variables{{Name: model.Literal("host"), Value: host}, {Name: model.Literal("port"), Value: port}}
		if alias == "" || strings.Contains(alias, model.Hole) {
			alias = "*"
		}
		lines = append(lines, databaseLine{alias, pairs})
	}
	if urls := w.Env.Get(firstSet(w.Env, "DATABASE_URLS", "DATABASE_URL")); urls.Len() > 0 {
		for _, written := range urls.Split(",") {
			target, _ := urlTarget(written)
			add(target.Name, model.Literal(target.Host), model.Literal(strconv.Itoa(cmp.Or(target.Port, 5432))))
		}
		return lines
	}
	for _, variable := range w.Env {
		if name := variable.Name.String(); name == "DATABASES" || strings.HasPrefix(name, "PGBOUNCER_DSN_") {
			for _, line := range variable.Value.Split(",") {
				alias, pairs, _ := line.Cut("=")
				lines = append(lines, databaseLine{alias.TrimSpace().String(), ini.Pairs(pairs)})
			}
		}
	}
	host := w.Env.Get(f.host)
	if f.owner == "bitnami" && host.Len() == 0 {
		host = model.Literal("postgresql")
	}
	if host.Len() > 0 || len(lines) == 0 {
		alias := w.Env.Get(f.name).String()
		if f.owner == "bitnami" {
			alias = cmp.Or(alias, w.Env.Get("POSTGRESQL_DATABASE").String())
		}
		add(cmp.Or(alias, f.alias), host, w.Env.Get(f.port))
	}
	return lines
}

var rdsProxySystem = daemon.System{
	Name: "RDS Proxy",
	Keys: []daemon.Key{
		{Name: "max_connections_percent", Default: "100"},
		{Name: "connection_borrow_timeout", Default: "120", Unit: time.Second},
		{Name: "idle_client_timeout", Default: "1800", Unit: time.Second},
	},
	Count:    daemon.Decimal,
	Duration: fractional,
}

// rdsProxyLifetime is when RDS Proxy ends every client connection.
const rdsProxyLifetime = 24 * time.Hour

// PoolerFromManaged returns RDS Proxy, or the PgBouncer that an operator runs.
func PoolerFromManaged(m *model.ManagedPooler) *model.Pooler {
	if m.Provider == model.RDS || m.Provider == model.Aurora {
		return rdsProxy(m)
	}
	b := newBouncer(nil, source.Container{}, model.Version{}, m.At)
	b.settings.Set("listen_port", model.Literal("5432"))
	for _, parameter := range m.Parameters {
		b.settings.Set(parameter.Name.String(), parameter.Value)
	}
	b.databases = []databaseLine{{"*", model.Variables{{Name: model.Literal("host"), Value: model.Literal(cmp.Or(m.Target, model.Hole))}}}}
	pooler := b.pooler(m.Name)
	pooler.Instances = m.Instances
	pooler.IgnoredParameters = append(pooler.IgnoredParameters, "extra_float_digits", "options") // CloudNativePG always adds these
	return pooler
}

func rdsProxy(m *model.ManagedPooler) *model.Pooler {
	s := rdsProxySystem.Settings(model.Version{}, m.At)
	for _, parameter := range m.Parameters {
		s.Set(parameter.Name.String(), parameter.Value)
	}
	// pgjdbc's first SET pins a client to its server connection, so none is shared.
	mode := model.DefaultOf(model.SessionMode, rdsProxySystem.Name, "", m.At)
	return &model.Pooler{
		Name: m.Name, Product: rdsProxySystem.Name, At: m.At, Instances: m.Instances,
		ClientIdle: s.Duration("idle_client_timeout"), ClientLifetime: model.DefaultOf(rdsProxyLifetime, rdsProxySystem.Name, "", m.At),
		PercentOfServer: s.Count("max_connections_percent"),
		Backends:        []*model.Backend{{Alias: "*", Target: model.Address{Host: m.Target}, Mode: mode}},
		Remarks:         model.Remarks{Faults: s.Check()},
	}
}
