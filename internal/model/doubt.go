package model

// Doubt is why a path through the code may not be a routine one. If a path has two doubts, the greater is reported.
type Doubt uint8

// The doubts.
const (
	Sure Doubt = iota
	OneAtATime
	TimedWait
	InParallel
	OneOfSeveral
	InArm
	OnCondition
	ByLibrary
	MayBeLocal
	BehindFlag
	WhenMissing
	PastCache
	AfterFailure
	FirstUse
	RareRoute
	LeftToLibrary
	NoKnownCaller
	SwitchedOff // unless the environment says otherwise
	Impossible
)

// IsRare reports whether a path is so rare that threads do not crowd on it. A failure and a cache miss are not rare,
// since an outage sends every thread their way.
func (d Doubt) IsRare() bool { return d == FirstUse || d == RareRoute }

// String completes "It happens …".
func (d Doubt) String() string {
	return [...]string{
		Sure:          "on a routine path",
		OneAtATime:    "behind a lock or a job, so the threads may not all arrive at once",
		TimedWait:     "during a wait that has a deadline",
		InParallel:    "only where a parallel stream has several elements",
		OneOfSeveral:  "only in some implementations of a method on the way",
		InArm:         "only in one arm of a switch",
		OnCondition:   "only under a condition that poolcheck cannot decide",
		ByLibrary:     "only if a library runs its lambda at once",
		MayBeLocal:    "only if that client calls another system",
		BehindFlag:    "only behind a flag whose value is not known",
		WhenMissing:   "only when a look-up before it finds nothing",
		PastCache:     "only when a cache has no answer",
		AfterFailure:  "only after a failure",
		FirstUse:      "only until a field has been filled",
		RareRoute:     "only on a route for administrators or for a migration",
		LeftToLibrary: "in a lambda that a library runs, on threads that poolcheck does not know",
		NoKnownCaller: "in code that no known handler, job or listener calls",
		SwitchedOff:   "only if the environment switches a feature on",
		Impossible:    "never",
	}[d]
}
