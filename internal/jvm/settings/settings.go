// Package settings finds the settings that a module makes in code: its DataSource beans, what it
// does to its server, and where it takes properties from. Values are constants or placeholders.
package settings

import (
	"slices"
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/model"
	"poolcheck/internal/source"
	"poolcheck/parsers/jvmsource"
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
}

// Read returns the facts of a module. Callers share them.
func Read(tree *source.Tree, module *model.Module) *Facts {
	facts, _ := source.Memo(tree, module.Dir+"\x00"+strings.Join(module.Sources, "\x00"), func() (*Facts, error) {
		p := jvm.Read(tree, module)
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
		return facts, nil
	})
	return facts
}

// serverProperties lists the setters that matter in a method that customizes the web server.
func serverProperties(method *jvmsource.Method) []string {
	customizes := func(t jvmsource.Type) bool {
		return strings.HasSuffix(t.Name, "Customizer") || strings.HasSuffix(t.Name, "WebServerFactory")
	}
	if !customizes(method.Returns) && method.Name != "customize" && (method.Returns.Name != "" || !method.Class.File.Kotlin) {
		return nil
	}
	return []string{"maxThreads", "maxConnections", "acceptCount", "connectionTimeout", "keepAliveTimeout", "executor", "threadPool"}
}

// timeoutProperties lists the setters that matter in a bean of a transaction manager or a JdbcTemplate.
func timeoutProperties(method *jvmsource.Method) []string {
	switch {
	case method.Annotation("Bean") == nil:
	case strings.HasSuffix(method.Returns.Name, "TransactionManager"):
		return []string{"defaultTimeout"}
	case strings.HasSuffix(method.Returns.Name, "JdbcTemplate"):
		return []string{"queryTimeout"}
	}
	return nil
}

func customizers(p *jvm.Program, class *jvmsource.Class, wanted func(*jvmsource.Method) []string) []Customizer {
	var found []Customizer
	for _, method := range class.Methods {
		properties := wanted(method)
		if properties == nil {
			continue
		}
		var c Customizer
		method.Body().Walk(func(n *jvmsource.Node) {
			name, _, value := assignment(n)
			switch {
			case !slices.Contains(properties, name.String()):
			case (name.String() == "executor" || name.String() == "threadPool") && isVirtual(method):
				c.VirtualThreads = name.Pos()
			default:
				c.Setters = append(c.Setters, model.Variable{Name: name, Value: p.Evaluate(value, class)})
			}
		})
		if c.Setters != nil || c.VirtualThreads.Valid() {
			c.Conditions = p.Conditions(class, method)
			found = append(found, c)
		}
	}
	return found
}

func isVirtual(method *jvmsource.Method) bool {
	return strings.Contains(strings.ToLower(method.Source.String()), "virtual") || strings.Contains(method.Name, "irtual")
}

// assignment reads target.setName(value) and target.name = value. Otherwise name is absent.
func assignment(n *jvmsource.Node) (name model.Text, target, value *jvmsource.Node) {
	if len(n.Args) != 1 {
		return name, nil, nil
	}
	if n.Kind == jvmsource.Assign && n.On != nil && n.On.Kind == jvmsource.Name && n.On.Var == nil {
		return n.On.Text, n.On.On, n.Args[0]
	}
	if property, found := strings.CutPrefix(n.Name, "set"); found && property != "" && n.Kind == jvmsource.Call {
		return n.Text.As(strings.ToLower(property[:1]) + property[1:]), n.On, n.Args[0]
	}
	return name, nil, nil
}
