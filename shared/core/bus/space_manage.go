package bus

import (
	"context"
	"errors"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/pause"
)

// Spaces lists the spaces, by name.
func (o Owner) Spaces(ctx context.Context) (list []protocol.Space, err error) {
	spaces, err := o.bus.db.Spaces(ctx)
	for _, s := range spaces {
		list = append(list, s.Show())
	}
	return list, err
}

// RecordsOf returns a space's records, for package backup.
func (o Owner) RecordsOf(ctx context.Context, name string) (*records.DB, error) {
	return transact(ctx, o.bus, func(t *tx) (*records.DB, error) {
		if s := t.SpaceNamed(name); s != nil {
			return t.in(s.ID).db, nil
		}
		return nil, noSuchSpace(name)
	})
}

func noSuchSpace(name string) error {
	return refusal.New(refusal.NotFound, "there is no space %.64q; `factbus spaces list` shows them", name)
}

// DeleteSpace revokes a space's keys, which closes its sockets, and leaves its records to the sweeper. If it is cut short, call it again.
func (o Owner) DeleteSpace(ctx context.Context, name string) (protocol.Space, error) {
	b := o.bus
	closed, err := transact(ctx, b, func(t *tx) (*rules.Space, error) {
		s := t.SpaceNamed(name)
		if s == nil {
			return nil, noSuchSpace(name)
		}
		s.Closed = true
		t.SaveSpace(s)
		t.audit("delete_space", name, nil)
		return s, nil
	})
	if err == nil {
		err = b.in(closed.ID).revokeAllKeys(ctx)
	}
	if err != nil {
		return protocol.Space{}, err
	}
	closed.Closed = false
	return closed.Show(), b.run(ctx, func(t *tx) error {
		if s := t.SpaceNamed(name); s != nil && s.ID == closed.ID {
			t.RemoveSpace(s)
		}
		return nil
	})
}

func (b *Bus) revokeAllKeys(ctx context.Context) error {
	if err := pause.For(ctx, b.db.Store.Traits().IndexLag); err != nil { // so that the newest are listed
		return err
	}
	keys, err := b.db.Keys(ctx)
	return errors.Join(err, records.Each(keys, func(key *rules.Key) error {
		return b.run(ctx, func(t *tx) error {
			t.Remove(records.Keys.Key(key.ID))
			return nil
		})
	}))
}
