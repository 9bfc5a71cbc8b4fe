package jvm

import (
	"slices"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// switches are the annotations that others need to take effect.
var switches = []string{"EnableAsync", "EnableScheduling", "EnableRetry", "EnableResilientMethods", "EnableTransactionManagement"}

func (a *analysis) findSwitches() {
	a.switches = map[string]scoped{}
	for _, class := range a.Classes(aboutSwitches) {
		for _, found := range a.annotationsOn(&class.Declaration, class) {
			if class.Kind != jvmsource.AnnotationType && slices.Contains(switches, found.Name) && a.exists(class, nil) {
				a.switches[found.Name] = found
			}
		}
	}
}

func (a *analysis) enabled(name string) bool { return a.switches[name].found() }

// HasAspectJ reports whether Resilience4j's annotations can take effect in a module.
func HasAspectJ(m *model.Module) bool {
	return m.Opaque || m.Has("spring-boot-starter-aop", "spring-boot-starter-aspectj", "aspectjweaver", "spring-aspects",
		"spring-boot-starter-data-jpa", "spring-boot-starter-integration", "spring-cloud-starter-sleuth")
}

func (a *analysis) isResilient() bool {
	return a.enabled("EnableResilientMethods") || len(a.beansOf(endingIn("ConcurrencyLimitBeanPostProcessor", "RetryAnnotationBeanPostProcessor"))) > 0
}

func (p *Program) uses(library string) bool {
	return p.libraries.get(library, func() bool {
		return slices.ContainsFunc(p.module.Dependencies, func(d model.Dependency) bool { return !d.Excluded && strings.Contains(d.Artifact, library) })
	})
}
