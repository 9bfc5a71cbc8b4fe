package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	roomyHeap        = 64 << 20 // most runs end before they fill it
	leastGrowth      = 150      // percent of what is live
	runtimeLeastHeap = 4 << 20  // the runtime counts so much as live at least

	largeTree = 700 // files; from here on huge pages repay the collection that they cost
)

// paceHeap trades a little memory for time: no collection starts until the heap is roomy.
func paceHeap(live int) {
	debug.SetGCPercent(max(leastGrowth, 100*(roomyHeap-live)/max(live, runtimeLeastHeap)))
	runtime.AddCleanup(new(*byte), func(sample []metrics.Sample) { // after the next collection
		metrics.Read(sample)
		paceHeap(int(sample[0].Value.Uint64()))
	}, []metrics.Sample{{Name: "/gc/heap/live:bytes"}})
}
