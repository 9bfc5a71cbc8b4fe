package link

import (
	"maps"
	"path"
	"slices"

	"poolcheck/internal/config"
	"poolcheck/internal/database"
	"poolcheck/internal/model"
	"poolcheck/internal/source"
)

// declarations is poolcheck.toml with its names resolved.
type declarations struct {
	config.Config
	tree    *source.Tree
	index   *moduleIndex
	modules map[string][]*model.Module // by the name of a [services.NAME] table
	used    map[string]bool            // the database names that matched a server
	servers map[string]bool            // the names that a declared database could have matched
	wanted  []model.Text               // the databases that a service names but one of its deployments lacks
	fault   error
}

func (l *linker) resolveDeclarations() *declarations {
	d := &declarations{Config: l.Config, tree: l.Tree, index: l.modules, modules: map[string][]*model.Module{}, used: map[string]bool{}, servers: map[string]bool{}}
	for _, scope := range d.scopes(nil, true) {
		for _, service := range scope.Services {
			name := service.Name.String()
			if module := l.modules.byDir[path.Clean(name)]; module != nil {
				d.modules[name] = []*model.Module{module}
			} else {
				d.modules[name] = l.modules.named(name)
			}
		}
	}
	return d
}

// means reports whether a [services.NAME] table is about a module.
func (d *declarations) means(table config.Service, module *model.Module) bool {
	name := table.Name.String()
	return slices.Contains(d.modules[name], module) || name == module.Artifact && d.index.isForeign(module)
}

// checkServiceNames rejects a table that is about no module, and about none of the images that the plans run.
func (d *declarations) checkServiceNames(planned []*site) {
	var foreign []string
	for _, s := range planned {
		for _, n := range s.nodes {
			if n.service != nil && d.index.isForeign(n.service.Module) {
				foreign = append(foreign, n.service.Handle)
			}
		}
	}
	for _, scope := range d.scopes(nil, true) {
		for _, table := range scope.Services {
			if name := table.Name.String(); len(d.modules[name]) == 0 && !slices.Contains(foreign, name) && d.rejects(table.Name) {
				d.reject("service", table.Name, slices.Concat(d.index.names(), foreign))
			}
		}
	}
}

// rejects reports whether a name that matches nothing would be the run's fault.
func (d *declarations) rejects(name model.Text) bool {
	return d.fault == nil && (!d.Wider || !name.Pos().Valid())
}

func (d *declarations) reject(kind string, name model.Text, known []string) {
	if d.rejects(name) {
		d.fault = model.Faultf(name.Pos(), "%v", config.Unknown(kind, name.String(), known))
	}
}

// unused returns the first name in poolcheck.toml that matched nothing.
func (d *declarations) unused() error {
	names := d.wanted
	for _, scope := range d.scopes(nil, true) {
		for _, declared := range scope.Databases {
			names, d.servers[declared.Name.String()] = append(names, declared.Name), true
		}
	}
	for _, name := range names {
		if !d.used[name.String()] && d.rejects(name) {
			d.reject("database", name, filter(slices.Sorted(maps.Keys(d.servers)), func(known string) bool { return known != name.String() }))
		}
	}
	return d.fault
}

// scopes returns what applies to a deployment, weakest first. A nil one gets only the top level, unless all is set.
func (d *declarations) scopes(deployment *model.Deployment, all bool) []config.Scope {
	scopes := []config.Scope{d.Scope}
	for _, environment := range d.Environments {
		if all || deployment != nil && Named(deployment, environment.Name.String()) {
			scopes = append(scopes, environment.Scope)
		}
	}
	return scopes
}

func (d *declarations) names(scope config.Scope, module *model.Module) bool {
	return slices.ContainsFunc(scope.Services, func(s config.Service) bool { return d.means(s, module) })
}

// forService merges what is declared for a module in a deployment, which may be nil.
func (d *declarations) forService(deployment *model.Deployment, module *model.Module) config.Service {
	var merged config.Service
	for _, scope := range d.scopes(deployment, false) {
		for _, s := range scope.Services {
			if d.means(s, module) {
				merged = overlay(merged, s)
			}
		}
	}
	return merged
}

func overlay(base, over config.Service) config.Service {
	if over.Profiles == nil {
		over.Profiles = base.Profiles
	}
	if !over.Database.Present() {
		over.Database = base.Database
	}
	over.Instances = overlayInstances(base.Instances, over.Instances)
	over.ProxyTimeout, over.ClientTimeout = over.ProxyTimeout.Or(base.ProxyTimeout), over.ClientTimeout.Or(base.ClientTimeout)
	over.ConnectionsPerThread, over.Bulkhead = over.ConnectionsPerThread.Or(base.ConnectionsPerThread), over.Bulkhead.Or(base.Bulkhead)
	over.Load = model.Load{
		RequestsPerSecond: over.Load.RequestsPerSecond.Or(base.Load.RequestsPerSecond),
		HoldTime:          over.Load.HoldTime.Or(base.Load.HoldTime),
		RequestTime:       over.Load.RequestTime.Or(base.Load.RequestTime),
	}
	over.Variables = slices.Concat(base.Variables, over.Variables)
	return over
}

