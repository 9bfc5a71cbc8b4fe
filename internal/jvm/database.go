package jvm

import (
	"slices"
	"strings"

	"poolcheck/parsers/jvmsource"
)

// access is how a class's methods reach the database without code of their own.
type access uint8

const (
	noAccess access = iota
	jdbcAccess
	jpaAccess
)

// clientAccess tells the libraries' types whose methods run SQL.
func clientAccess(t typed) access {
	switch t.root() {
	case "EntityManager", "JPAQueryFactory", "JPAQuery", "TypedQuery", "SessionFactory":
		return jpaAccess
	case "Session":
		if t.from("hibernate") {
			return jpaAccess
		}
	case "JdbcTemplate", "JdbcOperations", "NamedParameterJdbcTemplate", "NamedParameterJdbcOperations", "JdbcClient", "SimpleJdbcInsert",
		"SimpleJdbcCall", "JdbcAggregateTemplate", "DSLContext", "SqlSession", "SqlSessionTemplate", "Jdbi":
		return jdbcAccess
	}
	return noAccess
}

func (a *analysis) access(class *jvmsource.Class) access {
	switch {
	case a.Extends(class, "JpaRepository", "JpaSpecificationExecutor", "SimpleJpaRepository", "QuerydslRepositorySupport"):
		return jpaAccess
	case a.Extends(class, "BaseMapper", "ServiceImpl", "IService") && a.uses("mybatis"):
		return jdbcAccess
	case class.Kind != jvmsource.Interface:
	case a.isSpringData(class):
		if a.uses("data-jpa") {
			return jpaAccess
		}
		if a.uses("data-jdbc") || !a.uses("-data-") {
			return jdbcAccess
		}
	case a.uses("mybatis") && endingIn("Mapper", "Dao", "DAO")(class.Name) && !strings.Contains(class.File.Text.String(), "org.mapstruct"):
		return jdbcAccess
	}
	return noAccess
}

func (a *analysis) isSpringData(class *jvmsource.Class) bool {
	super, found := a.ancestor(class, func(name string) bool {
		return slices.Contains([]string{"Repository", "CrudRepository", "ListCrudRepository", "PagingAndSortingRepository", "ListPagingAndSortingRepository"}, name)
	})
	if !found || a.Class(super.Name, super.in) != nil {
		return false
	}
	entity := a.entityOf(class)
	return entity == nil || entity.Annotation("RedisHash", "Document", "Node") == nil
}

func (a *analysis) entityOf(repository *jvmsource.Class) *jvmsource.Class {
	for _, class := range a.lineage(repository) {
		for _, super := range class.Supers {
			if len(super.Args) > 0 {
				return a.Class(super.Args[0].Name, class)
			}
		}
	}
	return nil
}

// repositoryCall reads a call of a method that a repository inherits from its library.
func (l *lowering) repositoryCall(repository *jvmsource.Class, n *jvmsource.Node) bool {
	access := l.access(repository)
	bare := n.On == nil && !startingWith("save", "get", "list", "update", "remove", "find", "delete", "page", "count")(n.Name)
	if access == noAccess || bare || runsAtOnce(n.Name) || n.Name == "getReferenceById" {
		return false
	}
	s := statement{pool: l.repositoryPool(repository), jpa: access == jpaAccess}
	if strings.HasPrefix(n.Name, "save") && len(l.tableIDs) > 0 && !l.isLoaded(n) {
		s.tableID = l.tableID(l.entityOf(repository))
	}
	l.emit(n.Text, s)
	return true
}

func (l *lowering) databaseCall(receiver typed, n *jvmsource.Node) bool {
	if n.Name == "getConnection" && strings.HasSuffix(receiver.root(), "DataSource") && !receiver.derived {
		if l.isInjected(n.On) { // any other may lead to another database
			l.emit(n.Text, statement{pool: l.poolOf(n.On, receiver), raw: true})
		}
		return true
	}
	access := clientAccess(receiver)
	if access == noAccess || receiver.static {
		return false
	}
	s := statement{pool: l.poolOf(n.On, receiver), jpa: access == jpaAccess}
	switch {
	case n.Name == "getConnection" && n.On.Name == "getDataSource":
		s.raw = true
	case receiver.derived && !s.jpa || strings.HasPrefix(n.Name, "set") || n.Name == "getDataSource":
		return false
	case n.Name == "persist" && len(n.Args) == 1:
		s.tableID = l.tableID(l.in.classOf(l.in.typeOf(n.Args[0])))
	}
	l.emit(n.Text, s)
	return true
}

// isInjected reports whether an expression is a field that only Spring sets.
func (l *lowering) isInjected(n *jvmsource.Node) bool {
	v := l.in.variable(n)
	if !v.field || v.Value != nil || v.Is(jvmsource.Static) {
		return false
	}
	values := l.assignments(v)
	return l.stereotype(l.current.self).found() && !slices.ContainsFunc(values, func(value *jvmsource.Node) bool { return value.Var == nil || value.Var.Value != nil })
}
