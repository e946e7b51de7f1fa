package bus

import (
	"context"
	"errors"
	"slices"
	"time"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

const (
	// longestReprieve is how long Prune leaves alone a fact that it found to be still needed.
	longestReprieve = 24 * time.Hour
)

// Prune removes the facts that ended longer ago than the policy keeps them, unless unfinished work needs them, and the records of deleted spaces.
func (b *Bus) Prune(ctx context.Context) error {
	err := b.eachAwakeSpace(ctx, func(in *Bus, _ bool) error { return in.prune(ctx) })
	return errors.Join(err, b.purgeDeletedSpaces(ctx))
}

func (b *Bus) prune(ctx context.Context) error {
	clock := b.db.Clock()
	if clock.InGrace() { // a caller that slept as long as the bus did has yet to read its results
		return nil
	}
	cutoff := clock.Now.Add(-b.policy.KeepFacts)
	r := b.newRemoval(ctx, func(h *rules.Head) bool { return h.Since <= cutoff })
	old := store.Range{Index: store.Due, Partition: records.EndedFacts, To: records.SortKey(max(0, cutoff+1), "")}
	return b.workThrough(ctx, old, removedAtOnce, func(lot []store.Hit) error {
		unneeded, needed, err := r.sort(lot)
		if err != nil {
			return err
		}
		if err := b.remove(ctx, unneeded); err != nil {
			return err
		}
		return b.reprieve(ctx, needed)
	})
}

// reprieve takes facts off the list of ended ones for a while, so that Prune does not read them at every pass.
func (b *Bus) reprieve(ctx context.Context, needed []*rules.Head) error {
	if len(needed) == 0 {
		return nil
	}
	return b.run(ctx, func(t *tx) error {
		for _, h := range t.unchanged(needed) {
			t.SaveHeadUntil(h, t.Now.Add(min(t.policy.KeepFacts, longestReprieve)))
		}
		return nil
	})
}

// Cleanup removes ended facts now, by an admin's choice. Like Prune, it spares what unfinished work needs.
func (a Admin) Cleanup(ctx context.Context, asked protocol.CleanupRequest) (protocol.Cleanup, error) {
	asked, err := rules.CheckCleanup(asked)
	if err == nil && !asked.DryRun {
		err = a.Record(ctx, "cleanup", "", asked)
	}
	if err != nil {
		return protocol.Cleanup{}, err
	}
	start := a.bus.db.Clock().Now
	inState := func(h *rules.Head) bool {
		return slices.Contains(asked.States, h.State) || slices.Contains(asked.States, h.ListedState())
	}
	keptFrom, err := a.bus.endOfNewest(ctx, asked.KeepMostRecent, inState)
	if err != nil {
		return protocol.Cleanup{}, err
	}
	// Oldest first, so that a cleanup which is cut short leaves no task without its results.
	old := store.Range{Index: store.Due, Partition: records.EndedFacts, To: min(keptFrom, records.SortKey(max(0, start.Add(-rules.Duration(asked.OlderThanSeconds))+1), ""))}
	r := a.bus.newRemoval(ctx, func(h *rules.Head) bool { return inState(h) && records.EndSort(h) < old.To })
	done := protocol.Cleanup{Success: true, DryRun: asked.DryRun}
	for hits, err := range a.bus.db.Walk(ctx, records.PageSize, old) {
		if done.More = a.bus.db.Clock().Now.Sub(start) > protocol.MaxWaitSeconds*time.Second; done.More {
			break
		}
		var unneeded []*rules.Head
		if err == nil {
			unneeded, _, err = r.sort(hits)
		}
		if done.Count += len(unneeded); err == nil && !asked.DryRun {
			err = records.Each(slices.Collect(slices.Chunk(unneeded, removedAtOnce)), func(lot []*rules.Head) error { return a.bus.remove(ctx, lot) })
		}
		if err != nil {
			return protocol.Cleanup{}, err
		}
	}
	return done, nil
}

// endOfNewest returns the place among the ended facts from which on there are so many that count.
func (b *Bus) endOfNewest(ctx context.Context, many int, counts func(*rules.Head) bool) (string, error) {
	from := records.SortKey(records.Never, "")
	if many == 0 {
		return from, nil
	}
	for hits, err := range b.db.Walk(ctx, min(many, records.PageSize), store.Range{Index: store.Due, Partition: records.EndedFacts, Descending: true}) {
		if err != nil {
			return "", err
		}
		found, err := b.db.ReadHeads(ctx, hits)
		if err != nil {
			return "", err
		}
		for _, h := range slices.DeleteFunc(found, func(h *rules.Head) bool { return !counts(h) }) {
			if from, many = records.EndSort(h), many-1; many == 0 {
				return from, nil
			}
		}
	}
	return from, nil
}

// Delete removes one fact, needed or not. An unfinished one is first cancelled, so that its holder and its joins learn of it.
func (a Admin) Delete(ctx context.Context, id string) (protocol.Receipt, error) {
	_, err := a.Settled(ctx, id)
	if err == nil || records.IsDamaged(err) {
		err = a.Record(ctx, "delete_fact", id, nil)
	}
	if err == nil {
		err = a.bus.abort(ctx, id)
	}
	if err == nil {
		err = a.bus.reviewFact(ctx, id)
	}
	if err == nil {
		var h *rules.Head
		if h, err = transact(ctx, a.bus, func(t *tx) (*rules.Head, error) { return t.current(id) }); err == nil {
			err = a.bus.remove(ctx, []*rules.Head{h})
		}
	}
	if records.IsDamaged(err) {
		err = a.bus.run(ctx, func(t *tx) error {
			t.RemoveFact(&rules.Head{ID: id, Voted: true, HasPastAttempts: true})
			return nil
		})
	}
	return protocol.Receipt{Success: err == nil, FactID: id}, err
}
