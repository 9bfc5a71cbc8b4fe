package catalog

var jdbc = Library{Name: "JDBC", Types: []Type{
	{Names: "javax.sql.DataSource org.springframework.jdbc.datasource.AbstractDataSource",
		Roles: Built | DataSource | Plumbing | Provided,
		Methods: []Method{
			{Names: "getConnection", Returns: "Connection", Opens: Connection},
			{Names: "unwrap", Returns: "C", Gives: Receiver},
		}},
	{Names: "java.sql.DriverManager", Methods: []Method{{Names: "getConnection", Returns: "Connection",
		Does: Connect}}},
	{Names: "java.sql.Connection", Supers: "AutoCloseable", Methods: []Method{
		{Names: "prepareStatement prepareCall createStatement", Returns: "Statement", Gives: Receiver, Does: Prepare},
		{Names: "isClosed", Returns: "Boolean", Gives: NotReceiver},
		{Names: "isValid", Returns: "Boolean", Gives: Receiver},
		{Names: "abort", Does: Close},
		{Names: "commit", Does: Write},
	}, Other: &Method{}},
	// Closing a statement gives no connection back.
	{Names: "java.sql.Statement java.sql.PreparedStatement java.sql.CallableStatement", Methods: []Method{
		{Names: "executeQuery execute", Returns: "ResultSet", Does: Query},
		{Names: "executeUpdate executeBatch executeLargeUpdate", Returns: "int", Does: Write},
		{Names: "getConnection", Returns: "Connection", Gives: Receiver},
	}, Other: &Method{}},
	{Names: "java.sql.ResultSet", Roles: Plain},
	{Names: "org.springframework.jdbc.datasource.DataSourceUtils", Methods: []Method{
		{Names: "getConnection doGetConnection", Returns: "Connection", Opens: Borrowed},
		{Names: "releaseConnection doReleaseConnection doCloseConnection", Does: CloseArgs},
	}},
	{
		Names: "org.springframework.jdbc.core.JdbcTemplate org.springframework.jdbc.core.JdbcOperations " +
			"org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate " +
			"org.springframework.jdbc.core.namedparam.NamedParameterJdbcOperations",
		Roles: Built | BareJDBC | Plumbing | Provided,
		Methods: []Method{
			{Names: "query", Returns: "List<R>", Does: Query, Runs: Maybe, Passes: "ResultSet int"},
			{Names: "queryForList", Returns: "List<C>", Does: Query},
			{Names: "queryForObject queryForMap queryForRowSet call", Returns: "C", Does: Query, Runs: Maybe,
				Passes: "ResultSet int"},
			{Names: "execute", Returns: "R", Does: Query, Runs: Now, Passes: "Connection"},
			{Names: "update batchUpdate", Returns: "int", Does: Write},
			{Names: "queryForStream", Returns: "Stream<R>", Does: Query, Opens: Borrowed},
			{Names: "getDataSource", Returns: "DataSource"},
			{Names: "getJdbcTemplate getJdbcOperations", Returns: "self", Gives: Receiver},
		},
	},
	{
		Names: "org.springframework.jdbc.core.support.JdbcDaoSupport " +
			"org.springframework.jdbc.core.namedparam.NamedParameterJdbcDaoSupport",
		Methods: []Method{
			{Names: "getJdbcTemplate getNamedParameterJdbcTemplate", Returns: "JdbcTemplate"},
			{Names: "getDataSource", Returns: "DataSource"},
			{Names: "getConnection", Returns: "Connection", Opens: Borrowed},
			{Names: "releaseConnection", Does: CloseArgs},
		},
	},
	{Names: MigrationType + " org.flywaydb.core.api.migration.BaseJavaMigration " +
		"org.flywaydb.core.api.migration.spring.SpringJdbcMigration " +
		"org.flywaydb.core.api.migration.jdbc.JdbcMigration"},
	{Names: "org.hibernate.engine.jdbc.connections.spi.ConnectionProvider", Methods: []Method{
		{Names: "getConnection", Returns: "Connection", Opens: Connection},
		{Names: "closeConnection", Does: CloseArgs},
	}},
	// These use the connection that they are given, and leave it open.
	{
		Names: "net.sf.jasperreports.engine.JasperFillManager net.sf.jasperreports.engine.JasperRunManager " +
			"org.springframework.jdbc.datasource.init.ScriptUtils",
		Other: &Method{},
	},
	{
		Names:   "org.springframework.jdbc.datasource.init.ResourceDatabasePopulator",
		Methods: []Method{{Names: "populate"}},
	},
	{
		Names:   "org.apache.commons.dbutils.QueryRunner",
		Methods: []Method{{Names: "query update insert execute batch insertBatch", Does: Write}},
	},
	{
		Names: "org.springframework.jdbc.core.simple.JdbcClient " +
			"org.springframework.jdbc.core.simple.JdbcClient.StatementSpec",
		Roles: Built | BareJDBC | Plumbing | Provided, Other: &Method{Returns: "self", Gives: Either},
		Methods: []Method{
			{Names: "sql", Returns: "self", Does: Prepare},
			{Names: "query", Returns: "JdbcClient.MappedQuerySpec<C>", Does: Query},
			{Names: "update", Returns: "int", Does: Write},
		},
	},
	{Names: "org.springframework.jdbc.core.simple.JdbcClient.MappedQuerySpec", Roles: BareJDBC, Word: "JdbcClient",
		Methods: []Method{
			{Names: "list set listOfRows singleColumn", Returns: "List<K>", Gives: Receiver},
			{Names: "single singleValue singleRow", Returns: "K", Gives: Element},
			{Names: "optional", Returns: "Optional<K>", Gives: Element},
			{Names: "stream", Returns: "Stream<K>", Opens: Borrowed},
		}},
	{
		Names: "org.springframework.jdbc.core.simple.SimpleJdbcInsert " +
			"org.springframework.jdbc.core.simple.SimpleJdbcCall",
		Roles: BareJDBC, Other: &Method{Returns: "self"},
		Methods: []Method{{Names: "execute executeAndReturnKey executeBatch executeFunction", Does: Write}},
	},
	{Names: "org.springframework.data.jdbc.core.JdbcAggregateTemplate", Roles: BareJDBC, Other: &Method{Does: Query}},
	{Names: "org.springframework.jdbc.support.JdbcUtils org.apache.commons.dbutils.DbUtils", Methods: []Method{
		{Names: "closeConnection close closeQuietly commitAndClose commitAndCloseQuietly", Does: CloseArgs},
		{Names: "closeStatement closeResultSet"},
	}},
	{
		Names: "org.springframework.jdbc.CannotGetJdbcConnectionException " +
			"org.springframework.dao.DataAccessResourceFailureException org.springframework.dao.DataAccessException " +
			"org.springframework.dao.NonTransientDataAccessException",
		Roles: PoolTimeout,
	},
	{
		Names: "org.springframework.transaction.CannotCreateTransactionException " +
			"org.springframework.transaction.TransactionException",
		Roles: BeginTimeout,
	},
	{
		// These are the causes of both kinds above, and Spring Retry also looks at causes.
		Names: "java.sql.SQLException java.sql.SQLTransientConnectionException " +
			"org.hibernate.exception.JDBCConnectionException",
		Roles: PoolTimeout | BeginTimeout,
	},
	{
		Names: "org.springframework.dao.ConcurrencyFailureException jakarta.persistence.OptimisticLockException " +
			"org.springframework.dao.OptimisticLockingFailureException javax.persistence.OptimisticLockException " +
			"org.springframework.orm.ObjectOptimisticLockingFailureException org.hibernate.StaleObjectStateException",
		Roles: Conflict,
	},
}}

