package bus

import (
	"cmp"
	"context"
	"slices"

	"factbus/shared/core/records"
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
		return shown, t.AddKey(key).Check()
	})
}

// RevokeKey deletes a key. Its next request is refused, and its sockets are closed.
func (a Admin) RevokeKey(ctx context.Context, id string) (protocol.Key, error) {
	return transact(ctx, a.bus, func(t *tx) (protocol.Key, error) {
		key, ring := records.Load[rules.Key](t.Tx, records.Keys.Key(id)), records.Load[rules.Keyring](t.Tx, records.KeyringKey)
		if key == nil || ring == nil {
			// The id is not repeated, in case a secret was given in its place.
			return protocol.Key{}, refusal.New(refusal.NotFound, "there is no key with that id; `factbus keys list` shows the ids")
		}
		t.Put(records.KeyringKey, ring)
		t.Remove(records.Keys.Key(id))
		return key.Show(), ring.Remove(key)
	})
}

// Keys lists the keys, oldest first.
func (a Admin) Keys(ctx context.Context) (list []protocol.Key, err error) {
	err = records.Visit(ctx, a.bus.db, records.Keys, func(_ string, key *rules.Key) error {
		list = append(list, key.Show())
		return nil
	}, records.Catalog(records.Keys))
	slices.SortFunc(list, func(x, y protocol.Key) int { return cmp.Compare(x.CreatedAt, y.CreatedAt) })
	return list, err
}

// HasKeys reports whether a key was ever made.
func (b *Bus) HasKeys(ctx context.Context) (bool, error) {
	return transact(ctx, b, func(t *tx) (bool, error) { return records.Load[rules.Keyring](t.Tx, records.KeyringKey) != nil, nil })
}
