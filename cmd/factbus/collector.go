package main

import (
	"os"
	"runtime/debug"
)

// ballast spaces collections out. Go collects each time the heap has grown by some share: a busy bus's is so small that it
// would do so all the time, and each collection visits every idle socket. Its pages are never touched, so it takes no memory.
var ballast []byte

// paceCollector lets the heap grow by 84 MB and half of what is live, so that a large heap does not double.
func paceCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" && ballast == nil {
		ballast = make([]byte, 168<<20)
		debug.SetGCPercent(50)
	}
}
