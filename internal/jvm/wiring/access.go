package wiring

import (
	"slices"
	"strings"

	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// Access is how a class's methods reach the database without code of their own.
type Access uint8

// The kinds of access.
const (
	NoAccess Access = iota
	JDBCAccess
	JPAAccess
)

// Access tells the repositories and mappers that a library implements.
func (a *App) Access(class *jvmsource.Class) Access {
	switch {
	case a.Extends(class, "JpaRepository", "JpaSpecificationExecutor", "SimpleJpaRepository", "QuerydslRepositorySupport"):
		return JPAAccess
	case a.Extends(class, "BaseMapper", "ServiceImpl", "IService") && a.Libraries.MyBatis:
		return JDBCAccess
	case class.Kind != jvmsource.Interface:
	case a.isSpringData(class):
		if a.Libraries.DataJPA {
			return JPAAccess
		}
		if a.Libraries.DataJDBC {
			return JDBCAccess
		}
	case a.Libraries.MyBatis && model.HasAnySuffix(class.Name, "Mapper", "Dao", "DAO") && !strings.Contains(class.File.Text.String(), "org.mapstruct"):
		return JDBCAccess
	}
	return NoAccess
}

func (a *App) isSpringData(class *jvmsource.Class) bool {
	super, found := a.Ancestor(class, func(name string) bool {
		return slices.Contains([]string{"Repository", "CrudRepository", "ListCrudRepository", "PagingAndSortingRepository", "ListPagingAndSortingRepository"}, name)
	})
	if !found || a.FindClass(super.Name, super.In) != nil {
		return false
	}
	entity := a.EntityOf(class)
	return entity == nil || entity.Annotation("RedisHash", "Document", "Node") == nil
}

// EntityOf returns the class that a repository stores, or nil.
func (a *App) EntityOf(repository *jvmsource.Class) *jvmsource.Class {
	for _, class := range a.Lineage(repository) {
		for _, super := range class.Supers {
			if len(super.Args) > 0 {
				return a.FindClass(super.Args[0].Name, class)
			}
		}
	}
	return nil
}

// IsRemoteInterface tells Feign clients and Spring's HTTP interfaces.
func (a *App) IsRemoteInterface(class *jvmsource.Class) bool {
	isExchange := func(n *jvmsource.Node) bool { return strings.HasSuffix(n.Name, "Exchange") || n.Name == "RequestLine" }
	return class.Kind == jvmsource.Interface && (class.Annotation("FeignClient", "HttpExchange") != nil ||
		slices.ContainsFunc(class.Methods, func(m *jvmsource.Method) bool { return slices.ContainsFunc(m.Annotations, isExchange) }))
}
