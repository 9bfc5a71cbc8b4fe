package activity

import (
	"slices"

	"poolcheck/internal/model"
)

const resilience4j = "Resilience4j"

// instance is the prefixes that give a Resilience4j instance its settings, strongest first.
type instance struct {
	*binder
	prefixes []string
}

func (b *binder) instance(module string, name model.Text) instance {
	module = "resilience4j." + module
	resolved, _ := b.resolve(name, "")
	prefixes := []string{module + ".instances." + resolved.String(), module + ".backends." + resolved.String()}
	listed := len(b.env.Children(prefixes[0]))+len(b.env.Children(prefixes[1])) > 0
	for i := 0; i < len(prefixes); i++ {
		base := b.env.Get(prefixes[i] + ".base-config")
		if prefix := module + ".configs." + base.String(); base.Present() && !slices.Contains(prefixes, prefix) {
			prefixes = append(prefixes, prefix)
		}
	}
	if !listed || b.inheritsDefaults() {
		prefixes = append(prefixes, module+".configs.default")
	}
	return instance{b, prefixes}
}

// inheritsDefaults is false for Resilience4j 1, where a listed instance has only what its base-config names.
func (b *binder) inheritsDefaults() bool {
	return !slices.ContainsFunc(b.service.Module.Dependencies, func(d model.Dependency) bool {
		return d.Group == "io.github.resilience4j" && !d.Version.AtLeast(2, 0)
	})
}

// key returns the strongest key that sets a property, else the instance's own.
func (i instance) key(property string) string {
	keys := make([]string, len(i.prefixes))
	for n, prefix := range i.prefixes {
		keys[n] = prefix + "." + property
	}
	return i.firstSet(keys...)
}

func (i instance) list(property string) []model.Text {
	for _, prefix := range i.prefixes {
		if items := i.env.List(prefix + "." + property); len(items) > 0 {
			return items
		}
	}
	return nil
}
