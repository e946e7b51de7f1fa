package pebblestore

import (
	"cmp"
	"context"
	"slices"

	"github.com/cockroachdb/pebble/v2"

	"factbus/shared/store"
)

// Get implements store.Store.
func (s *Store) Get(_ context.Context, keys ...store.Key) ([]store.Record, error) {
	if err := s.use(); err != nil {
		return nil, err
	}
	defer s.inUse.RUnlock()
	found := make([]*stored, len(keys))
	if err := s.lockCurrent(keys, found); err != nil {
		return nil, err
	}
	s.mu.Unlock()
	records := make([]store.Record, len(keys))
	for i, r := range found {
		records[i] = r.Record
	}
	return records, nil
}

// lockCurrent fills in the records not yet found, and returns with s.mu held unless it fails.
// It reads the disk without the lock: a write meanwhile would be in the cache, unless that has aged twice since.
func (s *Store) lockCurrent(keys []store.Key, found []*stored) error {
	s.mu.Lock()
	for i, key := range keys {
		found[i] = cmp.Or(s.recent.get(key), found[i])
	}
	if !slices.Contains(found, nil) {
		return nil
	}
	generation := s.recent.generation
	s.mu.Unlock()
	for i, key := range keys {
		if found[i] == nil {
			var err error
			if found[i], err = readRecord(s.db, key); err != nil {
				return err
			}
		}
	}
	if s.mu.Lock(); s.recent.generation > generation+1 {
		s.mu.Unlock()
		clear(found)
		return s.lockCurrent(keys, found)
	}
	s.refresh(keys, found)
	return nil
}

// refresh replaces what was written during a read from the disk, and remembers the rest.
func (s *Store) refresh(keys []store.Key, found []*stored) {
	const few = 16 // a list's reads would push out what the operations need
	for i, key := range keys {
		if newer := s.recent.get(key); newer != nil {
			found[i] = newer
		} else if len(keys) <= few && !s.recent.isFull() {
			s.recent.put(key, found[i])
		}
	}
}

const aboveAllText = "\xff"

// Scan implements store.Store.
func (s *Store) Scan(_ context.Context, r store.Range, limit int) (hits []store.Hit, err error) {
	if r.To = cmp.Or(r.To, aboveAllText); r.To <= r.From {
		return nil, nil
	}
	if err := s.use(); err != nil {
		return nil, err
	}
	defer s.inUse.RUnlock()
	if !r.Descending && prefixSize[r.Index] > 0 {
		if hits, r, err = s.prefixCache.scan(r, limit, s.scanDisk); err != nil || len(hits) == limit || r.To <= r.From {
			return hits, err
		}
	}
	rest, err := s.scanDisk(r, limit-len(hits))
	return append(hits, rest...), err
}

func (s *Store) scanDisk(r store.Range, limit int) ([]store.Hit, error) {
	return readEntries(s.db, r, limit)
}

func readEntries(db pebble.Reader, r store.Range, limit int) ([]store.Hit, error) {
	lower := appendEntryKey(nil, store.Entry{Index: r.Index, Partition: r.Partition, Sort: r.From})
	upper := appendEntryKey(nil, store.Entry{Index: r.Index, Partition: r.Partition, Sort: r.To})
	entries, err := db.NewIter(&pebble.IterOptions{LowerBound: lower, UpperBound: upper})
	if err != nil {
		return nil, err
	}
	first, next := entries.First, entries.Next
	if r.Descending {
		first, next = entries.Last, entries.Prev
	}
	var hits []store.Hit
	for ok := first(); ok; ok = len(hits) < limit && next() {
		hits = append(hits, store.Hit{Key: store.Key(entries.Value()), Sort: string(entries.Key()[len(lower)-len(r.From):])})
	}
	return hits, entries.Close()
}
