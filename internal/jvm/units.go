package jvm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"poolcheck/parsers/jvmsource"
)

// unit is a method as it runs on objects of one class, which decides where its own calls lead.
type unit struct {
	unitKey
	advice   []*op // what Spring's proxy wraps around it, outermost first
	body     []*op
	lowered  bool
	callees  []*unit
	callers  []*unit // of those lowered so far
	relevant bool    // it leads to something that a finding starts from
	starts   bool    // it holds such a thing itself
	running  int     // on the walker's stack
}

type unitKey struct {
	method *jvmsource.Method
	self   *jvmsource.Class
}

func (u *unit) label() string {
	return cmp.Or(u.self.Name, strings.TrimSuffix(path.Base(pathOf(u.self)), ".kt")) + "." + u.method.Name
}

func pathOf(class *jvmsource.Class) string { return class.File.Text.Slice(0, 0).Pos().File }

func (u *unit) isAsync() bool {
	if len(u.advice) == 0 {
		return false
	}
	_, spawns := u.advice[0].action.(spawn)
	return spawns
}

func (a *analysis) unit(method *jvmsource.Method, self *jvmsource.Class) *unit {
	key := unitKey{method, self}
	return a.units.get(key, func() *unit { return &unit{unitKey: key} })
}

// unitsOf returns the wanted methods of classes, once for each class that inherits them.
func (a *analysis) unitsOf(classes []*jvmsource.Class, wanted func(*jvmsource.Method) bool) []*unit {
	var units []*unit
	for _, class := range classes {
		for _, method := range class.Methods {
			if method.Constructor || !wanted(method) {
				continue
			}
			for _, self := range a.selves(method) {
				units = append(units, a.unit(method, self))
			}
		}
	}
	return units
}

func (a *analysis) selves(method *jvmsource.Method) []*jvmsource.Class {
	if isStatic(method) {
		return []*jvmsource.Class{method.Class}
	}
	if method.Source.Present() {
		return a.concrete(method.Class)
	}
	return slices.DeleteFunc(slices.Clone(a.concrete(method.Class)), func(self *jvmsource.Class) bool { return a.implementation(method, self) != method })
}

func isStatic(method *jvmsource.Method) bool {
	return method.Is(jvmsource.Static) || method.Class.Kind == jvmsource.Object || method.Class.Kind == jvmsource.TopLevel
}
