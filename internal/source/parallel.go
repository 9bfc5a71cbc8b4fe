package source

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Map applies f to the items on all cores and returns the results in the items' order.
func Map[In, Out any](items []In, f func(In) Out) []Out {
	results := make([]Out, len(items))
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < len(items); i = int(next.Add(1)) - 1 {
			results[i] = f(items[i])
		}
	}
	var running sync.WaitGroup
	for range min(len(items), runtime.GOMAXPROCS(0)) - 1 {
		running.Go(work)
	}
	work()
	running.Wait()
	return results
}
