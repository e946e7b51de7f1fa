package pebblestore

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"factbus/shared/store"
)

const (
	leastFree       = 2 * uint64(len(zeroes)) // for the log to grow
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

// usageAfter counts bytes that are about to be written, and measures the disk again if much has changed.
func (d *disk) usageAfter(size int) vfs.DiskUsage {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.written += size; d.written > measureEachSize || time.Since(d.measured) > measureEvery {
		d.measure()
	}
	return d.usage
}

// Room implements store.Store.
func (s *Store) Room() store.Room {
	usage := s.disk.usageAfter(0)
	return store.RoomOf(usage.AvailBytes, usage.TotalBytes)
}

// checkRoom refuses writes that might not fit. It never refuses a delete.
func (d *disk) checkRoom(writes []store.Write) error {
	size := 0
	for _, w := range writes {
		size += len(w.Value)
	}
	if usage := d.usageAfter(size); size > 0 && usage.TotalBytes > 0 && usage.AvailBytes < leastFree+uint64(size) {
		return store.ErrFull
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
