package link

import (
	"fmt"
	"path"
	"slices"

	"poolcheck/internal/model"
	"poolcheck/internal/platform/aws"
	"poolcheck/internal/proxy"
	"poolcheck/internal/source"
)

// Limits on following proxies, far above what real deployments have.
const (
	maxHops       = 6
	maxOuterPaths = 16 // into one proxy
)

// router holds the routes of one deployment.
type router struct {
	*site
	inbound map[*node][]edge
	byName  map[string][]*node // services, by the name under which they register
	outer   map[*node][]model.Path
}

// connectProxies gives every service the paths by which requests reach it.
func (l *linker) connectProxies(s *site) {
	r := &router{site: s, inbound: map[*node][]edge{}, byName: map[string][]*node{}, outer: map[*node][]model.Path{}}
	services := filter(s.nodes, func(n *node) bool {
		return n.service != nil && n.service.Server.Kind != model.NoServer && !n.service.Batch
	})
	for _, n := range services {
		name := squeezed(n.service.Name)
		r.byName[name] = append(r.byName[name], n)
	}
	for _, n := range s.nodes {
		if n.proxy == nil {
			continue
		}
		for _, route := range n.proxy.Routes {
			for _, target := range r.targets(n, route, services) {
				r.connect(n, route, target)
			}
		}
	}
	if exposed := filter(services, func(n *node) bool { return len(r.inbound[n]) == 0 }); len(exposed) > 0 {
		r.connectLoose(l.looseProxies(), exposed, services)
	}
	for _, n := range services {
		n.service.Paths = r.pathsTo(n, nil)
	}
}

func (r *router) connect(from *node, route *model.Route, to *node) {
	if edges := r.inbound[to]; len(edges) == 0 || edges[len(edges)-1].route != route {
		r.inbound[to] = append(edges, edge{from, route})
	}
}

func (r *router) targets(from *node, route *model.Route, services []*node) []*node {
	var targets []*node
	for _, address := range route.Targets {
		found := r.find(address, from, takesHTTP)
		if from.service != nil && len(found) == 0 { // a gateway finds services by discovery
			found = r.byName[squeezed(address.Host)]
			if address.Host == "*" {
				found = services
			}
		}
		targets = append(targets, filter(found, func(n *node) bool { return n != from })...)
	}
	return targets
}

// pathsTo follows routes outwards from a node. inner holds the nodes already on the way, so that a loop ends.
func (r *router) pathsTo(n *node, inner []*node) []model.Path {
	var paths []model.Path
	inner = append(inner, n)
	for _, e := range ordinary(r.inbound[n]) {
		if slices.Contains(inner, e.from) {
			continue
		}
		outer, found := r.outer[e.from]
		if !found && len(inner) < maxHops {
			outer = r.pathsTo(e.from, inner)
			outer = outer[:min(len(outer), maxOuterPaths)]
			r.outer[e.from] = outer
		}
		if len(outer) == 0 {
			outer = []model.Path{{}}
		}
		for _, way := range outer {
			paths = append(paths, model.Path{Hops: append(slices.Clip(way.Hops), e.route)})
		}
	}
	return paths
}

// findLooseProxies returns the proxies that files configure but that nothing deploys, or deploys apart from their targets.
func (l *linker) findLooseProxies() []*model.Proxy {
	loaded := map[string]bool{}
	for _, s := range l.planned {
		taken := s.runsService() || IsDevelopment(s.Environment)
		for _, n := range s.nodes {
			if n.proxy != nil && (taken || !s.leadsOutside(n.proxy)) {
				loaded[n.proxy.At.File] = true
				for _, file := range n.proxy.Files {
					loaded[file] = true
				}
			}
		}
	}
	loose := slices.Concat(proxy.Loose(l.Tree), aws.AttributeFiles(l.Tree))
	for _, built := range l.images().all {
		// A configuration that a Dockerfile writes exists in no file of its own.
		if p := proxy.FromWorkload(l.Tree, built.workload); p != nil && built.module == nil && p.At.File == built.workload.Build.Dockerfile {
			loose = append(loose, p)
		}
	}
	return filter(loose, func(p *model.Proxy) bool {
		return !loaded[p.At.File] && !slices.ContainsFunc(p.Files, func(file string) bool { return loaded[file] }) && !IsDevelopment(p.At.File)
	})
}

