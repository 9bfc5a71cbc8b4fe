package jvm

import (
	"strings"

	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

func (a *analysis) idSubjects() Subject {
	if a.setup.EmulatedSequences {
		return aboutTableIDs | aboutGeneratedIDs
	}
	return aboutTableIDs
}

// findTableIDs finds the entities whose ids Hibernate draws from a table, on a connection of its own.
func (a *analysis) findTableIDs() {
	a.tableIDs = map[*jvmsource.Class]model.Text{}
	for _, class := range a.Classes(a.idSubjects()) {
		note := func(d *jvmsource.Declaration, t jvmsource.Type) {
			generated := scoped{Node: d.Annotation("GeneratedValue")}
			if !generated.found() {
				return
			}
			strategy := generated.constant("strategy")
			sequence := strategy == "SEQUENCE" || (strategy == "" || strategy == "AUTO") && generated.Arg("generator") == nil
			if strategy == "TABLE" || d.Annotation("TableGenerator") != nil || a.setup.EmulatedSequences && sequence && isNumeric(t.Simple()) {
				a.tableIDs[class] = generated.Text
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

func (a *analysis) tableID(entity *jvmsource.Class) model.Text {
	for _, class := range a.lineage(entity) {
		if id, found := a.tableIDs[class]; found {
			return id
		}
	}
	return model.Text{}
}

// isLoaded reports whether what is saved was read from the database, and so has its id.
func (l *lowering) isLoaded(save *jvmsource.Node) bool {
	loaded := false
	if v := l.in.variable(save.Arg("value")); v.Variable != nil {
		v.Value.Walk(func(n *jvmsource.Node) {
			loaded = loaded || n.Kind == jvmsource.Call && n.Var == nil && strings.HasPrefix(n.Name, "find")
		})
	}
	return loaded
}
