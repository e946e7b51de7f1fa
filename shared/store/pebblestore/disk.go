package pebblestore

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"factbus/shared/refusal"
	"factbus/shared/store"
)

const (
	largestReserve  = 256 << 20
	measureEvery    = 100 * time.Millisecond
	measureEachSize = 256 << 10
	reclaimEvery    = 2 * time.Second
	worthReclaiming = 1 << 20
)

// disk keeps a reserve free, since Pebble cannot go on after a failed write and needs room even to delete.
type disk struct {
	files vfs.FS
	dir   string
	freed atomic.Int64 // bytes deleted since the last full compaction

	mu       sync.Mutex
	usage    vfs.DiskUsage // zero where the file system does not say
	measured time.Time
	written  int
}

func (d *disk) measure() {
	d.usage, _ = d.files.GetDiskUsage(d.dir)
	d.measured, d.written = time.Now(), 0
}

func (d *disk) memtableSize() uint64 {
	if d.measure(); d.usage.TotalBytes == 0 {
		return largestMemtable
	}
	return min(largestMemtable, max(256<<10, d.usage.TotalBytes/64))
}

// checkRoom refuses new records first, so that work under way can still finish, and never refuses a delete.
func (d *disk) checkRoom(writes []store.Write) error {
	if !slices.ContainsFunc(writes, func(w store.Write) bool { return w.Value != nil }) {
		return nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	reserve := min(largestReserve, d.usage.TotalBytes/4) / 2
	needed := reserve
	for _, w := range writes {
		if d.written += len(w.Value); w.Expect == 0 {
			needed = 2 * reserve
		}
	}
	if d.written > measureEachSize || time.Since(d.measured) > measureEvery {
		d.measure()
	}
	if d.usage.AvailBytes < needed {
		return refusal.New(refusal.Unavailable, "the disk of the bus's data folder is full, so this was not stored; its operator must free some space").After(10 * time.Second)
	}
	return nil
}

// reclaimSpace compacts once a good part of the data has been deleted. Pebble gets to it only as more is written.
func (s *Store) reclaimSpace() {
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		<-s.stopping
		cancel()
	}()
	for tick := time.Tick(reclaimEvery); ctx.Err() == nil; {
		select {
		case <-ctx.Done():
		case <-tick:
		}
		freed := s.disk.freed.Load()
		if freed < worthReclaiming || freed < s.db.Metrics().Total().TablesSize/2 {
			continue
		}
		s.disk.freed.Add(-freed)
		if err := s.db.Compact(ctx, []byte{0}, []byte{0xff}, false); err != nil && ctx.Err() == nil {
			slog.Error("the data folder could not be compacted", "error", err)
		}
	}
}
