package bus

import (
	"context"
	"slices"
	"sync"

	"factbus/shared/store"
)

// unsynced returns a bus whose commits do not wait for the disk. Call durable before telling anyone of them.
func (b *Bus) unsynced() *Bus {
	view := *b
	view.store = stagingStore{b.store}
	return &view
}

type stagingStore struct{ store.Store }

func (s stagingStore) Commit(ctx context.Context, writes ...store.Write) error {
	return s.Stage(ctx, writes...)
}

// sharingScans returns a bus that reads each queue once, where a round of offers would pay to read it once for each claw.
func (b *Bus) sharingScans() *Bus {
	if !b.store.Traits().Billed {
		return b
	}
	view := *b
	view.store = &scanSharingStore{Store: b.store}
	return &view
}

type scanSharingStore struct {
	store.Store
	scans sync.Map
}

func (s *scanSharingStore) Scan(ctx context.Context, r store.Range, limit int) ([]store.Hit, error) {
	read := func() ([]store.Hit, error) { return s.Store.Scan(ctx, r, limit) }
	if r.Index != store.Ready && r.Index != store.Catalog {
		return read()
	}
	type scan struct {
		store.Range
		limit int
	}
	shared, _ := s.scans.LoadOrStore(scan{r, limit}, sync.OnceValues(read))
	hits, err := shared.(func() ([]store.Hit, error))()
	return slices.Clone(hits), err
}
