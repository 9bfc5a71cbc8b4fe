package wiring

import (
	"slices"

	"poolcheck/internal/jvm"
	"poolcheck/parsers/jvmsource"
)

// Switch returns an @Enable… annotation that is in force, which other annotations need to take effect.
func (a *App) Switch(name string) jvm.Scoped {
	return a.switches.Get(a, name, func(a *App) jvm.Scoped {
		for _, class := range slices.Backward(a.Classes(jvm.AboutSwitches)) {
			if found := a.Annotated(&class.Declaration, class, name); found.Found() && class.Kind != jvmsource.AnnotationType && a.Exists(class, nil) {
				return found
			}
		}
		return jvm.Scoped{}
	})
}

// Enabled reports whether a Switch is in force.
func (a *App) Enabled(name string) bool { return a.Switch(name).Found() }

// IsResilient reports whether Spring Framework's own @Retryable and @ConcurrencyLimit take effect.
func (a *App) IsResilient() bool {
	return a.Enabled("EnableResilientMethods") || len(a.BeansOf(jvm.EndingIn("ConcurrencyLimitBeanPostProcessor", "RetryAnnotationBeanPostProcessor"))) > 0
}
