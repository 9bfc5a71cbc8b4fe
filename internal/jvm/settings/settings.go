// Package settings finds the settings that a module makes in code: its DataSource beans, what it
// does to its server, and where it takes properties from. Values are constants or placeholders.
package settings

import (
	"poolcheck/internal/jvm"
	"poolcheck/internal/model"
	"poolcheck/internal/source"
)

// Facts are the settings in one module's code.
type Facts struct {
	DataSources []*DataSource
	Customizers []Customizer // of the web server
	Timeouts    []Customizer // of transaction managers and JdbcTemplates

	Excluded        []string // the auto-configurations of data sources that it switches off
	ConfigName      model.Text
	Defaults        model.Variables
	PropertySources []model.Text
}

// Customizer is a method that calls setters on something that Boot would otherwise configure.
type Customizer struct {
	Conditions     []jvm.Condition
	Setters        model.Variables // by property name, as in "maxThreads"
	VirtualThreads model.Pos       // where it hands the server's requests to virtual threads
	FollowsBoot    bool            // it does so under a condition, which we take to be Boot's own switch
}

// Read returns the facts of a module. Callers share them.
func Read(tree *source.Tree, module *model.Module) *Facts {
	p := jvm.Read(tree, module)
	return jvm.Memo(p, func() *Facts { return read(p) })
}

func read(p *jvm.Program) *Facts {
	facts := &Facts{DataSources: dataSources(p)}
	for _, class := range p.Classes(jvm.AboutDataSources) {
		facts.readExclusions(class)
	}
	for _, class := range p.Classes(jvm.AboutServer) {
		facts.Customizers = append(facts.Customizers, customizers(p, class, serverProperties)...)
	}
	for _, class := range p.Classes(jvm.AboutDefaultTimeouts) {
		facts.Timeouts = append(facts.Timeouts, customizers(p, class, timeoutProperties)...)
	}
	for _, class := range p.Classes(jvm.AboutDefaults) {
		facts.readLaunch(p, class)
	}
	return facts
}
