// Package wiring puts a program together as Spring would in one deployment: which beans exist, what is
// injected where, which pool lies behind what, and how the objects of libraries are built.
package wiring

import (
	"sync"

	"poolcheck/internal/jvm"
	"poolcheck/parsers/jvmsource"
)

// Setup is what the settings of a deployment change about the beans.
type Setup struct {
	Pools             int    // JDBC pools
	EmulatedSequences bool   // the database has none, so Hibernate keeps them in tables
	ForcedExecutor    bool   // Boot's executor stays though the application has its own
	FeignPrefix       string // of the Feign clients' settings, if they give any client Feign's Retryer
}

// App is a program as Spring puts it together in one deployment. It is safe for concurrent use, but a fork is not.
type App struct {
	*container
	basis *Answers // in a fork, those that its work rests on
}

// container is what an App and its forks share.
type container struct {
	*jvm.Program
	Setup Setup
	Beans []*Bean

	asking  sync.Mutex
	holds   func(jvm.Condition) bool
	answers Answers

	setUps          jvm.Cache[*jvmsource.Class, []*jvmsource.Method]
	switches        Results[string, jvm.Scoped]
	existing        Results[*Bean, bool]
	implementations Results[*jvmsource.Class, []*jvmsource.Class]
	sources         Results[*Bean, []*Bean]
	managerPools    Results[Injection, string]
}

// New finds a program's beans. holds says which conditions the deployment meets, and is asked only about those that matter.
func New(p *jvm.Program, setup Setup, holds func(jvm.Condition) bool) *App {
	a := &App{container: &container{Program: p, Setup: setup, holds: holds}}
	a.findBeans()
	return a
}
