// Package activity joins what a service's code does with the settings that size it.
package activity

import (
	"path"
	"slices"
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/beans"
	"poolcheck/internal/jvm/catalog"
	"poolcheck/internal/jvm/detect"
	"poolcheck/internal/jvm/walk"
	"poolcheck/internal/model"
	"poolcheck/internal/spring/environment"
	"poolcheck/internal/spring/keys"
)

const hibernateKeys = "spring.jpa.properties.hibernate."

type binder struct {
	env     *environment.Environment
	service *model.Service
	workers map[*walk.Workers]*model.Workers
	caps    map[*walk.Cap]*model.Cap
}

// Bind fills service.Activity. The service's module, pools, server, open-in-view and liveness probe must be set.
// remoteTypes says of some types whether calls on them go to another system.
func Bind(
	program *jvm.Program, env *environment.Environment, service *model.Service, remoteTypes map[string]bool,
	extent model.Extent,
) {
	b := &binder{
		env: env, service: service, workers: map[*walk.Workers]*model.Workers{}, caps: map[*walk.Cap]*model.Cap{},
	}
	launch := b.launch()
	facts := detect.Analyze(program, launch, SettingsOf(env), remoteTypes, extent)
	activity := &service.Activity
	activity.Read = program.HasSource()
	activity.Pinnings = facts.Pinnings
	if facts.ViewAt.Valid() && facts.OpenInView != service.OpenInView.V {
		service.OpenInView = model.Flag{
			V:      facts.OpenInView,
			Origin: model.Origin{Kind: model.Stated, Pos: facts.ViewAt},
		}
	}
	b.bindWorkers(facts.Workers)
	b.bindHazards(facts)
	b.bindClients(facts.Clients)
	b.bindRetries(facts.Retries)
	b.bindHandlers(facts)
	if facts.Probe.Valid() {
		origin := model.Origin{Kind: model.Stated, Pos: facts.Probe}
		service.DatabaseProbes = append(
			service.DatabaseProbes,
			model.DatabaseProbe{Path: service.Liveness.Asked(), Origin: origin},
		)
	}
	for i, pool := range service.Pools {
		if program.OnlyWorks() || i > 0 && isUnused(facts, pool.Name) {
			activity.UnusedPools = append(activity.UnusedPools, pool)
		}
	}
	if program.OnlyWorks() && launch.VirtualThreads && launch.Pools > 0 && service.Server.Kind != model.NoServer {
		service.Skip(model.AboutCode, service.Server.VirtualThreads.Pos,
			"virtual threads are on, but the source has no request handler, so those of its libraries are not counted")
	}
	service.Gaps = slices.Concat(service.Gaps, facts.Gaps, program.Gaps())
}

// isUnused reports whether no request reaches a pool. In dynamic-datasource the name of a group, such as slave, means
// slave_1 too.
func isUnused(facts *detect.Facts, pool string) bool {
	group, _, _ := strings.Cut(pool, "_")
	selected := slices.ContainsFunc(facts.Selected, func(name beans.Pool) bool {
		return string(name) == pool || string(name) == group || !name.Known()
	})
	return slices.Contains(facts.UnusedPools, beans.Pool(pool)) || facts.ByName && !selected
}

func (b *binder) launch() detect.Launch {
	s := b.service
	handling := strings.ToUpper(b.env.Get(hibernateKeys + "connection.handling_mode").String())
	launch := detect.Launch{Probe: b.ownProbe(), Launch: walk.Launch{
		ForcedExecutor:   b.is("spring.task.execution.mode", "force") && s.Module.Boot.V.AtLeast(3, 5),
		FeignPrefix:      keys.FeignPrefix(s.Module.Boot.V),
		VirtualThreads:   s.Server.VirtualThreads.V && !s.Server.Reactive,
		OpenInView:       s.OpenInView.V,
		ReleasesAtCommit: strings.Contains(handling, "RELEASE"),
		LazyHibernate:    b.is(hibernateKeys+"connection.provider_disables_autocommit", "true"),
		NoQuartz:         slices.ContainsFunc(b.env.List("spring.autoconfigure.exclude"), isQuartz),
	}}
	for _, pool := range s.Pools {
		if pool.Kind != model.R2DBC {
			launch.Pools++
		}
	}
	if launch.Pools > 0 {
		primary := s.Pools[0]
		launch.LazyPool = primary.Lazy
		launch.EmulatedSequences = primary.Target.Engine == model.MySQL &&
			!b.is("spring.jpa.hibernate.use-new-id-generator-mappings", "false")
	}
	return launch
}

func isQuartz(class model.Text) bool {
	return strings.Contains(class.String(), catalog.QuartzConfiguration)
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
func (b *binder) pool(name beans.Pool) *model.Pool {
	for _, pool := range b.service.Pools {
		if pool.Kind != model.R2DBC && (name == beans.PrimaryPool || pool.Name == string(name)) {
			return pool
		}
	}
	return nil
}

// site sizes the threads that get to a place.
func (b *binder) site(s detect.Site) model.Site {
	site := s.Site
	for _, way := range s.Ways {
		caps := slices.DeleteFunc(slices.Clone(way.Caps), func(c *walk.Cap) bool { return c.PerLoan })
		site.Entries = append(site.Entries, model.Entry{
			Workers: b.group(way.Workers),
			Cap:     b.tightest(caps),
			Chain:   way.Chain,
			Doubt:   way.Doubt,
			Filter:  way.Filter,
		})
	}
	return site
}
