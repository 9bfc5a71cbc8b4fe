// Package activity joins what a service's code does with the settings that size it.
package activity

import (
	"path"
	"slices"
	"strings"
	"time"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/jvm/walk"
	"poolcheck/internal/jvm/wiring"
	"poolcheck/internal/model"
	"poolcheck/internal/spring/environment"
)

// handlingMode can make Hibernate release the connection that open-in-view would hold.
const handlingMode = "spring.jpa.properties.hibernate.connection.handling_mode"

type binder struct {
	env     *environment.Environment
	service *model.Service
	workers map[*flow.Workers]*model.Workers
	caps    map[*flow.Cap]*model.Cap
}

// Bind fills service.Activity. The service's module, pools, server, open-in-view and liveness probe must be set.
func Bind(program *jvm.Program, env *environment.Environment, service *model.Service) {
	b := &binder{env: env, service: service, workers: map[*flow.Workers]*model.Workers{}, caps: map[*flow.Cap]*model.Cap{}}
	launch := b.launch()
	facts := walk.Analyze(program, launch, func(c jvm.Condition) bool { return holds(env, c) })
	activity := &service.Activity
	activity.Read, activity.Streams, activity.Pinnings = program.HasSource(), facts.Streams, facts.Pinnings
	for _, workers := range facts.Workers {
		activity.Workers = append(activity.Workers, b.group(workers))
	}
	b.bindNestings(facts.Nestings)
	b.bindTransactions(facts.Transactions)
	b.bindRemoteCalls(facts.RemoteCalls)
	b.bindRetries(facts.Retries)
	b.bindHandlers(facts)
	if facts.Probe.Valid() {
		service.DatabaseProbes = append(service.DatabaseProbes, model.DatabaseProbe{Path: service.Liveness.Asked(), Origin: model.Origin{Kind: model.Stated, Pos: facts.Probe}})
	}
	for i, pool := range service.Pools {
		if program.OnlyWorks() || i > 0 && (slices.Contains(facts.UnusedPools, pool.Name) || facts.ByName && !selects(facts.Selected, pool.Name)) {
			activity.UnusedPools = append(activity.UnusedPools, pool)
		}
	}
	if program.OnlyWorks() && launch.VirtualThreads && launch.Pools > 0 && service.Server.Kind != model.NoServer {
		var remarks model.Remarks
		remarks.Skip(model.AboutCode, service.Server.VirtualThreads.Pos, "virtual threads are on, but the source has no request handler, so those of its libraries are not counted")
		service.Gaps = append(service.Gaps, remarks.Gaps...)
	}
	if !activity.Read {
		b.bindStoredJobs()
	}
	service.Gaps = slices.Concat(service.Gaps, facts.Gaps, program.Gaps())
}

// selects reports whether any of the names may mean a pool of dynamic-datasource. That of a group, such as slave, means slave_1 too.
func selects(names []string, pool string) bool {
	group, _, _ := strings.Cut(pool, "_")
	return slices.ContainsFunc(names, func(name string) bool { return name == pool || name == group || name == wiring.UnknownPool })
}

func (b *binder) launch() walk.Launch {
	s := b.service
	launch := walk.Launch{
		Setup:          wiring.Setup{ForcedExecutor: b.is("spring.task.execution.mode", "force") && s.Module.Boot.V.AtLeast(3, 5), FeignPrefix: b.retryingFeignPrefix()},
		VirtualThreads: s.Server.VirtualThreads.V && !s.Server.Reactive,
		OpenInView:     s.OpenInView.V && !strings.Contains(strings.ToUpper(b.env.Get(handlingMode).String()), "RELEASE"),
		Probe:          b.ownProbe(),
	}
	for _, pool := range s.Pools {
		if pool.Kind != model.R2DBC {
			launch.Pools++
		}
	}
	if launch.Pools > 0 {
		primary := s.Pools[0]
		launch.LazyConnections = primary.Lazy || b.is("spring.jpa.properties.hibernate.connection.provider_disables_autocommit", "true")
		launch.EmulatedSequences = primary.Target.Engine == model.MySQL && !b.is("spring.jpa.hibernate.use-new-id-generator-mappings", "false")
	}
	return launch
}

// ownProbe returns the path under which the controllers see the liveness probe, or "" if it is none of theirs.
func (b *binder) ownProbe() string {
	probe := b.service.Liveness
	if probe == nil || !probe.Path.Known() || strings.Contains(probe.Path.String(), "actuator") {
		return ""
	}
	rest, below := strings.CutPrefix(probe.Asked(), path.Join("/", b.env.Get("server.servlet.context-path").String()))
	if !below || rest == "" {
		return ""
	}
	return path.Join("/", rest)
}

// pool returns the pool of a DataSource bean, or nil where the service has none of that name.
func (b *binder) pool(name string) *model.Pool {
	for _, pool := range b.service.Pools {
		if name == "" || pool.Name == name {
			return pool
		}
	}
	return nil
}

func (b *binder) bindNestings(nestings []*walk.Nesting) {
	for _, n := range nestings {
		if pool := b.pool(n.Pool); pool != nil {
			b.service.Activity.Nestings = append(b.service.Activity.Nestings, model.Nesting{
				At: n.At, Cause: n.Cause, Pool: pool, Connections: n.Connections, TableIDs: n.TableIDs, Unsure: n.Unsure, Entries: b.entries(n.Entries),
			})
		}
	}
}

func (b *binder) entries(entries []walk.Entry) []model.Entry {
	var bound []model.Entry
	for _, entry := range entries {
		caps := slices.DeleteFunc(slices.Clone(entry.Caps), func(c *flow.Cap) bool { return c.PerLoan })
		bound = append(bound, model.Entry{Workers: b.group(entry.Workers), Cap: b.tightest(caps), Chain: entry.Chain})
	}
	return bound
}

func (b *binder) bindTransactions(transactions []*walk.Transaction) {
	for _, t := range transactions {
		seconds := b.count(t.Timeout, "@Transactional(timeout)")
		if pool := b.pool(t.Pool); pool != nil && seconds.Known() && seconds.V >= 0 { // -1 leaves the default
			timeout := model.Duration{V: model.Scale(float64(seconds.V), time.Second), Origin: seconds.Origin}.In(time.Second)
			b.service.Activity.Transactions = append(b.service.Activity.Transactions, model.Transaction{Timeout: timeout, Pool: pool, ByRequest: t.ByRequest})
		}
	}
}
