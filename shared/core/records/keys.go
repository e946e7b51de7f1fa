package records

import (
	"cmp"
	"context"
	"slices"

	"factbus/shared/core/rules"
)

// Key returns nil if there is none.
func (t *Tx) Key(id string) *rules.Key { return Load[rules.Key](t, Keys.Key(id)) }

// AddKey stages a key, and returns the keyring with it.
func (t *Tx) AddKey(key *rules.Key) *rules.Keyring {
	t.Fetch(KeyringKey, Keys.Key(key.ID))
	ring := cmp.Or(Load[rules.Keyring](t, KeyringKey), new(rules.Keyring))
	t.Put(KeyringKey, ring)
	t.Put(Keys.Key(key.ID), key, listed(keysOf(key.SpaceID), key.ID))
	ring.Add(key)
	return ring
}

func keysOf(space string) Family { return Keys + Family(space) }

// Keys lists the keys of the DB's space, oldest first.
func (db *DB) Keys(ctx context.Context) (keys []*rules.Key, err error) {
	err = Visit(ctx, db.In(""), Keys, func(_ string, key *rules.Key) error {
		keys = append(keys, key)
		return nil
	}, Catalog(keysOf(db.id)))
	slices.SortFunc(keys, func(x, y *rules.Key) int { return cmp.Compare(x.CreatedAt, y.CreatedAt) })
	return keys, err
}
