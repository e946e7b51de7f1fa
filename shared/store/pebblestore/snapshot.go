package pebblestore

import (
	"cmp"
	"context"

	"github.com/cockroachdb/pebble/v2"

	"factbus/shared/store"
)

// snapshot reads from Pebble as it was. Each group of commits is one batch, so that never shows part of a commit.
type snapshot struct {
	*Store
	frozen *pebble.Snapshot
}

// Snapshot implements store.Snapshotter. It holds all that was acknowledged before the call.
func (s *Store) Snapshot(context.Context) (store.Store, func(), error) {
	if err := s.use(); err != nil {
		return nil, nil, err
	}
	frozen := s.db.NewSnapshot()
	release := func() {
		_ = frozen.Close() // it cannot fail
		s.inUse.RUnlock()
	}
	return snapshot{s, frozen}, release, nil
}

func (s snapshot) Get(_ context.Context, keys ...store.Key) ([]store.Record, error) {
	records := make([]store.Record, len(keys))
	for i, key := range keys {
		found, err := readRecord(s.frozen, key)
		if err != nil {
			return nil, err
		}
		records[i] = found.Record
	}
	return records, nil
}

func (s snapshot) Scan(_ context.Context, r store.Range, limit int) ([]store.Hit, error) {
	if r.To = cmp.Or(r.To, aboveAllText); r.To <= r.From {
		return nil, nil
	}
	return readEntries(s.frozen, r, limit)
}

// Commit only waits until what the snapshot shows is durable.
func (s snapshot) Commit(context.Context, ...store.Write) error {
	s.mu.Lock()
	newest := s.newest
	s.mu.Unlock()
	return s.awaitSync(newest)
}
