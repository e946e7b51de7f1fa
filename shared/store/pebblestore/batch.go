package pebblestore

import (
	"errors"

	"github.com/cockroachdb/pebble/v2"

	"factbus/shared/store"
)

// A move is an entry that a record gains, or that it leaves.
type move struct {
	*store.Entry
	record store.Key
	leaves bool
}

// write makes a group durable, as one batch.
func (s *Store) write(updates []update, tallies map[string][]byte) error {
	updates, size := netUpdates(updates)
	moves := movesOf(updates)
	batch := s.db.NewBatchWithSize(size)
	var key, value []byte
	err := writeTallies(batch, tallies)
	for _, u := range updates {
		if key = appendRecordKey(key[:0], u.key); u.after == absent {
			err = errors.Join(err, batch.DeleteSized(key, uint32(len(u.before.Value)), nil))
			s.disk.freed.Add(int64(len(u.before.Value) + entryOverhead))
		} else {
			value = u.after.appendTo(value[:0])
			err = errors.Join(err, batch.Set(key, value, nil))
		}
	}
	for _, m := range moves {
		if key = appendEntryKey(key[:0], *m.Entry); m.leaves {
			// An entry is set once before it is deleted, so the two can cancel out and leave no tombstone.
			err = errors.Join(err, batch.SingleDelete(key, nil))
		} else {
			value = append(value[:0], m.record...)
			err = errors.Join(err, batch.Set(key, value, nil))
		}
	}
	if err == nil {
		err = batch.Commit(pebble.Sync)
	}
	if err == nil {
		s.prefixCache.follow(moves)
	}
	return errors.Join(err, batch.Close())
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

// movesOf lists the moves index by index, since Pebble finds a key's place sooner next to the one before.
func movesOf(updates []update) []move {
	moves := make([]move, 0, 3*len(updates))
	for index := range store.IndexCount {
		for _, u := range updates {
			moves = u.appendMoves(moves, index)
		}
	}
	return moves
}

func (u update) appendMoves(moves []move, index store.Index) []move {
	from, to := u.before.entryIn(index), u.after.entryIn(index)
	if from != nil && to != nil && *from == *to {
		return moves
	}
	if from != nil {
		moves = append(moves, move{from, u.key, true})
	}
	if to != nil {
		moves = append(moves, move{to, u.key, false})
	}
	return moves
}
