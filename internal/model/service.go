package model

// Service is a Spring or Tomcat application as it runs in one deployment.
type Service struct {
	Name     string // spring.application.name, else the module's artifact
	Module   *Module
	At       Pos      // its main configuration file, else its build file
	Profiles []string // active, weakest first
	Files    []string // the configuration files that it loaded
	Java     Count    // the runtime JDK's major version; unknown where no image names it

	// Configuration says how much of its settings is in view. The origins of its defaults already reflect that.
	Configuration Visibility

	Server             Server
	OtherConnectors    []Server // of a standalone Tomcat; linking swaps in the one that a proxy uses
	Pools              []*Pool  // the primary first
	TransactionTimeout Duration // the default of its transactions
	OpenInView         Flag     // known only for a servlet application with JPA
	Liveness           *Probe
	DatabaseProbes     []DatabaseProbe
	SafeProbe          SafeProbe
	JobStore           *JobStore // nil unless Quartz keeps its jobs in one of Pools
	Gateway            *Proxy    // its routes, if it is a Spring Cloud Gateway
	Settings           []Setting // every key of our tables that applies to it
	Activity           Activity

	// FollowCode fills Activity, and adds what the code changes about the rest. It is most of the cost of a run, so it
	// is left until the service is known to be checked. Further calls do nothing.
	FollowCode func(Extent)

	// Linking and poolcheck.toml add these.
	Handle               string // what poolcheck.toml calls it
	DeployedBy           string
	Instances            Instances
	Batch                bool
	Paths                []Path
	UnreadProxy          string   // a product, such as Envoy, that is the only way in and whose settings are not read
	ProxyTimeout         Duration // declared; it replaces the timeouts of Paths
	ClientTimeout        Duration
	ConnectionsPerThread Count
	Bulkhead             Count // declared
	Load                 Load

	Remarks
}

// Visibility says how much of an application's configuration the repository shows, and so what a default is worth.
type Visibility uint8

// The degrees of visibility.
const (
	InView      Visibility = iota // what is not set has its default
	Overridable                   // a config server may set anything, so a default is only assumed
	Elsewhere                     // the settings are plainly not in the repository, so what is not set is unknown
)

// Setting is the effective value of one key, as it is safe to print.
type Setting = Value[string]

// ServerKind is a web server.
type ServerKind string

// The servers that Spring runs on.
const (
	NoServer ServerKind = ""
	Tomcat   ServerKind = "Tomcat"
	Jetty    ServerKind = "Jetty"
	Undertow ServerKind = "Undertow"
	Netty    ServerKind = "Netty"
)

// Server is the web server that takes a service's requests.
type Server struct {
	Kind              ServerKind
	Port              int
	Reactive          bool  // WebFlux: no thread waits for a request
	Threads           Count // requests running at once; Unlimited on virtual threads with no cap
	VirtualThreads    Flag  // in effect, not merely asked for
	MaxConnections    Count
	AcceptCount       Count
	ConnectionTimeout Duration // Tomcat's, which bounds silence on a socket and no request
	KeepAlive         Duration
}

// PoolKind is a connection pool library.
type PoolKind string

// The pools that we model.
const (
	Hikari     PoolKind = "HikariCP"
	TomcatJDBC PoolKind = "Tomcat JDBC"
	DBCP2      PoolKind = "DBCP2"
	DBCP1      PoolKind = "DBCP"
	C3P0       PoolKind = "c3p0"
	Druid      PoolKind = "Druid"
	R2DBC      PoolKind = "R2DBC"
	Unpooled   PoolKind = "unpooled DataSource" // one connection for each thread that asks
	OtherPool  PoolKind = "connection pool"     // of a library that we do not know, or cannot tell
)

// MaxPools is the most data sources that are read for one service.
const MaxPools = 200

// Pool is one connection pool, with its values as they are after the library's own corrections.
type Pool struct {
	Name   string // the bean, JNDI or data source name; "dataSource" for Boot's own
	Kind   PoolKind
	At     Pos
	Target Target

	Size        Count
	InitialSize Count // unknown for HikariCP, which has none
	MinIdle     Count
	Wait        Duration
	MaxLifetime Duration
	IdleTimeout Duration // Forever where idle connections are never retired
	MaxIdle     Duration // Druid: it retires idle connections even below MinIdle
	KeepAlive   Duration // how often idle connections are pinged; Forever: never
	Validates   Flag     // it tests a connection before lending it
	Lazy        bool     // a transaction takes its connection at the first statement

	SocketTimeout    Duration
	StatementTimeout Duration   // set on the server's session by the URL or the init SQL
	IdleLimit        Duration   // the same for the time after which the server closes an idle session
	QueryTimeouts    []Duration // JdbcTemplate's, JPA's, MyBatis's, the driver's: only those that are on
	Session          SessionState
}

// SessionState is what a driver expects a server connection to remember, which a pooler may not.
type SessionState struct {
	PrepareThreshold Count  // pgjdbc; 0: no statement is prepared on the server
	Options          Origin // the "options" start-up parameter
	Schema           Origin // currentSchema, which sends search_path at start-up
	InitSQL          Origin // a SET in the pool's init SQL
	FloatDigits      bool   // the driver sends extra_float_digits at start-up
}

// JobStore is Quartz's JDBC job store. Whatever a job does, its worker takes a connection when it ends, and holds it
// while it waits for the scheduler's row lock.
type JobStore struct {
	Pool    *Pool
	Threads Count
	At      Pos // the setting that puts the jobs in the database
}

// DatabaseProbe is an HTTP path whose answer needs a connection from the pool.
type DatabaseProbe struct {
	Path   string
	Origin Origin // the setting that puts the database check there
	Group  string // the health group that the path serves, if any
}

// SafeProbe is an HTTP path that tells whether a service lives, and needs no connection.
type SafeProbe struct {
	Path  string // empty where the service's Boot has none
	Needs string // the property, with its value, without which the path does not answer
}

// Load is the declared traffic of a service.
type Load struct {
	RequestsPerSecond Value[float64] // all instances together
	HoldTime          Duration
	RequestTime       Duration
}