// RepositoryQuery is the row of a query method that a repository or a mapper declares.
var RepositoryQuery = Method{Does: Query}

// QueryPrefixes start the names of Spring Data's derived queries that read, and LimitWords limit their rows.
var (
	QueryPrefixes = []string{"find", "read", "get", "query", "search", "stream", "count", "exists", "select", "list"}
	LimitWords    = []string{"First", "Top"}
)

// FromMethods give a query of Querydsl its table.
var FromMethods = []string{"from", "selectFrom"}

// JoinMethods join another table to a query of Querydsl.
var JoinMethods = []string{"join", "innerJoin", "leftJoin", "rightJoin"}

// IDGetter is the method of an entity that its proxy answers with no query.
const IDGetter = "getId"

// The methods by which a query of Querydsl compares a property with one value, and with a list.
const (
	EqualsMethod = "eq"
	InMethod     = "in"
)

// The methods by which a query fetches associations with its rows.
const (
	FetchJoinMethod = "fetchJoin" // it fetches the join before it
	HintMethod      = "setHint"   // it may name an entity graph
	// CountQueryTest keeps a Specification's fetch out of the query that counts a page's rows, which would fail.
	CountQueryTest = "getResultType"
)

var repositoryMethods = []Method{
	{Names: "findAll", Returns: "List<K>", Does: QueryAll},
	{Names: "findAllById", Returns: "List<K>", Does: Query},
	{Names: "findById", Returns: "Optional<K>", Does: QueryByID},
	{Names: "findByIdOrNull", Returns: "K", Does: QueryByID},
	{Names: "findOne findBy", Returns: "Optional<K>", Does: Query},
	{Names: "existsById exists count", Returns: "long", Does: Query},
	{Names: "save saveAndFlush", Returns: "K", Gives: Arguments, Does: Save},
	{Names: "saveAll saveAllAndFlush", Returns: "List<K>", Does: Save},
	{Names: "delete deleteById deleteAll deleteAllById", Does: Delete},
	{Names: "deleteAllInBatch deleteAllByIdInBatch deleteInBatch flush", Does: Write},
	{Names: "getReferenceById getOne getById", Returns: "K"},
}

