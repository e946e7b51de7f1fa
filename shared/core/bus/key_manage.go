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

// CreateKey makes a key, and its space if that is new. The answer holds its secret, which cannot be read again.
func (a Admin) CreateKey(ctx context.Context, r protocol.KeyRequest) (protocol.Key, error) {
	secret := rules.NewKeySecret()
	return transact(ctx, a.bus, func(t *tx) (protocol.Key, error) {
		key, err := rules.NewKey(r, secret, t.Now)
		if err != nil {
			return protocol.Key{}, err
		}
		if err := t.admit(key, cmp.Or(r.Space, t.key.SpaceName)); err != nil {
			return protocol.Key{}, err
		}
		shown := key.Show()
		t.audit("create_key", key.ID, shown)
		shown.Secret = secret
		return shown, t.AddKey(key).Check(key)
	})
}

// admit writes the space with each new key, so that a delete either stops the key or finds it.
func (t *tx) admit(key *rules.Key, name string) (err error) {
	if name != t.key.SpaceName {
		err = t.key.CheckBusAdmin()
	}
	if name == "" || err != nil {
		return err
	}
	s := t.SpaceNamed(name)
	if s == nil {
		if s, err = rules.NewSpace(name, t.Now); err != nil {
			return err
		}
	}
	if s.Closed || t.key.SpaceID != "" && t.key.SpaceID != s.ID {
		return refusal.New(refusal.Conflict, "the space %s is being deleted; `factbus spaces delete %[1]s` finishes that", name)
	}
	s.Admit(key)
	t.SaveSpace(s)
	return nil
}

// RevokeKey deletes a key. Its next request is refused, and its sockets are closed. The bus's admin may revoke any space's.
func (a Admin) RevokeKey(ctx context.Context, id string) (protocol.Key, error) {
	return transact(ctx, a.bus, func(t *tx) (protocol.Key, error) {
		key, ring := t.Key(id), records.Load[rules.Keyring](t.Tx, records.KeyringKey)
		if key == nil || ring == nil || key.SpaceID != t.key.SpaceID && t.key.CheckBusAdmin() != nil {
			// The id is not repeated, in case a secret was given in its place.
			return protocol.Key{}, refusal.New(refusal.NotFound, "there is no key with that id; `factbus keys list` shows the ids")
		}
		t.Put(records.KeyringKey, ring)
		t.Remove(records.Keys.Key(id))
		t.audit("revoke_key", id, key.Show())
		return key.Show(), ring.Remove(key)
	})
}

// Keys lists the keys of the admin's space, oldest first. The bus's admin then gets those of each other space.
func (a Admin) Keys(ctx context.Context) (list []protocol.Key, err error) {
	spaces := []*rules.Space{{ID: a.bus.key.SpaceID}}
	if a.bus.key.CheckBusAdmin() == nil {
		others, err := a.bus.db.Spaces(ctx)
		if err != nil {
			return nil, err
		}
		spaces = append(spaces, others...)
	}
	found := make([][]*rules.Key, len(spaces))
	err = records.Each(spaces, func(s *rules.Space) (err error) {
		found[slices.Index(spaces, s)], err = a.bus.db.In(s.ID).Keys(ctx)
		return err
	})
	for _, key := range slices.Concat(found...) {
		list = append(list, key.Show())
	}
	return list, err
}

// HasKeys reports whether a key was ever made.
func (b *Bus) HasKeys(ctx context.Context) (bool, error) {
	return transact(ctx, b, func(t *tx) (bool, error) { return records.Load[rules.Keyring](t.Tx, records.KeyringKey) != nil, nil })
}
