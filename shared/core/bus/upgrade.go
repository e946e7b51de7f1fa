package bus

import (
	"context"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// Upgrade brings data of format 1 up to date, and goes on where an earlier call stopped. No deadline
// may be swept before it has returned nil. It returns ErrImporting for a store that is not whole.
func (b *Bus) Upgrade(ctx context.Context) error {
	m, err := transact(ctx, b, func(t *tx) (*meta, error) {
		m := load[meta](t, metaKey)
		switch {
		case m == nil:
			return nil, t.err
		case m.Importing:
			return nil, ErrImporting
		case m.Format < Format:
			m.Format, m.Upgrading = Format, true
			t.put(metaKey, m)
			if lastPublish := rules.Time(t.sequence.Load()); load[rules.Uptime](t, uptimeKey) == nil {
				t.put(uptimeKey, &rules.Uptime{Seen: lastPublish, Due: lastPublish}) // format 1 did not note when it stopped
			}
		}
		return m, nil
	})
	if err != nil || !m.Upgrading {
		return err
	}
	b.log.InfoContext(ctx, "upgrading the stored data", "format", Format)
	for hits, err := range b.walk(ctx, pageSize, store.Range{Index: store.Log, Partition: allFacts}.Past(m.UpgradedTo)) {
		if err != nil {
			return err
		}
		if err := each(heads.idsIn(hits), func(id string) error { return b.upgradeFact(ctx, id) }); err != nil {
			return err
		}
		if err := b.noteUpgraded(ctx, hits[len(hits)-1].Sort); err != nil {
			return err
		}
	}
	return b.noteUpgraded(ctx, "")
}

// noteUpgraded records how far the upgrade has got, or for "" that it is done.
func (b *Bus) noteUpgraded(ctx context.Context, to string) error {
	return b.run(ctx, func(t *tx) error {
		if m := load[meta](t, metaKey); m != nil && m.Upgrading {
			m.Upgrading, m.UpgradedTo = to != "", to
			t.put(metaKey, m)
		}
		return nil
	})
}

// upgradeFact is safe to run twice.
func (b *Bus) upgradeFact(ctx context.Context, id string) error {
	return b.run(ctx, func(t *tx) error {
		t.skipDamaged = true
		h := t.head(id)
		if h == nil {
			return nil
		}
		t.adopt(h)
		switch {
		case h.IsUnfinishedWork():
			if f, ok := t.whole(h); ok {
				f.Derive()
				t.link(h, t.existing(f.After))
				t.saveHead(h)
			}
		case h.State == protocol.Dead && !h.IsTask(): // it is listed and counted elsewhere now
			t.saveHead(h)
		}
		return nil
	})
}