func (s *site) leadsOutside(p *model.Proxy) bool {
	return slices.ContainsFunc(p.Routes, func(route *model.Route) bool {
		return slices.ContainsFunc(route.Targets, func(a model.Address) bool { return isKnown(a.Host) && len(s.hosts[a.Host]) == 0 })
	})
}

func proxyDir(p *model.Proxy) string { return path.Dir(p.At.File) }

// connectLoose puts each service that no route reaches behind the nearest loose proxies that can mean it.
func (r *router) connectLoose(loose []*model.Proxy, exposed, services []*node) {
	nodes := map[*model.Proxy]*node{}
	for _, n := range exposed {
		routes := map[*model.Proxy][]*model.Route{}
		for _, p := range loose {
			routes[p] = r.looseRoutes(p, n, services)
		}
		// A proxy that does not parse has no routes, and must not pass for absent.
		candidates := filter(loose, func(p *model.Proxy) bool {
			return len(routes[p]) > 0 || len(p.Routes) == 0 && len(p.Faults) > 0 && n.shelved
		})
		for _, p := range nearest(n.dir(), candidates, proxyDir) {
			if nodes[p] == nil {
				nodes[p] = &node{proxy: p}
				r.add(nodes[p])
			}
			for _, route := range routes[p] {
				r.connect(nodes[p], route, n)
				r.pair(fmt.Sprintf("%s with %s", n.service.Name, p.At.File))
			}
		}
	}
}

// looseRoutes returns the routes of a loose proxy that lead to a service: by name, else by port, else as the only candidate.
func (r *router) looseRoutes(p *model.Proxy, n *node, services []*node) []*model.Route {
	leading := func(leads func(model.Address) bool) []*model.Route {
		return filter(p.Routes, func(route *model.Route) bool { return slices.ContainsFunc(route.Targets, leads) })
	}
	if named := leading(func(a model.Address) bool { return n.answersTo(a.Host) }); len(named) > 0 {
		return named
	}
	if !n.shelved && r.Platform != model.Compose {
		return nil
	}
	common := commonDir(n.dir(), proxyDir(p))
	rivals := filter(services, func(other *node) bool { return other != n && source.Within(other.dir(), common) })
	free := func(a model.Address) bool {
		return !slices.ContainsFunc(services, func(other *node) bool { return other.answersTo(a.Host) }) && !isCompanion(a.Host) &&
			(n.shelved || len(r.hosts[a.Host]) == 0)
	}
	byPort := leading(func(a model.Address) bool {
		return free(a) && n.publishes(a.Port) && !slices.ContainsFunc(rivals, func(other *node) bool { return other.publishes(a.Port) })
	})
	if len(byPort) > 0 || len(rivals) > 0 {
		return byPort
	}
	if !n.shelved { // a deployment script fills in the published port of the colour that is live
		return leading(func(a model.Address) bool {
			return len(n.workload.Ports) > 0 && (!isKnown(a.Host) || isLocal(a.Host) && a.Port == 0)
		})
	}
	return filter(p.Routes, func(route *model.Route) bool {
		return len(route.Targets) == 0 || slices.ContainsFunc(route.Targets, func(a model.Address) bool { return free(a) && mayBeJava(a) })
	})
}

func (n *node) answersTo(host string) bool {
	name := squeezed(host)
	return isKnown(host) && (slices.Contains(n.hosts, host) ||
		name == squeezed(n.service.Name) || name == squeezed(n.service.Module.Artifact) || name == squeezed(path.Base(n.dir())))
}

// mayBeJava reports whether an address that matches nothing looks like an application server's, not a site's or a front end's.
func mayBeJava(a model.Address) bool {
	const first, last = 8000, 9999
	return !isKnown(a.Host) || a.Port >= first && a.Port <= last || (a.Port == 0 || a.Port == 80) && path.Ext(a.Host) == ""
}
