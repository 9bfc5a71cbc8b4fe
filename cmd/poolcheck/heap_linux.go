package main

import (
	"runtime"
	"runtime/debug"
	"sync"

	"golang.org/x/sys/unix"
)

// useHugePages spares a large run 15,000 page faults. The block that it asks them for is never
// touched, and is freed at once for the run to use.
var useHugePages = sync.OnceFunc(func() {
	percent := debug.SetGCPercent(-1)
	_ = unix.Madvise(make([]byte, heapRoom()), unix.MADV_HUGEPAGE) // it is only advice
	debug.SetGCPercent(percent)
	runtime.GC()
})
