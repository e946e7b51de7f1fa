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

const (
	// longestRequest leaves time to answer within API Gateway's 29 s.
	longestRequest = 20 * time.Second
	// removedAtOnce fits one commit, as a fact has a head, a body, votes and a subject at most.
	removedAtOnce = store.MaxWrites / 4
)

// Prune removes the facts that ended longer ago than the policy keeps them.
func (b *Bus) Prune(ctx context.Context) error {
	clock := b.clock()
	outlived := func(h *rules.Head) bool { return h.Outlived(b.policy.KeepFacts, clock) }
	old := store.Range{Index: store.Due, Partition: endedFacts, To: sortKey(max(0, clock.Now.Add(-b.policy.KeepFacts)+1), "")}
	return b.workThrough(ctx, old, removedAtOnce, func(lot []store.Hit) error { return b.removeIf(ctx, outlived, heads.idsIn(lot)...) })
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
			var ids []string
			for _, h := range found {
				ids = append(ids, h.ID)
			}
			err = each(slices.Collect(slices.Chunk(ids, removedAtOnce)), func(lot []string) error { return b.removeIf(ctx, chosen, lot...) })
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
		err = b.removeIf(ctx, func(h *rules.Head) bool { return h.State.Ended() && h.Joins == 0 }, id)
	}
	return protocol.Receipt{Success: err == nil, FactID: id}, err
}

// removeIf removes those of the facts that are removable, in one commit. On DynamoDB that costs the same units as a commit for each.
func (b *Bus) removeIf(ctx context.Context, removable func(*rules.Head) bool, ids ...string) error {
	return b.run(ctx, func(t *tx) error {
		for _, h := range t.heads(ids) {
			if h != nil && removable(h) {
				t.removeFact(h)
			}
		}
		return nil
	})
}

func (t *tx) removeFact(h *rules.Head) {
	for _, key := range append(restKeys(h), heads.key(h.ID)) {
		t.remove(key)
	}
	if h.Subject != "" {
		if latest := load[string](t, subjects.key(h.Subject)); latest != nil && *latest == h.ID {
			t.remove(subjects.key(h.Subject))
		}
	}
}
