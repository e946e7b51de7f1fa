package pebblestore

import (
	"errors"
	"maps"

	"github.com/cockroachdb/pebble/v2"
	"github.com/fxamacker/cbor/v2"

	"factbus/shared/store"
)

// tallies counts each space's records by their Tally. A space's counts are stored apart, so that a sync writes only those that changed.
type tallies struct {
	of      map[string]map[string]int
	changed map[string]struct{}
}

func readTallies(db *pebble.DB) (t tallies, err error) {
	t = tallies{of: map[string]map[string]int{}, changed: map[string]struct{}{}}
	stored, err := db.NewIter(&pebble.IterOptions{LowerBound: []byte{talliesPrefix}, UpperBound: []byte{talliesPrefix + 1}})
	if err != nil {
		return t, err
	}
	for ok := stored.First(); ok && err == nil; ok = stored.Next() {
		var counts map[string]int
		err = cbor.Unmarshal(stored.Value(), &counts)
		t.of[string(stored.Key()[1:])] = counts
	}
	return t, errors.Join(err, stored.Close())
}

func (t tallies) follow(u update) {
	if u.before.Tally == u.after.Tally {
		return
	}
	space, _ := store.SpaceOf(u.key)
	if t.changed[space] = struct{}{}; t.of[space] == nil {
		t.of[space] = map[string]int{}
	}
	count(t.of[space], u.before.Tally, -1)
	count(t.of[space], u.after.Tally, +1)
}

func count(counts map[string]int, tally string, step int) {
	if counts[tally] += step; tally == "" || counts[tally] == 0 {
		delete(counts, tally)
	}
}

// takeChanged encodes the counts that have changed since it was last called. They are nil for a space that has none left.
func (t tallies) takeChanged() map[string][]byte {
	encoded := make(map[string][]byte, len(t.changed))
	for space := range t.changed {
		if encoded[space] = nil; len(t.of[space]) > 0 {
			encoded[space], _ = cbor.Marshal(t.of[space]) // a map of numbers always has a CBOR form
		} else {
			delete(t.of, space)
		}
	}
	clear(t.changed)
	return encoded
}

func writeTallies(batch *pebble.Batch, encoded map[string][]byte) (err error) {
	for space, counts := range encoded {
		if key := append([]byte{talliesPrefix}, space...); counts == nil {
			err = errors.Join(err, batch.Delete(key, nil))
		} else {
			err = errors.Join(err, batch.Set(key, counts, nil))
		}
	}
	return err
}

// Tallies implements store.Tallier.
func (s *Store) Tallies(space string) map[string]int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.tallies.of[space])
}
