package pebblestore

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/cockroachdb/pebble/v2"
	"github.com/fxamacker/cbor/v2"

	"factbus/shared/store"
)

// A group is the commits that share one sync.
type group struct {
	updates []update
	synced  chan struct{}
}

type update struct {
	key           store.Key
	before, after *stored
}

// Commit implements store.Store. It does not give up when ctx ends, since a sync is short and its outcome matters.
func (s *Store) Commit(_ context.Context, writes ...store.Write) error {
	g, err := s.enqueue(writes)
	if g == nil {
		return err
	}
	select {
	case <-g.synced:
		return nil
	case <-s.failed:
		return s.failure
	}
}

// enqueue checks the versions, and returns the group to wait for. Groups are synced in order, so that covers all earlier ones.
func (s *Store) enqueue(writes []store.Write) (*group, error) {
	if err := s.disk.checkRoom(writes); err != nil {
		return nil, err
	}
	if err := s.use(); err != nil {
		return nil, err
	}
	defer s.inUse.RUnlock()
	keys, current := make([]store.Key, len(writes)), make([]*stored, len(writes))
	for i, w := range writes {
		if keys[i] = w.Key; w.Unseen {
			current[i] = absent
		}
	}
	if err := s.lockCurrent(keys, current); err != nil {
		return nil, err
	}
	defer s.mu.Unlock()
	for i, w := range writes {
		if have := current[i].Version; have != w.Expect && (w.Value != nil || have != 0 && w.Expect != store.AnyVersion) {
			return nil, store.ErrConflict
		}
	}
	version := store.NewVersion()
	for i, w := range writes {
		after := absent
		if w.Value != nil {
			after = &stored{store.Record{Version: version, Value: w.Value}, w.Entries, w.Tally}
		}
		if after != current[i] {
			s.stage(update{w.Key, current[i], after})
		}
	}
	return s.newest, nil
}

func (s *Store) stage(u update) {
	if s.filling == nil {
		s.filling = &group{synced: make(chan struct{})}
		s.newest = s.filling
		s.filled <- struct{}{}
	}
	s.filling.updates = append(s.filling.updates, u)
	s.recent.put(u.key, u.after)
	s.count(u.before.Tally, -1)
	s.count(u.after.Tally, +1)
}

func (s *Store) count(tally string, step int) {
	if tally != "" {
		s.tallies[tally] += step
	}
}

// syncGroups writes one group after another. The next fills while this one syncs.
func (s *Store) syncGroups() {
	for {
		select {
		case <-s.filled:
		case <-s.stopping:
			if len(s.filled) == 0 {
				return
			}
			continue
		}
		s.mu.Lock()
		g, feeds := s.filling, s.feeds
		s.filling = nil
		s.recent.age()
		tallies, err := cbor.Marshal(s.tallies)
		s.mu.Unlock()

		if err = cmp.Or(err, s.write(g.updates, tallies)); err != nil {
			s.fail(err)
			return
		}
		updates := g.updates
		g.updates = nil
		close(g.synced)
		s.publish(feeds, updates)
	}
}

func (s *Store) write(updates []update, tallies []byte) error {
	batch := s.db.NewBatch()
	var key, value []byte
	err := batch.Set([]byte(talliesKey), tallies, nil)
	for _, u := range updates {
		if key = appendRecordKey(key[:0], u.key); u.after == absent {
			err = cmp.Or(err, batch.DeleteSized(key, uint32(len(u.before.Value)), nil))
			s.disk.freed.Add(int64(len(u.before.Value) + entryOverhead))
		} else {
			value = u.after.appendTo(value[:0])
			err = cmp.Or(err, batch.Set(key, value, nil))
		}
		for _, e := range u.before.Entries {
			if !slices.Contains(u.after.Entries, e) {
				// An entry is set once before it is deleted, so the two can cancel out and leave no tombstone for a queue's reader to skip.
				key = appendEntryKey(key[:0], e)
				err = cmp.Or(err, batch.SingleDelete(key, nil))
			}
		}
		for _, e := range u.after.Entries {
			if !slices.Contains(u.before.Entries, e) {
				key, value = appendEntryKey(key[:0], e), append(value[:0], u.key...)
				err = cmp.Or(err, batch.Set(key, value, nil))
			}
		}
	}
	if err == nil {
		err = batch.Commit(pebble.Sync)
	}
	return errors.Join(err, batch.Close())
}
