package source

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// helpers counts the goroutines that Map has running. A Map inside another starts more only when the
// outer one runs out of work, which saves a goroutine and its stack for each small inner list.
var helpers atomic.Int32

// A longList gets its helpers in any case, since the others may only be waiting for its result.
const longList = 8

// Map applies f to the items on all cores and returns the results in the items' order.
// If f panics, so does Map, with a *Crash and in the caller's goroutine.
func Map[In, Out any](items []In, f func(In) Out) []Out {
	return mapOn(runtime.GOMAXPROCS(0), items, f)
}

func mapOn[In, Out any](cores int, items []In, f func(In) Out) []Out {
	results := make([]Out, len(items))
	if len(items) < 2 || cores < 2 {
		for i, item := range items {
			results[i] = f(item)
		}
		return results
	}
	most := int32(cores)
	var next atomic.Int64
	var running sync.WaitGroup
	var crash atomic.Pointer[Crash]
	var work func()
	work = func() {
		defer func() {
			if cause := recover(); cause != nil {
				crash.CompareAndSwap(nil, Crashed(cause))
			}
		}()
		for i := int(next.Add(1)) - 1; i < len(items); i = int(next.Add(1)) - 1 {
			if i+1 < len(items) && (helpers.Load() < most || i+1 < int(most) && len(items) >= longList) {
				helpers.Add(1)
				running.Go(func() { work(); helpers.Add(-1) })
			}
			results[i] = f(items[i])
		}
	}
	work()
	helpers.Add(-1) // while the caller waits, its core is free
	running.Wait()
	helpers.Add(1)
	if first := crash.Load(); first != nil {
		panic(first)
	}
	return results
}

// Each is Map for a function with no result.
func Each[In any](items []In, f func(In)) { eachOn(runtime.GOMAXPROCS(0), items, f) }

// EachBeside is Each on all cores but one, which is left to a task that runs Together with it.
func EachBeside[In any](items []In, f func(In)) { eachOn(runtime.GOMAXPROCS(0)-1, items, f) }

func eachOn[In any](cores int, items []In, f func(In)) {
	mapOn(cores, items, func(item In) struct{} {
		f(item)
		return struct{}{}
	})
}

// Together runs tasks side by side if there are idle cores, and else in their order.
func Together(tasks ...func()) { Each(tasks, func(task func()) { task() }) }

// A Crash is a panic with the stack of the goroutine in which it began.
type Crash struct{ cause, stack string }

// Crashed wraps what recover returned. Call it from the deferred function.
func Crashed(cause any) *Crash {
	if crash, passedOn := cause.(*Crash); passedOn {
		return crash
	}
	return &Crash{fmt.Sprint(cause), string(debug.Stack())}
}

func (c *Crash) Error() string { return c.cause + "\n" + c.stack }
