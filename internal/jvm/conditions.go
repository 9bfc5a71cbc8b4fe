package jvm

import (
	"regexp"
	"slices"
	"strconv"
	"sync"

	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// Condition is one @Profile, @ConditionalOnProperty or @ConditionalOnExpression, or a test of a property in the code.
type Condition struct {
	Profiles       []model.Text // expressions, of which one must match
	Keys           []string     // all must be set
	Value          model.Text   // that the keys must have; absent for anything but false
	MatchIfMissing bool
	OrPlaceholder  bool // any value will do that came through a placeholder, since the environment may give another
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

// HasOtherConditions reports whether a bean's existence hangs on something that Conditions leaves out.
func (p *Program) HasOtherConditions(method *jvmsource.Method) bool {
	return slices.ContainsFunc([]*jvmsource.Declaration{&method.Declaration, &method.Class.Declaration}, func(d *jvmsource.Declaration) bool {
		expression := Scoped{d.Annotation("ConditionalOnExpression"), p.Scope(method.Class)}
		return d.Annotation("Conditional", "ConditionalOnCloudPlatform", "ConditionalOnThreading") != nil ||
			expression.Found() && flagCondition(expression.Value("value").String()) == nil
	})
}

var flagExpression = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(!?)\$\{([a-z][\w.-]*)(?::(true|false))?\}$`)
})

// flagCondition reads an expression that is one boolean property or its negation. Any other counts as met.
func flagCondition(expression string) []Condition {
	parts := flagExpression().FindStringSubmatch(expression)
	if parts == nil {
		return nil
	}
	wanted := strconv.FormatBool(parts[1] == "")
	return []Condition{{Keys: parts[2:3], Value: model.Literal(wanted), MatchIfMissing: parts[3] == "" || parts[3] == wanted}}
}

func (p *Program) conditionsOn(d *jvmsource.Declaration, in *jvmsource.Class) []Condition {
	var conditions []Condition
	for _, a := range p.AnnotationsOn(d, in) {
		switch a.Name {
		case "Profile":
			conditions = append(conditions, Condition{Profiles: a.Values("value")})
		case "ConditionalOnExpression":
			conditions = append(conditions, flagCondition(a.Value("value").String())...)
		case "ConditionalOnProperty", "ConditionalOnBooleanProperty":
			c := Condition{Value: a.Value("havingValue"), MatchIfMissing: a.Value("matchIfMissing").String() == "true"}
			prefix := a.Value("prefix").String()
			if prefix != "" && prefix[len(prefix)-1] != '.' {
				prefix += "."
			}
			for _, name := range a.Values("value", "name") {
				c.Keys = append(c.Keys, prefix+name.String())
			}
			conditions = append(conditions, c)
		}
	}
	return conditions
}
