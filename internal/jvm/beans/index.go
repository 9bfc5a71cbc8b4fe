// Package beans puts a program together as Spring would in one deployment: which beans exist, what is injected where,
// which pool lies behind what, and how the objects of libraries are built.
package beans

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/catalog"
	"poolcheck/internal/jvm/types"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// Bean is a @Bean method.
type Bean struct {
	types.Member
	Type    types.Type
	Names   []string // its own name first, then aliases and qualifiers
	Primary bool

	Additional bool // Spring injects it only where a qualifier asks for it
	Migrates   bool // it is marked as the DataSource of Flyway or Liquibase
}

// Index is what a program's beans are in every deployment. It is safe for concurrent use.
type Index struct {
	*types.Program
	Beans      func() []*Bean
	byClass    jvm.Cache[*types.Class, []*Bean]
	candidates jvm.Cache[*types.Class, []*types.Class]
	access     jvm.Cache[*types.Class, Access]
}

// IndexOf returns the index of a program.
func IndexOf(p *types.Program) *Index {
	return jvm.Memo(p.Program, func() *Index {
		x := &Index{Program: p}
		x.Beans = sync.OnceValue(x.findBeans)
		return x
	})
}

func (x *Index) findBeans() []*Bean {
	var beans []*Bean
	for _, class := range x.Classes(jvm.AboutBeans) {
		beans = append(beans, x.BeansIn(class)...)
	}
	return beans
}

// BeansIn returns the beans that the methods of an own class make. It reads no other class's.
func (x *Index) BeansIn(class *types.Class) []*Bean {
	return x.byClass.Get(class, func() []*Bean {
		var beans []*Bean
		for _, method := range class.Source.Methods {
			annotations := class.AnnotationsOn(&method.Declaration)
			if annotations.Has(catalog.BeanMethod) {
				beans = append(beans, newBean(types.Member{Method: method, Self: class}, annotations))
			}
		}
		return beans
	})
}

func newBean(m types.Member, annotations types.Annotations) *Bean {
	b := &Bean{Member: m, Type: m.Returns(), Primary: annotations.Has(catalog.Primary)}
	declared := annotations.Find(catalog.BeanMethod)
	b.Additional = declared.Value("defaultCandidate", "autowireCandidate").String() == "false"
	b.Migrates = annotations.Has(catalog.MigrationSource) && !b.Primary
	for _, name := range declared.Values("value", "name") {
		b.Names = append(b.Names, name.String())
	}
	if len(b.Names) == 0 {
		b.Names = []string{m.Method.Name}
	}
	if qualifier := qualifierOf(annotations); qualifier != "" {
		b.Names = append(b.Names, qualifier)
	}
	return b
}

// BeanOf returns the bean that a method makes, or nil.
func (x *Index) BeanOf(method *jvmsource.Method) *Bean {
	if len(method.Annotations) == 0 {
		return nil
	}
	for _, b := range x.BeansIn(x.ClassOf(method.Class)) {
		if b.Method == method {
			return b
		}
	}
	return nil
}

func qualifierOf(annotations types.Annotations) string {
	return annotations.Find(catalog.Qualifier).Value("value", "name").String()
}

// IsComponent reports whether Spring's scan makes a bean of a class.
func IsComponent(class *types.Class) bool { return class.Annotations().Has(catalog.Component) }

// Conditions returns what must hold for a bean to exist: a class, or one of its methods if that is not nil.
func Conditions(class *types.Class, method *jvmsource.Method) []jvm.Condition {
	var conditions []jvm.Condition
	if method != nil {
		conditions = conditionsOf(class.AnnotationsOn(&method.Declaration))
	}
	for ; class != nil; class = class.Outer {
		conditions = append(conditions, conditionsOf(class.Annotations())...)
	}
	return conditions
}

// HasOtherConditions reports whether a bean's existence hangs on something that Conditions leaves out.
func HasOtherConditions(m types.Member) bool {
	return slices.ContainsFunc(slices.Concat(m.Annotations(), m.Self.Annotations()), isOtherCondition)
}

// IsUnconditional reports whether a class's bean exists whatever the settings are.
func IsUnconditional(class *types.Class) bool {
	return len(Conditions(class, nil)) == 0 && !slices.ContainsFunc(class.Annotations(), isOtherCondition)
}

func isOtherCondition(a *types.Annotation) bool {
	return a.Is(catalog.OtherCondition) || a.Is(catalog.OnExpression) && flagCondition(a) == nil
}

var flagExpression = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(!?)\$\{([a-z][\w.-]*)(?::(true|false))?\}$`)
})

// flagCondition reads an expression that is one boolean property or its negation. Any other counts as met.
func flagCondition(a *types.Annotation) []jvm.Condition {
	parts := flagExpression().FindStringSubmatch(a.Value("value").String())
	if parts == nil {
		return nil
	}
	wanted := strconv.FormatBool(parts[1] == "")
	matchIfMissing := parts[3] == "" || parts[3] == wanted
	return []jvm.Condition{{Keys: parts[2:3], Value: model.Literal(wanted), MatchIfMissing: matchIfMissing}}
}

func conditionsOf(annotations types.Annotations) []jvm.Condition {
	var conditions []jvm.Condition
	for _, a := range annotations {
		switch {
		case a.Is(catalog.OnProfile):
			conditions = append(conditions, jvm.Condition{Profiles: a.Values("value")})
		case a.Is(catalog.OnExpression):
			conditions = append(conditions, flagCondition(a)...)
		case a.Is(catalog.OnProperty):
			conditions = append(conditions, propertyCondition(a))
		}
	}
	return conditions
}

func propertyCondition(a *types.Annotation) jvm.Condition {
	c := jvm.Condition{Value: a.Value("havingValue"), MatchIfMissing: a.Value("matchIfMissing").String() == "true"}
	prefix := a.Value("prefix").String()
	if prefix != "" && !strings.HasSuffix(prefix, ".") {
		prefix += "."
	}
	for _, name := range a.Values("value", "name") {
		c.Keys = append(c.Keys, prefix+name.String())
	}
	return c
}
