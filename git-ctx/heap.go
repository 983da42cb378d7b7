package main

import (
	"runtime"
	"runtime/debug"
)

const firstCollectionAt = 48 << 20

// deferCollection lets a short command end before its first garbage
// collection. Longer ones go back to Go's own pacing after that.
func deferCollection() {
	percent := debug.SetGCPercent(-1)
	limit := debug.SetMemoryLimit(firstCollectionAt)
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}, struct{}{})
}
