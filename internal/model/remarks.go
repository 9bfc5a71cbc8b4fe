package model

import (
	"errors"
	"fmt"
)

// FaultKind says what a system does with a setting that is wrong in itself.
type FaultKind uint8

// The kinds of fault.
const (
	Fatal       FaultKind = iota // it refuses to start, or the file does not parse
	Mistaken                     // it silently replaces the value, or the unit is surely wrong
	Ineffective                  // nothing reads the setting
)

// Fault is a setting or file that is wrong in itself. Parsers return it as their error.
// Its messages quote only keys, and values of keys that we model: any other value may be a secret.
type Fault struct {
	Kind        FaultKind
	At          Pos
	Key         string // the setting at fault, if it is one
	Message     string // one lower-case clause that stands alone
	Help        string
	Replacement string // what to write at At, where the meaning is plain
	Related     []Pos
}

func (f *Fault) Error() string { return fmt.Sprintf("%s: %s", f.At, f.Message) }

// Faultf returns a fatal fault.
func Faultf(at Pos, format string, args ...any) *Fault {
	return &Fault{At: at, Message: fmt.Sprintf(format, args...)}
}

// AsFault returns err's fault, or makes one at the start of file.
func AsFault(err error, file string) *Fault {
	if fault := (*Fault)(nil); errors.As(err, &fault) {
		return fault
	}
	return Faultf(FileStart(file), "%v", err)
}

// Topic is the part of the model that a Gap leaves open.
type Topic uint8

// The topics of gaps.
const (
	AboutEverything Topic = iota
	AboutBudget           // instance counts, pool sizes, database limits
	AboutDeadline         // proxies and their timeouts
	AboutCode             // what the source does
)

// Gap is something recognised but not read. Not checked is not passed, so the report lists it.
type Gap struct {
	Topic  Topic
	At     Pos
	Reason string // one lower-case clause that stands alone
}

// Remarks are what a reader met on its way.
type Remarks struct {
	Faults []*Fault
	Gaps   []Gap
}

// Fail records that a needed file could not be read or parsed.
func (r *Remarks) Fail(err error, file string) { r.Faults = append(r.Faults, AsFault(err, file)) }

// Skip records a Gap.
func (r *Remarks) Skip(topic Topic, at Pos, format string, args ...any) {
	r.Gaps = append(r.Gaps, Gap{Topic: topic, At: at, Reason: fmt.Sprintf(format, args...)})
}

// SkipFile records a Gap for a file that could not be read.
func (r *Remarks) SkipFile(err error, file string) {
	fault := AsFault(err, file)
	r.Skip(AboutEverything, fault.At, "%s", fault.Message)
}

// Add takes over other's remarks.
func (r *Remarks) Add(other Remarks) {
	r.Faults = append(r.Faults, other.Faults...)
	r.Gaps = append(r.Gaps, other.Gaps...)
}