var jpa = Library{Name: "JPA", Types: []Type{
	{Names: "org.springframework.data.repository.Repository", Roles: Repository, Word: "Repository"},
	{
		Names: "org.springframework.data.repository.CrudRepository " +
			"org.springframework.data.repository.ListCrudRepository " +
			"org.springframework.data.repository.PagingAndSortingRepository " +
			"org.springframework.data.repository.ListPagingAndSortingRepository " +
			"org.springframework.data.querydsl.QuerydslPredicateExecutor",
		Supers: "Repository", Methods: repositoryMethods,
	},
	{
		Names: "org.springframework.data.jpa.repository.JpaRepository " +
			"org.springframework.data.jpa.repository.JpaSpecificationExecutor " +
			"org.springframework.data.jpa.repository.support.SimpleJpaRepository",
		Supers: "CrudRepository", Roles: JPARepository,
	},
	{
		Names: "org.springframework.data.mongodb.repository.MongoRepository " +
			"org.springframework.data.elasticsearch.repository.ElasticsearchRepository " +
			"org.springframework.data.neo4j.repository.Neo4jRepository " +
			"org.springframework.data.cassandra.repository.CassandraRepository " +
			"org.springframework.data.keyvalue.repository.KeyValueRepository",
		Supers: "CrudRepository", Roles: ForeignRepository,
	},
	{
		Names: "org.springframework.data.domain.Pageable org.springframework.data.domain.PageRequest " +
			"org.springframework.data.domain.Limit org.apache.ibatis.session.RowBounds",
		Roles: Plain, Other: &Method{Returns: "self"},
	},
	{Names: "org.springframework.data.domain.Sort", Roles: Ordered | Plain, Other: &Method{Returns: "self"}},
	{Names: "org.springframework.data.domain.AbstractAggregateRoot", Methods: []Method{
		{Names: "registerEvent andEvent", Does: Publish},
	}},
	{
		Names: "jakarta.persistence.EntityManagerFactory javax.persistence.EntityManagerFactory " +
			"org.hibernate.SessionFactory",
		Roles: Plumbing | JPA,
		Methods: []Method{
			{Names: "createEntityManager openSession", Returns: "EntityManager", Opens: Session},
			{Names: "openStatelessSession", Returns: "StatelessSession", Opens: Session},
			{Names: "openStatelessSession/1", Returns: "StatelessSession", Gives: Arguments},
			{Names: "getCurrentSession", Returns: "EntityManager"},
			{Names: "unwrap", Returns: "C"},
		},
	},
	{
		Names: "org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean " +
			"org.springframework.orm.hibernate5.LocalSessionFactoryBean " +
			"org.springframework.orm.jpa.EntityManagerFactoryInfo",
		Supers: "EntityManagerFactory", Methods: []Method{{Names: "getDataSource", Returns: "DataSource"}},
	},
	{
		Names:  "jakarta.persistence.EntityManager javax.persistence.EntityManager org.hibernate.Session",
		Supers: "AutoCloseable", Roles: JPA, Other: &Method{},
		Methods: []Method{
			{Names: "createQuery createNativeQuery createNamedQuery createSelectionQuery createMutationQuery " +
				"createSQLQuery createCriteria createStoredProcedureQuery createNamedStoredProcedureQuery",
				Returns: "TypedQuery<C>", Gives: Receiver, Does: Prepare},
			{Names: "find get", Returns: "C", Does: QueryByID},
			{Names: "refresh lock", Does: Query},
			{Names: "doWork doReturningWork", Returns: "R", Does: Query, Runs: Now, Passes: "Connection"},
			{Names: "persist insert", Does: Insert},
			{Names: "merge save saveOrUpdate", Returns: "A", Does: Save},
			{Names: "remove delete", Does: Delete},
			{Names: "flush update", Does: Write},
			{Names: "getReference", Returns: "C"},
			{Names: "unwrap getDelegate", Returns: "self", Gives: Receiver},
			{Names: "getTransaction", Returns: "EntityTransaction", Gives: Receiver},
			{Names: "beginTransaction", Returns: "EntityTransaction", Gives: Receiver, Does: Begin},
			{Names: "getEntityManagerFactory getSessionFactory", Returns: "EntityManagerFactory"},
			{Names: "isOpen", Returns: "Boolean", Gives: Receiver},
		},
	},
	// Closing it ends its transaction too.
	{Names: "org.hibernate.StatelessSession", Supers: "EntityManager", Methods: []Method{
		{Names: "beginTransaction getTransaction", Does: Write},
	}},
	{
		Names: "jakarta.persistence.EntityTransaction javax.persistence.EntityTransaction org.hibernate.Transaction",
		Roles: JPA, Other: &Method{},
		Methods: []Method{
			{Names: "begin", Does: Begin},
			{Names: "commit rollback", Does: End},
			{Names: "isActive", Returns: "Boolean", Gives: Receiver},
		},
	},
	{
		Names: "jakarta.persistence.TypedQuery jakarta.persistence.Query jakarta.persistence.StoredProcedureQuery " +
			"javax.persistence.TypedQuery javax.persistence.Query org.hibernate.query.Query " +
			"org.hibernate.query.NativeQuery org.hibernate.Query org.hibernate.Criteria",
		Roles: JPA, Other: &Method{Returns: "self", Gives: Either},
		Methods: []Method{
			{Names: "getResultList list getResultStream stream", Returns: "List<K>", Does: Query},
			{Names: "getSingleResult getSingleResultOrNull uniqueResult execute scroll", Returns: "K", Does: Query},
			{Names: "uniqueResultOptional", Returns: "Optional<K>", Does: Query},
			{Names: "executeUpdate", Returns: "int", Does: Write},
			{Names: "getOutputParameterValue getUpdateCount hasMoreResults"},
			{Names: "setMaxResults", Returns: "self", Gives: Limited},
		},
	},
	{
		Names: "com.querydsl.jpa.impl.JPAQueryFactory com.querydsl.jpa.impl.JPAQuery com.querydsl.jpa.JPQLQuery " +
			"com.querydsl.jpa.JPQLQueryFactory com.querydsl.jpa.impl.JPAUpdateClause",
		Roles: JPA, Other: &Method{Returns: "self", Gives: Either},
		Methods: []Method{
			{Names: "fetch stream transform", Returns: "List<Object>", Does: Query},
			{Names: "fetchResults", Returns: "QueryResults<Object>", Does: Query},
			{Names: "fetchOne fetchFirst fetchCount", Does: Query},
			{Names: "execute", Returns: "long", Does: Write},
		},
	},
	{Names: "com.querydsl.core.QueryResults", Supers: "List", Methods: []Method{
		{Names: "getResults", Returns: "List<E>", Gives: Receiver},
	}},
	{Names: "org.hibernate.envers.AuditReaderFactory", Methods: []Method{
		{Names: "get", Returns: "AuditReader", Gives: Arguments},
	}},
	{
		Names: "org.hibernate.envers.AuditReader org.hibernate.envers.query.AuditQuery",
		Roles: JPA, Other: &Method{Returns: "self", Gives: Receiver},
		Methods: []Method{
			{Names: "getRevisions getResultList", Returns: "List<Object>", Does: Query},
			{Names: "find findRevision getRevisionDate getSingleResult", Returns: "C", Does: Query},
		},
	},
	{Names: "org.springframework.data.jpa.repository.support.QuerydslRepositorySupport", Methods: []Method{
		{Names: "from update delete", Returns: "JPAQuery"},
		{Names: "getEntityManager", Returns: "EntityManager"},
	}},
	{
		Names: "org.springframework.orm.jpa.support.OpenEntityManagerInViewFilter " +
			"org.springframework.orm.hibernate5.support.OpenSessionInViewFilter",
		Roles: ViewFilter, Word: "InViewFilter",
	},
	{
		Names: "org.springframework.orm.jpa.support.OpenEntityManagerInViewInterceptor " +
			"org.springframework.orm.hibernate5.support.OpenSessionInViewInterceptor",
		Roles: ViewInterceptor, Word: "InViewInterceptor",
	},
}}

