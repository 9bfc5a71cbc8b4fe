package model

import "slices"

// Activity is what a service's code does with its threads and connections, with the settings that
// size them resolved. A nil *Pool in it means the primary pool.
type Activity struct {
	Read bool // there is source code, and it was read

	Workers      []*Workers // every group of threads but the server's
	Nestings     []Nesting
	Transactions []Transaction // those with a timeout of their own
	RemoteCalls  []RemoteCall
	Streams      []Stream
	Waits        []Wait
	Leaks        []Leak
	SessionLocks []SessionLock
	RowQueries   []RowQuery
	SelfWaits    []SelfWait
	Connects     []Site // where the code opens a connection with no pool
	Clients      []RemoteClient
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
	Jobs      WorkerKind = "job" // of JobRunr, db-scheduler and the like
	StartUp   WorkerKind = "start-up"
	Unreached WorkerKind = "unknown" // no known entry point leads there
)

// Workers is a group of threads.
type Workers struct {
	Kind         WorkerKind
	Name         string
	At           Pos
	Threads      Count   // running at once; Unlimited for a thread per task
	Core         Count   // of an executor: those that run before its queue fills
	Max          Count   // and those that it may grow to after that
	Queue        Count   // executors only
	Own          bool    // the application builds it, unlike Boot's default executor
	Displaced    Pos     // the bean that switched Boot's executor off and left @Async a thread per call
	PerCall      bool    // the application builds it anew for each call
	Closed       bool    // and shuts that down
	Each         Count   // the threads of each one
	Requested    bool    // requests or messages hand it work
	Repeated     bool    // they do, or each run of a job does
	Used         bool    // some code hands it work
	FedFreely    bool    // requests or messages hand it tasks as fast as they come, and do not wait for them
	TasksOverlap bool    // some thread hands it a task before its last has ended
	CallsOut     bool    // its tasks also wait for other systems, with no connection in hand
	Pools        []*Pool // the pools that its work takes connections from; never nil entries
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
	Doubt   Doubt
	Filter  bool // it lies before the handlers, so every request takes it
}

// Site is a place in the code, with the ways by which threads get there.
type Site struct {
	At     Pos    // the line that someone would edit
	Holder string // the method that has a connection in hand meanwhile, if that matters
	Callee string // the method in which it happens
	Ends   []Pos  // the lines at which it happens

	Chain  Chain // the most routine way
	Doubt  Doubt // of that way
	Unused bool  // no code names the methods that lead here
	Routes []string
	Reach  Reach

	Entries []Entry // one for each group of threads and cap
}

// Transaction is a transaction that sets its own timeout.
type Transaction struct {
	Timeout   Duration
	Pool      *Pool
	ByRequest Chain // how a request reaches it on its own thread; nil where none does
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

// Passes reports whether any step is in any of some files.
func (c Chain) Passes(files ...string) bool {
	return slices.ContainsFunc(c, func(step Step) bool { return slices.Contains(files, step.At.File) })
}
