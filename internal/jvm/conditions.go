package jvm

import (
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// Condition is one @Profile or @ConditionalOnProperty.
type Condition struct {
	Profiles       []model.Text // expressions, of which one must match
	Keys           []string     // all must be set
	Value          model.Text   // that the keys must have; absent for anything but false
	MatchIfMissing bool
}

// Conditions returns what must hold for a bean to exist: a class, or one of its methods if that is not nil.
func (p *Program) Conditions(class *jvmsource.Class, method *jvmsource.Method) []Condition {
	var conditions []Condition
	if method != nil {
		conditions = p.conditionsOn(&method.Declaration, class)
	}
	for ; class != nil; class = class.Outer {
		conditions = append(conditions, p.conditionsOn(&class.Declaration, class)...)
	}
	return conditions
}

func (p *Program) conditionsOn(d *jvmsource.Declaration, in *jvmsource.Class) []Condition {
	var conditions []Condition
	for _, a := range p.annotationsOn(d, in) {
		switch a.Name {
		case "Profile":
			conditions = append(conditions, Condition{Profiles: a.texts("value")})
		case "ConditionalOnProperty", "ConditionalOnBooleanProperty":
			c := Condition{Value: a.text("havingValue"), MatchIfMissing: a.text("matchIfMissing").String() == "true"}
			prefix := a.text("prefix").String()
			if prefix != "" && prefix[len(prefix)-1] != '.' {
				prefix += "."
			}
			for _, name := range a.texts("value", "name") {
				c.Keys = append(c.Keys, prefix+name.String())
			}
			conditions = append(conditions, c)
		}
	}
	return conditions
}

// exists reports whether the profiles and properties let a class, or one of its @Bean methods, be a bean.
func (a *analysis) exists(class *jvmsource.Class, method *jvmsource.Method) bool {
	for _, condition := range a.Conditions(class, method) {
		if !a.ask(condition) {
			return false
		}
	}
	return true
}

func (a *analysis) ask(condition Condition) bool {
	a.asking.Lock()
	defer a.asking.Unlock()
	holds := a.holds(condition)
	a.answers = append(a.answers, answer{condition, holds})
	return holds
}
