package model

// Activity is what a service's code does with its threads and connections, with the settings that
// size them resolved. A nil *Pool in it means the primary pool.
type Activity struct {
	Read bool // there is source code, and it was read

	Workers      []*Workers // every group of threads but the server's
	Nestings     []Nesting
	Transactions []Transaction // those with a timeout of their own
	RemoteCalls  []RemoteCall
	Streams      []Chain // requests that use JPA and then answer with a long-lived stream
	Pinnings     []Chain // from a synchronized block to database or network I/O
	Retries      []Retry

	// Entries are the request handlers that reach the database on the request's own thread, or hand
	// the work to an executor, which then is their Cap. Known only where virtual threads may be on.
	Entries     []Entry
	Handlers    int     // all that were followed to find them
	UnusedCaps  []*Cap  // limiters that exist but guard no database work, each with its Flaw
	UnusedPools []*Pool // pools that no request reaches
}

// Step is one call on a chain.
type Step struct {
	At    Pos
	Label string // "OrderService.place"
	Note  string // what happens here, such as "takes connection 2 (REQUIRES_NEW)"; may be empty
}

// Chain is a path through the code, from where a thread enters it.
type Chain []Step

// WorkerKind is what starts a group of threads.
type WorkerKind string

// The kinds of threads beside the server's.
const (
	Executor  WorkerKind = "executor"
	Scheduler WorkerKind = "scheduler"
	Listener  WorkerKind = "listener" // Kafka, Rabbit, JMS
	Batch     WorkerKind = "batch"    // of a Spring Batch step
	Quartz    WorkerKind = "Quartz"
)

// Workers is a group of threads.
type Workers struct {
	Kind      WorkerKind
	Name      string
	At        Pos
	Threads   Count   // running at once; Unlimited for a thread per task
	Core      Count   // of an executor: those that run before its queue fills
	Queue     Count   // executors only
	Own       bool    // the application builds it, unlike Boot's default executor
	Displaced Pos     // the bean that switched Boot's executor off and left @Async a thread per call
	Used      bool    // some code hands it work
	Fed       bool    // requests or messages hand it tasks as fast as they come, and do not wait for them
	CallsOut  bool    // its tasks also wait for other systems, with no connection in hand
	Pools     []*Pool // the pools that its work takes connections from; never nil entries
}

// Cap limits how many threads are inside a piece of code at once.
type Cap struct {
	Name string // "Resilience4j bulkhead \"database\"", "semaphore permits"
	At   Pos
	Size Count
	Wait Duration // for a place; Forever where it blocks with no deadline
	Flaw string   // in UnusedCaps, why it guards nothing: "AspectJ is not on the classpath"
}

// Entry is one way by which threads reach a piece of code.
type Entry struct {
	Workers *Workers // nil: the server's request threads
	Cap     *Cap     // the tightest one around it, if any
	Chain   Chain
}

// Nesting is a place where a thread asks for a connection while it holds others of the same pool.
type Nesting struct {
	At          Pos    // where the last connection is taken
	Cause       string // "REQUIRES_NEW", "an after-commit listener", "a table-backed id"
	Pool        *Pool
	Connections int     // held at once: Cm
	TableIDs    bool    // only the refill of a table-backed id nests
	Unsure      bool    // a call on the chain has several possible targets
	Entries     []Entry // one for each group of threads and cap that reaches it
}

// AfterCommit is the Cause of a nesting in a listener or callback, which has no outer transaction left to join.
const AfterCommit = "REQUIRES_NEW after a commit"

// BesideView is the Cause of a nesting whose first connection only open-in-view holds.
const BesideView = "JDBC while open-in-view holds the first"

// Transaction is a transaction that sets its own timeout.
type Transaction struct {
	Timeout   Duration
	Pool      *Pool
	ByRequest Chain // how a request reaches it on its own thread; nil where none does
}

// RemoteCall is a slow call made while a connection is held.
type RemoteCall struct {
	At         Pos
	What       string   // "RestClient call", "mail", "sleep"
	Timeout    Duration // Forever where it surely has none; unknown where we cannot tell
	OpenInView bool     // no transaction is open: only open-in-view holds the connection
	Chain      Chain
	Entries    []Entry // one for each group of threads and cap that reaches it, with no Chain
}

// Retry is a layer that repeats failed work.
type Retry struct {
	Name      string // "@Retryable on Renewals.renew", "Feign client \"billing\""
	At        Pos
	Attempts  Count    // the first included
	Backoff   Duration // all pauses together
	Each      Duration // the limit of one attempt, where the layer has one
	Database  bool     // an attempt takes a connection, and a pool timeout is retried
	ByRequest bool     // a request waits for it
	Inner     *Retry   // a layer that it calls, whose failures it retries in turn
}
