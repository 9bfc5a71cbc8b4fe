package walk

import (
	"poolcheck/internal/jvm/flow"
	"poolcheck/internal/jvm/wiring"
	"poolcheck/internal/model"
)

// Launch is what the settings of a deployment change about the paths that the code takes.
type Launch struct {
	wiring.Setup
	VirtualThreads  bool // they serve requests
	OpenInView      bool
	LazyConnections bool   // a transaction takes its connection at the first statement
	Probe           string // the path that a liveness probe asks the controllers for, if any
}

// Facts is what the code does with threads and connections. Its Texts may hold placeholders.
// A pool is named by its DataSource bean, and the primary one by "".
type Facts struct {
	Workers      []*flow.Workers
	Nestings     []*Nesting
	Transactions []*Transaction // those with a timeout
	RemoteCalls  []*RemoteCall
	Streams      []model.Chain
	Pinnings     []model.Chain
	Retries      []*flow.Retry
	Handlers     [][]Entry // the ways by which each request handler reaches a pool; only on virtual threads
	Followed     int       // request handlers, whether or not they reach one
	Probe        model.Pos // the handler of Launch.Probe, if it takes a connection
	UnusedCaps   []*flow.Cap
	UnusedPools  []string // that no request reaches
	ByName       bool     // requests reach any pool but the primary one only by selecting it
	Selected     []string // the names by which requests ask dynamic-datasource for a pool
	Gaps         []model.Gap
}

// Entry is one way by which threads reach a piece of code.
type Entry struct {
	Workers *flow.Workers // nil for request threads
	Caps    []*flow.Cap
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

// RemoteCall is a slow call made while a connection is held.
type RemoteCall struct {
	Client     *flow.Client
	OpenInView bool
	Chain      model.Chain // ends at the call
	Entries    []Entry     // with no Chain
}

// At is where the call is made.
func (c *RemoteCall) At() model.Pos { return c.Chain[len(c.Chain)-1].At }