// RegistersInterceptor is the method without which a ViewInterceptor does nothing.
const RegistersInterceptor = "addWebRequestInterceptor"

// MapperSuffixes end the names of the interfaces that MyBatis scans for, where no annotation marks them.
var MapperSuffixes = []string{"Mapper", "Dao", "DAO"}

var sqlLibraries = Library{Name: "MyBatis, jOOQ and Jdbi", Types: []Type{
	{Names: "org.apache.ibatis.session.SqlSessionFactory org.mybatis.spring.SqlSessionFactoryBean", Roles: Plumbing,
		Methods: []Method{{Names: "openSession", Returns: "SqlSession", Opens: Borrowed}}},
	{Names: "org.apache.ibatis.session.SqlSession org.mybatis.spring.SqlSessionTemplate",
		Supers: "AutoCloseable", Roles: Plumbing | BareJDBC, Other: &Method{},
		Methods: []Method{
			{Names: "selectOne selectList selectMap select selectCursor", Does: Query},
			{Names: "insert update delete", Does: Write},
			{Names: "getMapper", Returns: "C", Gives: Receiver},
			{Names: "getConnection", Returns: "Connection", Gives: Receiver},
			{Names: "getSqlSessionFactory", Returns: "SqlSessionFactory"},
		}},
	{Names: "org.mybatis.spring.SqlSessionUtils", Methods: []Method{
		{Names: "getSqlSession", Returns: "SqlSession", Opens: Borrowed},
		{Names: "closeSqlSession", Does: CloseArgs},
	}},
	{
		Names: "com.baomidou.mybatisplus.core.mapper.BaseMapper com.baomidou.mybatisplus.extension.service.IService " +
			"com.baomidou.mybatisplus.extension.service.impl.ServiceImpl tk.mybatis.mapper.common.Mapper",
		Roles: Mapper,
		Methods: []Method{
			{Names: "list/0 selectAll", Returns: "List<V>", Does: QueryAll},
			{Names: "selectList selectBatchIds selectByIds selectPage list listByIds page select selectByExample",
				Returns: "List<V>", Does: Query},
			{Names: "selectById selectOne selectCount getById getOne count exists selectByPrimaryKey", Returns: "V",
				Does: Query},
			{Names: "insert update updateById delete deleteById deleteBatchIds deleteByIds save saveBatch " +
				"saveOrUpdate " +
				"saveOrUpdateBatch updateBatchById remove removeById removeByIds insertSelective updateByPrimaryKey",
				Does: Write},
			{Names: "lambdaQuery lambdaUpdate query", Returns: "LambdaQueryChainWrapper<V>"},
			{Names: "getBaseMapper", Returns: "K"},
		},
	},
	{Names: "com.baomidou.mybatisplus.extension.conditions.query.LambdaQueryChainWrapper", Roles: BareJDBC,
		Other: &Method{Returns: "self", Gives: Either},
		Methods: []Method{
			{Names: "list page", Returns: "List<V>", Does: Query},
			{Names: "one oneOpt count exists", Returns: "V", Does: Query},
			{Names: "update remove", Does: Write},
		}},
	{Names: "com.baomidou.dynamic.datasource.toolkit.DynamicDataSourceContextHolder", Methods: []Method{
		{Names: "push poll clear", Does: SelectPool},
	}},
	{
		Names: "org.jooq.DSLContext org.jooq.impl.DefaultDSLContext org.jooq.ResultQuery org.jooq.Select*",
		Roles: Plumbing | BareJDBC, Word: "org.jooq", Other: &Method{Returns: "self", Gives: Either},
		Methods: []Method{
			{Names: "fetch fetchInto fetchMap fetchGroups fetchSet fetchMaps", Returns: "List<C>", Does: Query},
			{Names: "fetchOne fetchOneInto fetchSingle fetchSingleInto fetchAny fetchOptional fetchOptionalInto " +
				"fetchCount fetchExists fetchValue", Returns: "C", Does: Query},
			{Names: "fetchLazy fetchStream stream", Returns: "Cursor", Does: Query, Opens: Cursor},
			{Names: "fetchResultSet", Returns: "AutoCloseable", Does: Query, Opens: Borrowed},
			{Names: "execute", Returns: "int", Does: Write},
			{Names: "transaction transactionResult", Returns: "R", Gives: LambdaResult, Does: Transact, Runs: Now},
		},
	},
	{Names: "org.jooq.impl.DSL", Methods: []Method{{Names: "using", Gives: Arguments}}}, // It closes no connection.
	{Names: "org.jooq.Cursor", Supers: "Stream", Methods: []Method{
		{Names: "map filter sorted peek stream", Returns: "self", Gives: Receiver, Runs: ForEach},
		{Names: "forEach toList collect count fetch fetchInto iterator hasNext", Does: Close, Runs: ForEach},
	}},
	{Names: "org.jdbi.v3.core.Jdbi", Roles: Built | Plumbing | Reentrant, Methods: []Method{
		{Names: "create installPlugin installPlugins", Returns: "self"},
		{Names: "open", Returns: "Handle", Opens: Connection},
		{Names: "withHandle useHandle inTransaction useTransaction withExtension useExtension " +
			"withHandleUnchecked useHandleUnchecked inTransactionUnchecked useTransactionUnchecked",
			Returns: "R", Does: Query, Runs: Now, Passes: "Handle"},
	}},
	{
		Names: "org.jdbi.v3.spring.SpringConnectionFactory org.jdbi.v3.spring5.SpringConnectionFactory",
		Roles: Built | TransactionAware,
	},
	{Names: "org.jdbi.v3.core.Handle", Supers: "AutoCloseable", Other: &Method{}, Methods: []Method{
		{Names: "inTransaction useTransaction inTransactionUnchecked useTransactionUnchecked",
			Returns: "R", Gives: LambdaResult, Runs: Now, Passes: "Handle"},
	}},
}}

// The functions of SQL that take and give back a lock which belongs to a connection, in lower case.
var (
	SessionLocks     = []string{"pg_advisory_lock", "pg_try_advisory_lock", "get_lock"}
	SessionUnlocks   = []string{"pg_advisory_unlock", "release_lock", "release_all_locks"}
	TransactionLocks = []string{"pg_advisory_xact_lock", "pg_try_advisory_xact_lock"}
)

// MigrationType is a migration that is written as code.
const MigrationType = "org.flywaydb.core.api.migration.JavaMigration"

// TransactionAdvice begins transactions around the methods that a pointcut chooses.
const TransactionAdvice = "org.springframework.transaction.interceptor.TransactionInterceptor"

// UnseenReleaseWords show that a connection may be given back with no sign in the method that takes it: by a
// transaction that a pointcut begins, by a proxy of the DataSource, or by a helper that finds it through a result set.
var UnseenReleaseWords = []string{"TransactionInterceptor", "TransactionAwareDataSourceProxy", "getStatement"}

// EmbeddedURLs start the URLs of databases that run inside the process.
var EmbeddedURLs = []string{"jdbc:h2:", "jdbc:sqlite:", "jdbc:hsqldb:", "jdbc:derby:", "jdbc:duckdb:"}
