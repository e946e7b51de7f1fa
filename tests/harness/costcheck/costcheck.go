// Package costcheck fails a test whose work costs out of proportion to its input.
package costcheck

import (
	"runtime"
	"testing"
	"time"
)

const (
	baseBytes    = 48 << 20 // the most that checking a small payload against a schema allocates
	bytesPerByte = 40
	// hang is far more than any request takes, even on a crowded machine.
	hang = 10 * time.Second
)

// Check runs work on an input of a size. It counts all that the process allocates meanwhile, so nothing may run beside it.
func Check(t *testing.T, size int, work func()) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := time.Now()
	work()
	took := time.Since(start)
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > uint64(baseBytes+bytesPerByte*size) || took > hang {
		t.Errorf("an input of %d bytes took %d MB and %v", size, allocated>>20, took)
	}
}
