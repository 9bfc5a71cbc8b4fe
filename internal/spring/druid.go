package spring

import (
	"path"
	"slices"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/internal/spring/audit"
)

// firstDruidForBoot3 is the first starter that lists itself where Boot 3 looks. The others have only spring.factories.
var firstDruidForBoot3 = model.Version{Major: 1, Minor: 2, Patch: 20}

var deadDruidStarter = audit.Reason{
	Why:  "Spring Boot 3 and later do not load this Druid starter",
	Help: "use druid-spring-boot-3-starter " + firstDruidForBoot3.String() + " or later",
}

func (r *resolution) hasDeadDruidStarter() bool {
	if !r.boot.Known() || !r.boot.AtLeast(3, 0) || r.classpath.open() || !r.classpath.has(druidStarters...) {
		return false
	}
	fits := func(d model.Dependency) bool {
		return model.HasAnyPrefix(d.Artifact, "druid-spring-boot-3", "druid-spring-boot-4") && !d.Version.Before(firstDruidForBoot3)
	}
	return !slices.ContainsFunc(r.Module.Dependencies, fits) && !r.mayImportDruid(r.Module) && !slices.ContainsFunc(r.Module.Uses, r.mayImportDruid)
}

// mayImportDruid reports whether a module may load the starter by hand, as many do.
func (r *resolution) mayImportDruid(module *model.Module) bool {
	namesDruid := func(file string) bool {
		if !strings.HasSuffix(file, ".AutoConfiguration.imports") {
			return strings.Contains(path.Base(file), "Druid")
		}
		text, err := r.tree.Read(file)
		return err != nil || strings.Contains(text.String(), "Druid")
	}
	return slices.ContainsFunc(slices.Concat(module.Sources, module.Resources), func(root string) bool {
		return slices.ContainsFunc(r.tree.Under(root), namesDruid)
	})
}
