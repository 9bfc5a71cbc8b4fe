package lower

import (
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/wiring"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// IDSubjects are those of the files that may hold a table-backed id.
func IDSubjects(setup wiring.Setup) jvm.Subject {
	if setup.EmulatedSequences {
		return jvm.AboutTableIDs | jvm.AboutGeneratedIDs
	}
	return jvm.AboutTableIDs
}

// HasTableIDs reports whether any entity draws its ids from a table.
func (g *Graph) HasTableIDs() bool { return len(g.tableIDs) > 0 }

// findTableIDs finds the entities whose ids Hibernate draws from a table, on a connection of its own.
func (g *Graph) findTableIDs() {
	g.tableIDs = map[*jvmsource.Class]model.Text{}
	for _, class := range g.Classes(IDSubjects(g.Setup)) {
		note := func(d *jvmsource.Declaration, t jvmsource.Type) {
			generated := jvm.Scoped{Node: d.Annotation("GeneratedValue")}
			if !generated.Found() {
				return
			}
			strategy := generated.Constant("strategy")
			sequence := strategy == "SEQUENCE" || (strategy == "" || strategy == "AUTO") && generated.Arg("generator") == nil
			if strategy == "TABLE" || d.Annotation("TableGenerator") != nil || g.Setup.EmulatedSequences && sequence && jvm.IsNumeric(t.Simple()) {
				g.tableIDs[class] = generated.Text
			}
		}
		for _, field := range class.Fields {
			note(&field.Declaration, field.Type)
		}
		for _, getter := range class.Methods {
			note(&getter.Declaration, getter.Returns)
		}
	}
}

func (g *Graph) tableID(entity *jvmsource.Class) model.Text {
	for _, class := range g.Lineage(entity) {
		if id, found := g.tableIDs[class]; found {
			return id
		}
	}
	return model.Text{}
}

// isLoaded reports whether what is saved was read from the database, and so has its id.
func (l *lowering) isLoaded(save *jvmsource.Node) bool {
	loaded := false
	if v := l.in.Variable(save.Arg("value")); v.Variable != nil {
		v.Value.Walk(func(n *jvmsource.Node) {
			loaded = loaded || n.Kind == jvmsource.Call && n.Var == nil && strings.HasPrefix(n.Name, "find")
		})
	}
	return loaded
}
