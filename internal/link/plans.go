package link

import (
	"path"
	"slices"

	"poolcheck/internal/database"
	"poolcheck/internal/model"
	"poolcheck/internal/platform/image"
	"poolcheck/internal/platform/unread"
	"poolcheck/internal/proxy"
	"poolcheck/internal/source"
	"poolcheck/internal/spring"
)

// planSite works out what each part of a plan is.
func (l *linker) planSite(plan *model.Plan) *site {
	d := &model.Deployment{Name: plan.Name, Environment: plan.Environment, Platform: plan.Platform, File: plan.File}
	d.Add(plan.Remarks)
	nodes := slices.Concat(source.Map(plan.Workloads, func(w *model.Workload) []*node { return l.workloadNodes(plan, d, *w) })...)
	for _, p := range plan.Proxies {
		nodes = append(nodes, &node{namespace: p.Namespace, hosts: p.Hosts, proxy: p})
	}
	for _, managed := range plan.Databases {
		nodes = append(nodes, &node{namespace: managed.Namespace, hosts: managed.Hosts, database: database.FromManaged(managed)})
	}
	for _, managed := range plan.Poolers {
		nodes = append(nodes, &node{namespace: managed.Namespace, hosts: managed.Hosts, pooler: database.PoolerFromManaged(managed)})
	}
	if plan.Platform == model.Compose {
		nodes = mergeClones(nodes)
	}
	s := newSite(d, nodes)
	s.aliases = plan.Aliases
	for _, n := range nodes {
		l.chooseProfileByHost(s, n)
	}
	return s
}

// workloadNodes returns what runs in a container: nothing that we model, one thing, or a service with its own proxy.
func (l *linker) workloadNodes(plan *model.Plan, d *model.Deployment, w model.Workload) []*node {
	n := &node{workload: &w, namespace: w.Namespace, hosts: w.Hosts}
	module, remarks := l.identify(&w)
	n.remarks = remarks
	if module == nil {
		n.database, n.pooler = database.FromWorkload(l.Tree, &w), database.PoolerFromWorkload(l.Tree, &w)
		if n.database != nil || n.pooler != nil {
			return []*node{n}
		}
		module = spring.MountedModule(l.Tree, &w)
	}
	front := proxy.FromWorkload(l.Tree, &w)
	switch {
	case module != nil:
		l.launch(n, module, d, plan.Platform, nil)
		if front != nil {
			return []*node{n, {workload: &w, namespace: w.Namespace, hosts: w.Hosts, proxy: front}}
		}
	case front != nil:
		n.proxy = front
	default:
		// What we do not model cannot be at fault, but it may stand in a request's way.
		n.remarks, n.client = model.Remarks{}, database.ClientOf(&w)
		if product := unread.Proxy(&w); product != "" {
			n.remarks.Skip(model.AboutDeadline, w.At, "%s is a proxy whose timeouts are not read", product)
		}
	}
	return []*node{n}
}

// identify completes a workload from its Dockerfile and returns the module that it runs, if any.
func (l *linker) identify(w *model.Workload) (*model.Module, model.Remarks) {
	if w.Build != nil {
		remarks := image.Complete(l.Tree, w)
		return l.modules.ofBuild(w), remarks
	}
	module := l.modules.ofName(w, path.Dir(w.At.File))
	built := l.images().forModule(module)
	if module == nil {
		built = l.images().forName(w)
	}
	if built != nil {
		w.Build = built.Build
	}
	return module, image.Complete(l.Tree, w)
}

// launch resolves a module's service for a node. profiles, if not nil, stand in for those that its files activate.
func (l *linker) launch(n *node, module *model.Module, d *model.Deployment, platform model.Platform, profiles []string) {
	declared := l.declared.forService(d, module)
	if l.Profiles != nil {
		profiles = l.Profiles
	} else if declared.Profiles != nil {
		profiles = declared.Profiles
	}
	n.service = spring.Service(l.Tree, module, spring.Launch{
		Workload: n.workload, Profiles: profiles, Variables: declared.Variables,
		Kubernetes: platform == model.Kubernetes || platform == model.Kustomize || platform == model.Helm,
	})
	n.proxy = n.service.Gateway
	if w := n.workload; w != nil && !n.shelved {
		n.service.DeployedBy, n.service.Instances, n.service.Batch, n.service.Liveness = w.DeployedBy, w.Instances, w.Batch, w.Liveness
	}
}

