package settings

import (
	"slices"
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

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
		if c := readCustomizer(p, method, properties); c.Setters != nil || c.VirtualThreads.Valid() {
			c.Conditions = p.Conditions(class, method)
			found = append(found, c)
		}
	}
	return found
}

func readCustomizer(p *jvm.Program, method *jvmsource.Method, properties []string) Customizer {
	var c Customizer
	guarded := guardedNodes(method)
	method.Body().Walk(func(n *jvmsource.Node) {
		name, _, value := assignment(n)
		switch {
		case !slices.Contains(properties, name.String()):
		case (name.String() == "executor" || name.String() == "threadPool") && isVirtual(method):
			c.VirtualThreads = name.Pos()
			c.FollowsBoot = guarded[n] || guarded[value] || p.HasOtherConditions(method)
		case guarded[n]:
			c.Setters = append(c.Setters, model.Variable{Name: name, Value: conditional(name)})
		case value.Name == "QueuedThreadPool" && len(value.Args) > 0 && jvm.IsConstruction(value):
			c.Setters = append(c.Setters, model.Variable{Name: name.As("maxThreads"), Value: p.Scope(method.Class).Evaluate(value.Args[0])})
		default:
			c.Setters = append(c.Setters, model.Variable{Name: name, Value: p.Scope(method.Class).Evaluate(value)})
		}
	})
	return c
}

// guardedNodes returns the code that runs only under a condition. A test of an object's type is none.
func guardedNodes(method *jvmsource.Method) map[*jvmsource.Node]bool {
	guarded := map[*jvmsource.Node]bool{}
	var mark func(n *jvmsource.Node)
	mark = func(n *jvmsource.Node) {
		if n != nil && !guarded[n] {
			guarded[n] = true
			for _, inner := range append([]*jvmsource.Node{n.On}, n.Args...) {
				mark(inner)
			}
		}
	}
	method.Body().Walk(func(n *jvmsource.Node) {
		if test := testOf(n); test != nil && test.Name != "instanceof" && test.Name != "is" {
			mark(n)
		}
	})
	return guarded
}

// testOf returns the condition of a branch without its parentheses, or nil.
func testOf(n *jvmsource.Node) *jvmsource.Node {
	switch {
	case n.Kind != jvmsource.Branch:
		return nil
	case n.On != nil && n.On.Kind == jvmsource.Block && len(n.On.Args) == 1:
		return n.On.Args[0]
	}
	return n.On
}

func conditional(property model.Text) model.Text {
	return model.Unresolved(property.Pos(), "the code sets it only under a condition")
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
		return n.Text.As(jvm.Decapitalize(property)), n.On, n.Args[0]
	}
	return name, nil, nil
}
