package main

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const leastHeadroom = 96 << 20

// paceCollector lets the heap grow by some megabytes between collections, unless GOGC is set.
// Go collects each time the heap doubles, and a busy bus's is so small that it would do so all the time.
func paceCollector(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	scanned := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}}
	for tick := time.Tick(200 * time.Millisecond); ctx.Err() == nil; <-tick {
		metrics.Read(scanned)
		live := max(scanned[0].Value.Uint64()+scanned[1].Value.Uint64(), leastHeadroom/8)
		debug.SetGCPercent(int(max(100, 100*leastHeadroom/live)))
	}
}
