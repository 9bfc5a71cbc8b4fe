// Package spring works out what a Spring or Tomcat application makes of its files, its launch and
// its code: its server, its pools and its timeouts.
package spring

import (
	"sync"

	"poolcheck/internal/jvm"
	"poolcheck/internal/model"
	"poolcheck/internal/source"
	"poolcheck/internal/spring/activity"
	"poolcheck/internal/spring/audit"
)

// Launch says how an application is started.
type Launch struct {
	Workload   *model.Workload // nil: nothing deploys it
	Profiles   []string        // unless nil, it replaces spring.profiles.active
	Variables  model.Variables // declared; above the workload's
	Kubernetes bool
	Served     string // the folder that its config server serves, if the repository holds it

	// RemoteTypes says, by qualified type name, whether calls on that type go to another system.
	RemoteTypes map[string]bool
}

// Service returns a module as it runs under a launch. It is safe to call concurrently.
func Service(tree *source.Tree, module *model.Module, launch Launch) *model.Service {
	r := resolve(tree, module, launch)
	var once sync.Once
	r.FollowCode = func(extent model.Extent) {
		once.Do(func() { activity.Bind(jvm.Read(tree, module), r.env, r.Service, launch.RemoteTypes, extent) })
	}
	r.Faults = append(r.Faults, audit.Ineffective(tree, module, r.workload, r.env, r.usage)...)
	r.Add(r.env.Remarks)
	return r.Service
}
