package records

import (
	"context"
	"slices"
	"sync"

	"factbus/shared/store"
)

// On returns the DB over another view of its store, such as a snapshot.
func (db *DB) On(view store.Store) *DB { return &DB{db.process, view} }

// Unsynced returns a DB whose commits do not wait for the disk. Call Durable before telling anyone of them.
func (db *DB) Unsynced() *DB { return db.On(stagingStore{db.Store}) }

type stagingStore struct{ store.Store }

func (s stagingStore) Commit(ctx context.Context, writes ...store.Write) error {
	return s.Stage(ctx, writes...)
}

// SharingScans returns a DB that reads each queue once, where a round of offers would pay to read it once for each claw.
func (db *DB) SharingScans() *DB {
	if !db.Store.Traits().Billed {
		return db
	}
	return db.On(&scanSharingStore{Store: db.Store})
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
