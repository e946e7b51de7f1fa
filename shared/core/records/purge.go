package records

import (
	"cmp"
	"context"
	"slices"

	"factbus/shared/core/rules"
	"factbus/shared/store"
)

// Purge removes every record of a space that was deleted. If it is cut short, the next call goes on.
func (db *DB) Purge(ctx context.Context) error {
	everything := append(EveryClaw(""), store.Range{Index: store.Log, Partition: AllFacts})
	for _, family := range []Family{Queues, Types, Schemas, Limits, Schedules, Pendings, Outboxes, Isolations, Acts, Sums} {
		everything = append(everything, Catalog(family))
	}
	for _, listing := range everything {
		for hits, err := range db.Walk(ctx, PageSize, listing) {
			if err == nil {
				err = db.purge(ctx, hits)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// purge removes a listed record after those that only it leads to.
func (db *DB) purge(ctx context.Context, hits []store.Hit) error {
	var owners, owned []store.Key
	for _, hit := range hits {
		owners = append(owners, hit.Key)
	}
	t := db.BeginList(ctx)
	t.Fetch(owners...)
	for _, owner := range owners {
		owned = append(owned, t.ownedBy(owner)...)
	}
	if t.Err != nil {
		return t.Err
	}
	if err := db.removeAll(ctx, slices.Compact(slices.Sorted(slices.Values(owned)))); err != nil {
		return err
	}
	return db.removeAll(ctx, owners)
}

// ownedBy returns the records that are in no index of their own, and belong to one that is.
func (t *Tx) ownedBy(owner store.Key) []store.Key {
	if id, ok := Heads.ID(owner); ok {
		h := cmp.Or(t.Head(id), &rules.Head{ID: id, Voted: true, HasPastAttempts: true}) // it may be damaged
		owned := slices.Concat(partsOf(h), LinksOf(h, 1), PiecesOf(h, 0, h.Stream.Pieces))
		if h.Subject != "" {
			owned = append(owned, Subjects.Key(h.Subject))
		}
		return owned
	}
	if id, ok := Claws.ID(owner); ok {
		return append(offeringKeys(cmp.Or(t.Claw(id), new(rules.Claw))), Slots.Key(id))
	}
	if id, ok := Queues.ID(owner); ok {
		words, _ := wordsOf(id, cmp.Or(Load[queueRecord](t, owner), new(queueRecord)).Queue)
		return words
	}
	return nil
}

func (db *DB) removeAll(ctx context.Context, keys []store.Key) error {
	return Each(slices.Collect(slices.Chunk(keys, store.MaxWrites)), func(some []store.Key) error {
		return db.Run(ctx, func(t *Tx) error {
			for _, key := range some {
				t.Remove(key)
			}
			return nil
		})
	})
}
