package main

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// The heap may grow by twice what is live between collections, within these bounds, and it may always double.
const leastHeadroom, mostHeadroom = 96 << 20, 192 << 20

// paceCollector spaces collections out, unless GOGC is set. Go collects each time the heap doubles:
// a busy bus's is so small that it would do so all the time, and each collection visits every idle socket.
func paceCollector(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	scanned := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}}
	for tick := time.Tick(200 * time.Millisecond); ctx.Err() == nil; <-tick {
		metrics.Read(scanned)
		live := max(scanned[0].Value.Uint64()+scanned[1].Value.Uint64(), leastHeadroom/8)
		headroom := min(max(2*live, leastHeadroom), mostHeadroom)
		debug.SetGCPercent(int(max(100, 100*headroom/live)))
	}
}
