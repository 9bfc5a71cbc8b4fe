package lower

import (
	"slices"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
	"poolcheck/parsers/jvmsource"
)

// CallbackCauses are the methods of repositories and of the EntityManager that make JPA run a callback, by its annotation.
var CallbackCauses = map[string][]string{
	"PostPersist": {"save", "saveAndFlush", "saveAll", "persist"},
	"PostRemove":  {"delete", "deleteById", "deleteAll", "remove"},
}

// callBack adds an entity's callbacks to the statement at start. They run in its transaction, which a repository begins if need be.
func (l *lowering) callBack(start int, pool string, entity *jvmsource.Class, n *jvmsource.Node) {
	before := len(l.ops)
	for annotation, causes := range CallbackCauses {
		if !slices.Contains(causes, n.Name) || annotation == "PostPersist" && l.isLoaded(n) {
			continue
		}
		unsure := annotation == "PostPersist" && n.Name != "persist" && !l.isNew(n.Arg("value")) // saving may also update
		for _, self := range l.listenersOf(entity) {
			for _, class := range l.Lineage(self) {
				for _, method := range class.Methods {
					if method.Annotation(annotation) != nil {
						l.emit(n.Text, flow.Call{Targets: []*flow.Unit{l.unit(method, self)}, Proxied: self != entity, Unsure: unsure})
					}
				}
			}
		}
	}
	if len(l.ops) > before {
		l.wrap(start, flow.Transaction{Propagation: flow.Required, Pool: pool})
		l.ops[start].At = n.Text
	}
}

// listenersOf returns an entity and the classes that its @EntityListeners name.
func (g *Graph) listenersOf(entity *jvmsource.Class) []*jvmsource.Class {
	listeners := []*jvmsource.Class{entity}
	for _, class := range g.Lineage(entity) {
		for _, name := range classNames(jvm.Scoped{Node: class.Annotation("EntityListeners")}.Elements("value")) {
			listeners = append(listeners, g.FindClass(name, class))
		}
	}
	return listeners
}

// isNew reports whether an expression makes an object: by a constructor, a builder or a static factory.
func (l *lowering) isNew(n *jvmsource.Node) bool {
	if n != nil && n.Var != nil {
		n = l.Definition(l.in.Variable(n))
	}
	return n != nil && (jvm.IsConstruction(n) || n.Kind == jvmsource.Call && (n.Name == "build" || n.Name == "toEntity" || l.in.TypeOf(n.On).Static))
}
