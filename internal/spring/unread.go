package spring

import (
	"slices"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/internal/source"
)

// reportUnreadPools records a Gap where there are signs of a pool that we did not find.
func (r *resolution) reportUnreadPools() {
	switch {
	case r.hasBelow("spring.shardingsphere"):
		r.Skip(model.AboutEverything, r.block("spring.shardingsphere.datasource"), "the pools that ShardingSphere builds are not read")
	case len(r.Pools) > 0:
	case !r.Module.UsesBoot && (r.hasServerDriver() || r.classpath.has("spring-jdbc", "spring-orm", "spring-data-jpa", "hibernate-c*")),
		r.excludesDataSource() && definesDataSourceInXML(r.tree):
		r.Skip(model.AboutEverything, r.At, "%s uses a database, but no DataSource bean or Tomcat <Resource> shows its pool; Spring's and Hibernate's XML are not read", r.Name)
	}
}

type xmlDataSource bool

func definesDataSourceInXML(tree *source.Tree) bool {
	found, _ := source.Memo(tree, "", func() (xmlDataSource, error) {
		return xmlDataSource(slices.ContainsFunc(tree.WithExt(".xml"), func(file string) bool {
			if !model.ContainsAny(strings.ToLower(file), "spring", "context", "datasource") {
				return false
			}
			text, _ := tree.Read(file) // nothing says that the file is needed
			return strings.Contains(text.String(), "<bean ") && strings.Contains(text.String(), `DataSource"`)
		})), nil
	})
	return bool(found)
}
