package records

import (
	"context"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// Upgrade brings data of format 1 up to date, and goes on where an earlier call stopped. No deadline
// may be swept before it has returned nil. It returns ErrImporting for a store that is not whole.
func (db *DB) Upgrade(ctx context.Context) error {
	m, err := Transact(ctx, db, func(t *Tx) (*Meta, error) {
		m := Load[Meta](t, MetaKey)
		switch {
		case m == nil:
			return nil, t.Err
		case m.Importing:
			return nil, ErrImporting
		case m.Format < Format:
			m.Format, m.Upgrading = Format, true
			t.Put(MetaKey, m)
			if lastPublish := rules.Time(t.sequence.Load()); Load[rules.Uptime](t, UptimeKey) == nil {
				t.Put(UptimeKey, &rules.Uptime{Seen: lastPublish, Due: lastPublish}) // format 1 did not note when it stopped
			}
		}
		return m, nil
	})
	if err != nil || !m.Upgrading {
		return err
	}
	db.config.Log.InfoContext(ctx, "upgrading the stored data", "format", Format)
	if m.UpgradedTo == "" {
		if err := db.upgradeListings(ctx); err != nil {
			return err
		}
	}
	for hits, err := range db.Walk(ctx, PageSize, store.Range{Index: store.Log, Partition: AllFacts}.Past(m.UpgradedTo)) {
		if err != nil {
			return err
		}
		if err := Each(Heads.IDsIn(hits), func(id string) error { return db.upgradeFact(ctx, id) }); err != nil {
			return err
		}
		if err := db.noteUpgraded(ctx, hits[len(hits)-1].Sort); err != nil {
			return err
		}
	}
	return db.noteUpgraded(ctx, "")
}

// upgradeListings drops the old list of queues, which the facts make anew, and lists the live claws by their capabilities.
func (db *DB) upgradeListings(ctx context.Context) error {
	const oldQueues Family = "lane/"
	for hits, err := range db.Walk(ctx, PageSize, Catalog(oldQueues), Catalog(ClawsIn(protocol.Active)), Catalog(ClawsIn(protocol.Degraded))) {
		if err != nil {
			return err
		}
		err = Each(hits, func(hit store.Hit) error {
			return db.Run(ctx, func(t *Tx) error {
				t.SkipDamaged = true
				t.ReadUptime()
				if id, isClaw := Claws.ID(hit.Key); !isClaw {
					t.Remove(hit.Key)
				} else if c := t.Claw(id); c != nil {
					t.SaveClaw(c)
				}
				return nil
			})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// noteUpgraded records how far the upgrade has got, or for "" that it is done.
func (db *DB) noteUpgraded(ctx context.Context, to string) error {
	return db.Run(ctx, func(t *Tx) error {
		if m := Load[Meta](t, MetaKey); m != nil && m.Upgrading {
			m.Upgrading, m.UpgradedTo = to != "", to
			t.Put(MetaKey, m)
		}
		return nil
	})
}

// upgradeFact is safe to run twice.
func (db *DB) upgradeFact(ctx context.Context, id string) error {
	return db.Run(ctx, func(t *Tx) error {
		t.SkipDamaged = true
		h := t.Head(id)
		if h == nil {
			return nil
		}
		t.Adopt(h)
		t.NoteSubtask(h)
		if h.State == protocol.Resolved {
			return nil
		}
		if f, ok := t.Whole(h); ok {
			if f.Derive(); h.IsUnfinishedWork() {
				t.Link(h, t.Existing(f.After))
			}
			t.SaveHead(h)
		}
		return nil
	})
}

// Adopt resolves the task of a result, if an export of format 1 caught it unfinished.
func (t *Tx) Adopt(result *rules.Head) {
	if result.Asker == "" {
		return
	}
	if task := t.Head(result.Parent); task != nil && task.Adopt(result) {
		t.SaveHead(task)
	}
}
