package main

import "runtime"

// ballast is never touched, so it takes no real memory.
var ballast []byte

// deferCollection makes the collector run as if the heap were already of some
// size. A run is short and most of what it allocates soon dies, so collecting
// from 4 MiB on, as Go would, takes a third of its time.
func deferCollection() {
	ballast = make([]byte, 16<<20)
	runtime.KeepAlive(ballast)
}
