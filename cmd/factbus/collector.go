package main

import "os"

// ballast spaces collections out. Go collects each time the heap doubles: a busy bus's is so small that it
// would do so all the time, and each collection visits every idle socket. Its pages are never touched, so it takes no memory.
var ballast []byte

func paceCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" && ballast == nil {
		ballast = make([]byte, 80<<20)
	}
}
