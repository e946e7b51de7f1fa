package records

import (
	"context"
	"slices"
	"sync"

	"factbus/shared/store"
)

func (db *DB) on(view store.Store) *DB { return &DB{db.process, db.space, db.whole, view} }

// Snapshot returns the records as they are at this instant, until release is called. frozen is nil if the store cannot show that.
func (db *DB) Snapshot(ctx context.Context) (frozen *DB, release func(), err error) {
	snapshotter, ok := db.whole.(store.Snapshotter)
	if !ok {
		return nil, nil, nil
	}
	whole, release, err := snapshotter.Snapshot(ctx)
	return &DB{db.process, db.space, whole, store.InSpace(whole, db.id, isShared)}, release, err
}

// Tallies counts the facts by their HeadTally, or reports that the store cannot.
func (db *DB) Tallies() (tallies map[string]int, ok bool) {
	if tallier, ok := db.whole.(store.Tallier); ok {
		return tallier.Tallies(db.id), true
	}
	return nil, false
}

// Unsynced returns a DB whose commits do not wait for the disk. Call Durable before telling anyone of them.
func (db *DB) Unsynced() *DB { return db.on(stagingStore{db.Store}) }

type stagingStore struct{ store.Store }

func (s stagingStore) Commit(ctx context.Context, writes ...store.Write) error {
	return s.Stage(ctx, writes...)
}

// SharingScans returns a DB that reads each queue once, where a round of offers would pay to read it once for each claw.
func (db *DB) SharingScans() *DB {
	if !db.Store.Traits().Billed {
		return db
	}
	return db.on(&scanSharingStore{Store: db.Store})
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
