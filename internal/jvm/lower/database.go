package lower

import (
	"slices"
	"strings"

	"poolcheck/internal/jvm"
	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/jvm/wiring"
	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// clientAccess tells the libraries' types whose methods run SQL.
func clientAccess(t jvm.Typed) wiring.Access {
	switch t.Root() {
	case "EntityManager", "JPAQueryFactory", "JPAQuery", "TypedQuery", "SessionFactory":
		return wiring.JPAAccess
	case "Session":
		if t.From("hibernate") {
			return wiring.JPAAccess
		}
	case "JdbcTemplate", "JdbcOperations", "NamedParameterJdbcTemplate", "NamedParameterJdbcOperations", "JdbcClient", "SimpleJdbcInsert",
		"SimpleJdbcCall", "JdbcAggregateTemplate", "DSLContext", "SqlSession", "SqlSessionTemplate", "Jdbi":
		return wiring.JDBCAccess
	}
	return wiring.NoAccess
}

// The methods of those types that need no connection. Nor do those of the metadata that they return.
var (
	metadata = []string{"getMetamodel", "getCriteriaBuilder", "getProperties", "getJdbcServices", "getCache", "getStatistics", "getPersistenceUnitUtil"}
	inMemory = append([]string{"getDataSource", "getDelegate", "unwrap", "getEntityManagerFactory", "getSessionFactory", "clear", "detach", "contains", "isOpen"}, metadata...)
)

// repositoryCall reads a call of a method that a repository inherits from its library.
func (l *lowering) repositoryCall(repository *jvmsource.Class, n *jvmsource.Node) bool {
	access := l.Access(repository)
	bare := n.On == nil && !model.HasAnyPrefix(n.Name, "save", "get", "list", "update", "remove", "find", "delete", "page", "count")
	if access == wiring.NoAccess || bare || runsAtOnce(n.Name) || n.Name == "getReferenceById" {
		return false
	}
	s := flow.Statement{Pool: l.RepositoryPool(repository), JPA: access == wiring.JPAAccess}
	if strings.HasPrefix(n.Name, "save") && len(l.tableIDs) > 0 && !l.isLoaded(n) {
		s.TableID = l.tableID(l.EntityOf(repository))
	}
	start := len(l.ops)
	if l.emit(n.Text, s); s.JPA && l.Mentions(jvm.AboutCallbacks) {
		l.callBack(start, s.Pool, l.EntityOf(repository), n)
	}
	if l.SelectsByName() {
		if selection, found := l.annotatedSelection(l.AnnotationsOn(&repository.Declaration, repository)); found {
			l.wrap(start, selection)
		}
	}
	return true
}

func (l *lowering) databaseCall(receiver jvm.Typed, n *jvmsource.Node) bool {
	if n.Name == "getConnection" && strings.HasSuffix(receiver.Root(), "DataSource") && !receiver.Derived {
		if l.isInjected(n.On) { // any other may lead to another database
			l.emit(n.Text, flow.Statement{Pool: l.poolOf(n.On, receiver), Raw: true})
		}
		return true
	}
	access := clientAccess(receiver)
	if access == wiring.NoAccess || receiver.Static {
		return false
	}
	s := flow.Statement{Pool: l.poolOf(n.On, receiver), JPA: access == wiring.JPAAccess}
	s.Bare = model.HasAnySuffix(receiver.Root(), "JdbcTemplate", "JdbcOperations", "JdbcClient")
	switch {
	case n.Name == "getConnection" && n.On.Name == "getDataSource":
		s.Raw = true
	case receiver.Derived && !s.JPA || strings.HasPrefix(n.Name, "set") || slices.Contains(inMemory, n.Name) || follows(n, metadata...):
		return false
	case n.Name == "persist" && len(n.Args) == 1:
		s.TableID = l.tableID(l.in.ClassOf(l.in.TypeOf(n.Args[0])))
	}
	start := len(l.ops)
	if l.emit(n.Text, s); s.JPA && len(n.Args) == 1 && l.Mentions(jvm.AboutCallbacks) {
		l.callBack(start, s.Pool, l.in.ClassOf(l.in.TypeOf(n.Args[0])), n)
	}
	return true
}

// readTry reads the resources and blocks of a try. A connection among its resources is back before any catch runs.
func (l *lowering) readTry(parts []*jvmsource.Node) {
	resource := slices.IndexFunc(parts, isConnection)
	if resource < 0 {
		l.readStatements(parts)
		return
	}
	end := len(parts)
	for end > resource+1 && (parts[end-1].Name == "catch" || parts[end-1].Name == "finally") {
		end--
	}
	l.readEach(parts[:resource])
	takes := l.readAll(parts[resource : resource+1])
	l.emit(parts[resource].Text, flow.Borrow{Takes: takes}, l.capture(func() { l.readTry(parts[resource+1 : end]) })...)
	l.readEach(parts[end:])
}

func isConnection(n *jvmsource.Node) bool {
	return n.Kind == jvmsource.Declare && n.Var.Value != nil &&
		(n.Var.Type.Simple() == "Connection" || n.Var.Value.Name == "getConnection")
}

// isInjected reports whether an expression is a field that only Spring sets, or a helper that asks JPA for its DataSource.
func (l *lowering) isInjected(n *jvmsource.Node) bool {
	if n.Kind == jvmsource.Call && n.On == nil {
		if _, helpers := l.in.MethodsFor(jvm.Typed{}, n); len(helpers) == 1 && strings.Contains(helpers[0].Source.String(), "ntityManagerFactory") {
			return true
		}
	}
	v := l.in.Variable(n)
	if !v.Field || v.Value != nil || v.Is(jvmsource.Static) {
		return false
	}
	values := l.Assignments(v)
	return l.Stereotype(l.current.Self).Found() && !slices.ContainsFunc(values, func(value *jvmsource.Node) bool { return value.Var == nil || value.Var.Value != nil })
}

// poolOf returns the pool behind a JdbcTemplate, an EntityManager or a DataSource.
func (l *lowering) poolOf(n *jvmsource.Node, t jvm.Typed) string {
	if l.Setup.Pools < 2 && len(l.BeansOf(wiring.IsDataSource)) < 2 {
		return ""
	}
	v := l.in.Variable(chainStart(n))
	if v.Variable == nil || !v.Field || v.Annotation("PersistenceContext").Arg("unitName") != nil {
		return wiring.UnknownPool
	}
	kind, wanted := strings.TrimPrefix(t.Root(), "Hikari"), l.InjectionOf(v)
	if built := l.Definition(v); built != nil && len(built.Args) == 1 { // new JdbcTemplate(dataSource)
		kind, wanted = "DataSource", l.InjectionOf(l.in.Inside(v.In).Variable(built.Args[0]))
	}
	if b := wiring.ChooseBean(l.BeansOf(jvm.EndingIn(kind)), wanted); b != nil {
		return l.PoolBehind(b)
	}
	if wanted.Qualifier != "" {
		return wiring.UnknownPool
	}
	return ""
}
