package records

import (
	"cmp"

	"factbus/shared/core/rules"
)

// AddKey stages a key, and returns the keyring with it.
func (t *Tx) AddKey(key *rules.Key) *rules.Keyring {
	t.Fetch(KeyringKey, Keys.Key(key.ID))
	ring := cmp.Or(Load[rules.Keyring](t, KeyringKey), new(rules.Keyring))
	t.Put(KeyringKey, ring)
	t.Put(Keys.Key(key.ID), key, listed(Keys, key.ID))
	ring.Add(key)
	return ring
}
