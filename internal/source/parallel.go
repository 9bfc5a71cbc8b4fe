package source

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// helpers counts the goroutines that Map has running. A Map inside another starts more only when the
// outer one runs out of work, which saves a goroutine and its stack for each small inner list.
var helpers atomic.Int32

// Map applies f to the items on all cores and returns the results in the items' order.
func Map[In, Out any](items []In, f func(In) Out) []Out {
	results := make([]Out, len(items))
	most := int32(runtime.GOMAXPROCS(0))
	var next atomic.Int64
	var running sync.WaitGroup
	var work func()
	work = func() {
		for i := int(next.Add(1)) - 1; i < len(items); i = int(next.Add(1)) - 1 {
			if i+1 < len(items) && helpers.Load() < most {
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
	return results
}