// overlayInstances keeps a rollout's surge in proportion when only the steady count is replaced.
func overlayInstances(base, over model.Instances) model.Instances {
	if !over.Steady.Known() {
		return model.Instances{Steady: base.Steady, Peak: over.Peak.Or(base.Peak)}
	}
	if !over.Peak.Known() && base.Peak.Known() {
		over.Peak = over.Steady
		if steady := base.Steady.V; steady > 0 && base.Peak.V > steady {
			// Rounded down, since a surge of one in a small count need not grow with it.
			over.Peak.V = over.Steady.V + max(1, over.Steady.V*(base.Peak.V-steady-1)/steady)
			over.Peak.Kind, over.Peak.Note = model.Assumed, "the rollout's surge on the declared count"
		}
	}
	return over
}

func (d *declarations) applyToServices(s *site) {
	for _, service := range s.Services {
		declared := d.forService(s.Deployment, service.Module)
		service.Instances = overlayInstances(service.Instances, declared.Instances)
		service.ProxyTimeout, service.ClientTimeout = declared.ProxyTimeout, declared.ClientTimeout
		service.ConnectionsPerThread, service.Bulkhead, service.Load = declared.ConnectionsPerThread, declared.Bulkhead, declared.Load
	}
}

func (d *declarations) databaseNames(s *site) []string {
	var names []string
	for _, scope := range d.scopes(s.Deployment, false) {
		for _, declared := range scope.Databases {
			names = append(names, declared.Name.String())
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// store returns the server that a service's "database" key names: one of the deployment's, or a declared one.
func (d *declarations) store(s *site, name model.Text, target model.Target) *node {
	if own := filter(s.nodes, func(n *node) bool { return n.goesBy(name.String()) }); len(own) > 0 {
		d.used[name.String()] = true
		return own[0]
	}
	if slices.Contains(d.databaseNames(s), name.String()) {
		return s.declare(name.String(), model.Address{}, target.Engine)
	}
	d.wanted = append(d.wanted, name)
	return nil
}

// databaseNamedBy returns the declared database that has the name of a target's host or database, or "".
func (d *declarations) databaseNamedBy(s *site, target model.Target) string {
	if isKnown(target.Host) {
		d.servers[target.Host] = true
	}
	names := d.databaseNames(s)
	for _, name := range []string{target.Host, target.Name} {
		if slices.Contains(names, name) {
			return name
		}
	}
	return ""
}

// soleStore gives the one declared database that nothing names, or of several the main one, to whatever
// has no server. Distinct hosts stay distinct servers.
func (d *declarations) soleStore(s *site, target model.Target) *node {
	names := filter(d.databaseNames(s), func(name string) bool { return !d.isNamed(s, name) })
	if names = prefer(names, func(name string) bool { return name == config.MainDatabase }); len(names) != 1 {
		return nil
	}
	if !isKnown(target.Host) {
		target.Address = model.Address{}
	}
	return s.declare(names[0], target.Address, target.Engine)
}

func (d *declarations) isNamed(s *site, name string) bool {
	return slices.ContainsFunc(s.nodes, func(n *node) bool {
		return len(n.hosts) > 0 && n.goesBy(name) ||
			n.service != nil && d.forService(s.Deployment, n.service.Module).Database.String() == name ||
			slices.ContainsFunc(n.targets(), func(t *model.Target) bool { return t.Host == name || t.Name == name })
	})
}

func (n *node) goesBy(name string) bool {
	return isStore(n) && slices.Contains(n.hosts, name) || n.database != nil && n.database.Name == name
}

// declare adds a server that only poolcheck.toml knows, once for each name and address.
func (s *site) declare(name string, address model.Address, engine model.Engine) *node {
	key := borrowKey{declared: name, address: address}
	if s.borrowed[key] == nil {
		server := database.Declared(engine, model.Pos{})
		server.Name = name
		s.borrowed[key] = &node{database: server}
		s.add(s.borrowed[key])
	}
	return s.borrowed[key]
}

func (d *declarations) applyToDatabase(s *site, n *node) {
	d.servers[n.database.Name] = true
	names := d.databaseNames(s)
	// The one declared database, which nothing names, describes the deployment's one server. If that has a
	// name of its own, any other but "main" is more likely a slip.
	isRival := func(other *node) bool { return other != n && isServer(other) }
	sole := len(names) == 1 && !slices.ContainsFunc(s.nodes, isRival) && !d.isNamed(s, names[0]) &&
		(len(n.hosts) == 0 || names[0] == config.MainDatabase)
	for _, scope := range d.scopes(s.Deployment, false) {
		for _, declared := range scope.Databases {
			if sole || n.goesBy(declared.Name.String()) {
				d.used[declared.Name.String()] = true
				d.describe(n.database, declared)
			}
		}
	}
}

func (d *declarations) describe(server *model.Database, declared config.Database) {
	var described *model.Database
	if file := declared.ConfigFile; file.Present() && !d.tree.Has(file.String()) {
		d.reject("file", file, database.Files(d.tree))
	} else if file.Present() {
		described = database.FromFile(d.tree, file.String())
	} else if declared.InstanceClass.Present() {
		described = database.FromClass(declared.InstanceClass, server.Engine)
	}
	if described != nil {
		described.Name, described.OtherClients, described.Relay = server.Name, server.OtherClients, server.Relay
		*server = *described
	}
	if declared.MaxConnections.Known() {
		server.MaxConnections, server.MaxAtBest = declared.MaxConnections, 0
	}
	if declared.IdleTimeout.Known() {
		server.Relay = &model.Relay{Product: "the network", Idle: declared.IdleTimeout}
	}
	server.OtherClients, server.Cores = declared.OtherClients.Or(server.OtherClients), declared.Cores.Or(server.Cores)
}
