package flow

import "poolcheck/internal/model"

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
	Tasks            model.Text // how many there are at once: those of a batch step, or the partitions of a listener's topic
	Jobs             int        // of a scheduler, those that query, each on one thread at a time
	Own              bool       // the application builds it to be shared
	Displaced        model.Pos
	Used             bool
	Fed              bool // by requests or messages, as fast as they come
	CallsOut         bool // with no connection in hand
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

// Sleep is the Client that waits for nobody.
const Sleep = "sleep"
