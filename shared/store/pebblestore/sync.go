package pebblestore

import (
	"cmp"
	"errors"
	"slices"

	"github.com/cockroachdb/pebble/v2"
	"github.com/fxamacker/cbor/v2"

	"factbus/shared/store"
)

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

// netUpdates keeps one update for each key. A busy claw's slots change many times within a group.
func netUpdates(updates []update) (net []update, size int) {
	net = make([]update, 0, len(updates))
	places := make(map[store.Key]int, len(updates))
	for _, u := range updates {
		if place, ok := places[u.key]; ok {
			net[place].after = u.after
			continue
		}
		places[u.key], net = len(net), append(net, u)
		size += len(u.after.Value) + 3*entryOverhead/2
	}
	return net, size
}

func (s *Store) write(updates []update, tallies []byte) error {
	updates, size := netUpdates(updates)
	batch := s.db.NewBatchWithSize(size)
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
