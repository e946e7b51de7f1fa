package bus

import (
	"cmp"
	"context"
	"slices"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/rules"
	"factbus/shared/store"
)

// longestRequest leaves time to answer within API Gateway's 29 s.
const longestRequest = 20 * time.Second

// Prune removes the facts that ended longer ago than the policy keeps them.
func (b *Bus) Prune(ctx context.Context) (failure error) {
	clock := b.clock()
	outlived := func(h *rules.Head) bool { return h.Outlived(b.policy.KeepFacts, clock) }
	old := store.Range{Index: store.Due, Partition: endedFacts, To: sortKey(max(0, clock.Now.Add(-b.policy.KeepFacts)+1), "")}
	for ids, err := range b.ids(ctx, heads, old) {
		failure = cmp.Or(failure, err, each(ids, func(id string) error { return b.removeIf(ctx, id, outlived) }))
	}
	return failure
}

// Cleanup removes ended facts now, by an admin's choice.
func (b *Bus) Cleanup(ctx context.Context, r protocol.CleanupRequest) (protocol.Cleanup, error) {
	r, err := rules.CheckCleanup(r)
	if err != nil {
		return protocol.Cleanup{}, err
	}
	done := protocol.Cleanup{Success: true, DryRun: r.DryRun}
	start, toKeep := b.clock().Now, r.KeepMostRecent
	inState := func(h *rules.Head) bool { return slices.Contains(r.States, h.State) && !h.Owes() }
	chosen := func(h *rules.Head) bool {
		return inState(h) && start.Sub(h.Since) >= rules.Duration(r.OlderThanSeconds)
	}
	for hits, walkErr := range b.walk(ctx, pageSize, store.Range{Index: store.Due, Partition: endedFacts, Descending: true}) {
		if done.More = b.clock().Now.Sub(start) > longestRequest; done.More {
			break
		}
		found, err := b.readHeads(ctx, hits)
		found = slices.DeleteFunc(found, func(h *rules.Head) bool { return !inState(h) })
		kept := min(toKeep, len(found))
		found, toKeep = slices.DeleteFunc(found[kept:], func(h *rules.Head) bool { return !chosen(h) }), toKeep-kept
		if done.Count += len(found); !r.DryRun && err == nil {
			err = each(found, func(h *rules.Head) error { return b.removeIf(ctx, h.ID, chosen) })
		}
		if err = cmp.Or(walkErr, err); err != nil {
			return protocol.Cleanup{}, err
		}
	}
	return done, nil
}

// Delete removes one fact. An unfinished one is first cancelled, so that its holder and its joins learn of it.
func (b *Bus) Delete(ctx context.Context, id string) (protocol.Receipt, error) {
	_, err := transact(ctx, b, func(t *tx) (*rules.Head, error) { return t.current(id) })
	if err == nil {
		err = cmp.Or(b.abort(ctx, id), b.reviewFact(ctx, id))
	}
	if err == nil {
		err = b.removeIf(ctx, id, func(h *rules.Head) bool { return h.State.Ended() && h.Joins == 0 })
	}
	return protocol.Receipt{Success: err == nil, FactID: id}, err
}

func (b *Bus) removeIf(ctx context.Context, id string, removable func(*rules.Head) bool) error {
	return b.run(ctx, func(t *tx) error {
		h := t.head(id)
		if h == nil || !removable(h) {
			return nil
		}
		for _, key := range append(restKeys(h), heads.key(id)) {
			t.remove(key)
		}
		if h.Subject != "" {
			if latest := load[string](t, subjects.key(h.Subject)); latest != nil && *latest == id {
				t.remove(subjects.key(h.Subject))
			}
		}
		return nil
	})
}
