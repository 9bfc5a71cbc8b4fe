package settings

import (
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// readLaunch collects @PropertySource, and the properties that a main method hands to Spring.
func (f *Facts) readLaunch(p *jvm.Program, class *jvmsource.Class) {
	for _, annotation := range class.Annotations {
		annotation.Walk(func(n *jvmsource.Node) {
			if n.Name == "PropertySource" && len(p.Conditions(class, nil)) == 0 {
				for _, location := range n.Arg("value").Elements() {
					f.PropertySources = append(f.PropertySources, p.Scope(class).Evaluate(location))
				}
			}
		})
	}
	for _, method := range class.Methods {
		body := method.Source.String()
		if method.Name != "configure" && method.Name != "main" || !strings.Contains(body, "Application") && !strings.Contains(body, ".sources(") {
			continue
		}
		method.Body().Walk(func(n *jvmsource.Node) {
			if n.Kind == jvmsource.Call || n.Kind == jvmsource.Operation {
				f.readDefaults(p, n, class)
			}
		})
	}
}

func (f *Facts) readDefaults(p *jvm.Program, call *jvmsource.Node, class *jvmsource.Class) {
	switch call.Name {
	case "properties":
		for _, arg := range call.Args {
			pair := p.Scope(class).Evaluate(arg)
			if i := strings.IndexAny(pair.String(), "=:"); i >= 0 {
				f.setDefault(pair.Slice(0, i), pair.From(i+1))
			}
		}
	case "put", "setProperty", "singletonMap", "of", "to":
		args := call.Args
		if call.Name == "to" && call.On != nil {
			args = append([]*jvmsource.Node{call.On}, args...)
		}
		for ; len(args) >= 2; args = args[2:] {
			f.setDefault(p.Scope(class).Evaluate(args[0]), p.Scope(class).Evaluate(args[1]))
		}
	}
}

func (f *Facts) setDefault(name, value model.Text) {
	switch {
	case !name.Known() || !value.Known():
	case name.String() == "spring.config.name":
		f.ConfigName = value
	case strings.Contains(name.String(), "."):
		f.Defaults = append(f.Defaults, model.Variable{Name: name, Value: value})
	}
}

func (f *Facts) readExclusions(class *jvmsource.Class) {
	class.Annotation("SpringBootApplication", "EnableAutoConfiguration").Arg("exclude").Walk(func(n *jvmsource.Node) {
		if strings.Contains(n.Name, "AutoConfigur") {
			f.Excluded = append(f.Excluded, n.Name)
		}
	})
}