// chooseProfileByHost handles an image whose profile is chosen when it is built. If the committed
// development profile cannot reach its database here, and exactly one other profile can, that one runs.
func (l *linker) chooseProfileByHost(s *site, n *node) {
	reaches := func(service *model.Service) bool {
		return len(service.Pools) > 0 && !isLocal(service.Pools[0].Target.Host) && len(s.find(service.Pools[0].Target.Address, n, isStore)) > 0
	}
	service := n.service
	if service == nil || len(service.Pools) == 0 || !slices.ContainsFunc(service.Profiles, IsDevelopment) || reaches(service) {
		return
	}
	committed := spring.ActiveProfiles(l.Tree, service.Module, nil)
	if !slices.Equal(committed, service.Profiles) || l.Profiles != nil || l.declared.forService(s.Deployment, service.Module).Profiles != nil {
		return
	}
	var fitting []*node
	for _, profile := range filter(spring.Profiles(l.Tree, service.Module), func(p string) bool { return !IsDevelopment(p) }) {
		trial := *n
		if l.launch(&trial, service.Module, s.Deployment, s.Platform, []string{profile}); reaches(trial.service) {
			fitting = append(fitting, &trial)
		}
	}
	if trial := only(fitting); trial != nil {
		trial.service.Instances = service.Instances
		*n = *trial
		s.pair(service.Name + " with profile " + n.service.Profiles[0] + ", the one that names this deployment's database")
	}
}

// mergeClones makes instances of one service out of the Compose services that are copies of it.
func mergeClones(nodes []*node) []*node {
	var merged []*node
	first := map[*model.Module][]*node{}
	for _, n := range nodes {
		if n.service == nil {
			merged = append(merged, n)
			continue
		}
		module := n.service.Module
		i := slices.IndexFunc(first[module], func(other *node) bool { return alike(other.service, n.service) })
		if i < 0 {
			merged, first[module] = append(merged, n), append(first[module], n)
			continue
		}
		kept := first[module][i]
		kept.hosts, kept.clones = slices.Concat(kept.hosts, n.hosts), append(kept.clones, n)
		instances := &kept.service.Instances
		instances.Steady, instances.Peak = addClone(instances.Steady, n.service.Instances.Steady, n), addClone(instances.Peak, n.service.Instances.Peak, n)
	}
	for _, siblings := range first {
		for _, n := range siblings {
			if len(siblings) > 1 {
				n.service.Name = n.workload.Name
			}
		}
	}
	return merged
}

func addClone(count, more model.Count, clone *node) model.Count {
	sum := model.Count{V: count.V + more.V, Origin: count.Origin}
	if !count.Known() || !more.Known() {
		return model.Count{}
	}
	if !count.Written() || count.Key == "" {
		at := clone.workload.At
		at.Width = 0
		sum.Origin = model.Origin{Kind: model.Stated, Pos: at}
	}
	return sum
}

func alike(a, b *model.Service) bool {
	return slices.Equal(a.Profiles, b.Profiles) && a.Server.Threads.V == b.Server.Threads.V && a.Server.VirtualThreads.V == b.Server.VirtualThreads.V &&
		a.Server.KeepAlive.V == b.Server.KeepAlive.V && a.TransactionTimeout.V == b.TransactionTimeout.V && len(a.Faults) == len(b.Faults) &&
		slices.EqualFunc(a.Pools, b.Pools, func(p, q *model.Pool) bool {
			return p.Size.V == q.Size.V && p.Wait.V == q.Wait.V && p.MaxLifetime.V == q.MaxLifetime.V && p.SocketTimeout.V == q.SocketTimeout.V &&
				p.Target.Address == q.Target.Address && p.Target.Name == q.Target.Name && p.Target.User == q.Target.User
		})
}
