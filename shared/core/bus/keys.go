package bus

import (
	"cmp"
	"context"
	"slices"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// CreateKey makes a key. The answer holds its secret, which cannot be read again.
func (a Admin) CreateKey(ctx context.Context, r protocol.KeyRequest) (protocol.Key, error) {
	secret := rules.NewKeySecret()
	return transact(ctx, a.bus, func(t *tx) (protocol.Key, error) {
		key, err := rules.NewKey(r, secret, t.Now)
		if err != nil {
			return protocol.Key{}, err
		}
		shown := key.Show()
		shown.Secret = secret
		return shown, t.addKey(key).Check()
	})
}

func (t *tx) addKey(key *rules.Key) *rules.Keyring {
	t.fetch(keyringKey, keys.key(key.ID))
	ring := cmp.Or(load[rules.Keyring](t, keyringKey), new(rules.Keyring))
	t.put(keyringKey, ring)
	t.put(keys.key(key.ID), key, listed(keys, key.ID))
	ring.Add(key)
	return ring
}

// RevokeKey deletes a key. Its next request is refused, and its sockets are closed.
func (a Admin) RevokeKey(ctx context.Context, id string) (protocol.Key, error) {
	return transact(ctx, a.bus, func(t *tx) (protocol.Key, error) {
		key, ring := load[rules.Key](t, keys.key(id)), load[rules.Keyring](t, keyringKey)
		if key == nil || ring == nil {
			// The id is not repeated, in case a secret was given in its place.
			return protocol.Key{}, refusal.New(refusal.NotFound, "there is no key with that id; `factbus keys list` shows the ids")
		}
		t.put(keyringKey, ring)
		t.remove(keys.key(id))
		return key.Show(), ring.Remove(key)
	})
}

// Keys lists the keys, oldest first.
func (a Admin) Keys(ctx context.Context) (list []protocol.Key, err error) {
	err = records(ctx, a.bus, keys, func(_ string, key *rules.Key) error {
		list = append(list, key.Show())
		return nil
	}, catalog(keys))
	slices.SortFunc(list, func(x, y protocol.Key) int { return cmp.Compare(x.CreatedAt, y.CreatedAt) })
	return list, err
}

// HasKeys reports whether a key was ever made.
func (b *Bus) HasKeys(ctx context.Context) (bool, error) {
	return transact(ctx, b, func(t *tx) (bool, error) { return load[rules.Keyring](t, keyringKey) != nil, nil })
}
