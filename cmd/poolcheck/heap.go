package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	firstCollectionAt = 64 << 20
	runtimeLeastHeap  = 4 << 20 // at a GOGC of 100
)

// tuneHeap trades a little memory for time. Most runs end before their first collection; from then
// on the heap may grow to two and a half times what is live.
func tuneHeap() {
	if os.Getenv("GOGC") != "" {
		return
	}
	useHugePages(firstCollectionAt)
	debug.SetGCPercent(100 * firstCollectionAt / runtimeLeastHeap)
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, 150)
}
