package jvm

import "poolcheck/internal/model"

// Setup is what the settings of a deployment change about the paths that the code takes.
type Setup struct {
	Pools             int  // JDBC pools
	VirtualThreads    bool // they serve requests
	OpenInView        bool
	LazyConnections   bool   // a transaction takes its connection at the first statement
	EmulatedSequences bool   // the database has none, so Hibernate keeps them in tables
	ForcedExecutor    bool   // Boot's executor stays though the application has its own
	FeignPrefix       string // of the Feign clients' settings, if they give any client Feign's Retryer
	Probe             string // the path that a liveness probe asks the controllers for, if any
}

// Facts is what the code does with threads and connections. Its Texts may hold placeholders.
// A pool is named by its DataSource bean, and the primary one by "".
type Facts struct {
	Workers      []*Workers
	Nestings     []*Nesting
	Transactions []*Transaction // those with a timeout
	RemoteCalls  []*RemoteCall
	Streams      []model.Chain
	Pinnings     []model.Chain
	Retries      []*Retry
	Handlers     [][]Entry // the ways by which each request handler reaches a pool; only on virtual threads
	Probe        model.Pos // the handler of Setup.Probe, if it takes a connection
	UnusedCaps   []*Cap
	UnusedPools  []string // that no request reaches
	Gaps         []model.Gap
}

// Sizing says whose settings size a group of threads where the code does not.
type Sizing uint8

// The sources of sizes.
const (
	ByCode Sizing = iota
	ByBootExecutor
	ByBootScheduler
	ByQuartz
	ByKafka
	ByRabbit
	ByJMS
)

// Workers is a group of threads. It runs Core at once while its Queue has room, and then up to Max.
type Workers struct {
	Kind             model.WorkerKind
	Name             string
	At               model.Pos
	Sizing           Sizing
	Core, Max, Queue model.Text
	Jobs             int  // of a scheduler, which runs each on one thread at a time; 0 where we cannot count them
	Own              bool // the application builds it to be shared
	Displaced        model.Pos
	Used             bool
	Pools            []string
}

// Cap limits the threads inside a piece of code.
type Cap struct {
	Name     string
	At       model.Pos
	Bulkhead model.Text // the Resilience4j instance whose settings apply, if it is one
	Threaded bool       // that instance is a thread-pool bulkhead
	Size     model.Text
	Blocks   bool // it waits for a place with no deadline
	PerLoan  bool // it counts connections, not threads, so it prevents no deadlock
	Flaw     string
}

// Entry is one way by which threads reach a piece of code.
type Entry struct {
	Workers *Workers // nil for request threads
	Caps    []*Cap
	Chain   model.Chain
}

// Nesting is a place where a thread asks for a connection while it holds others of the same pool.
type Nesting struct {
	At          model.Pos
	Cause       string
	Pool        string
	Connections int
	TableIDs    bool
	Unsure      bool
	Entries     []Entry
}

// Transaction is a transaction with a timeout in seconds.
type Transaction struct {
	Timeout   model.Text
	Pool      string
	ByRequest model.Chain
}

// ClientKind says where a remote call's timeout comes from.
type ClientKind uint8

// The kinds of client.
const (
	OtherClient ClientKind = iota // we cannot tell
	BareClient                    // built with no timeout, by a library that has no default
	BootClient                    // built by one of Boot's builders
	BootMail
	Feign
)

// Client is what makes a remote call.
type Client struct {
	What string // "RestClient call"
	Kind ClientKind
	Name model.Text // of a Feign client
	At   model.Pos  // where a BareClient is built
}

// RemoteCall is a slow call made while a connection is held.
type RemoteCall struct {
	Client     *Client
	OpenInView bool
	Chain      model.Chain // ends at the call
}

// Retry is a layer that repeats failed work.
type Retry struct {
	Name       string
	At         model.Pos
	Instance   model.Text // the Resilience4j instance whose settings apply, if it is one
	Attempts   model.Text
	Delay      model.Text // before the second attempt
	Multiplier model.Text
	MaxDelay   model.Text
	Client     *Client // of a remote call that it repeats
	Database   bool    // an attempt takes a connection
	ByRequest  bool
	Inner      *Retry

	Exceptions []string // the simple names of those that it retries; none means all
	Recovers   bool     // its last failure goes to a fallback, not to the caller
}
