package bus

import (
	"context"
	"slices"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// Resolve finishes a fact and publishes its results, together or not at all. A worker may ask for its next task in the answer.
func (wk Worker) Resolve(ctx context.Context, id string, r protocol.ResolveRequest) (protocol.Receipt, error) {
	if !r.WantsNext {
		receipt, _, err := wk.bus.resolve(ctx, id, r)
		return receipt, err
	}
	unsynced := wk.bus.unsynced() // so that the next claim shares the resolve's sync
	receipt, isRepeat, err := unsynced.resolve(ctx, id, r)
	if err == nil {
		var nextErr error
		if isRepeat {
			receipt.Next, nextErr = unsynced.assignedAfter(ctx, r.ClawID, id)
		}
		if receipt.Next == nil && nextErr == nil {
			var next *assignment
			next, nextErr = unsynced.assignNext(ctx, r.ClawID, id)
			receipt.Next = next.show(wk.bus.db.Clock())
		}
		wk.bus.Report(ctx, "a worker's next task is left to the sweeper", nextErr)
	}
	if syncErr := wk.bus.db.Durable(ctx); syncErr != nil {
		return protocol.Receipt{}, syncErr
	}
	return receipt, err
}

func (b *Bus) resolve(ctx context.Context, id string, r protocol.ResolveRequest) (_ protocol.Receipt, isRepeat bool, _ error) {
	drafts, err := rules.CheckResults(r.Results, r.ClawID, b.key, id)
	if err != nil {
		return protocol.Receipt{}, false, err
	}
	var needed []store.Key
	for _, d := range drafts {
		needed = append(needed, draftKeys(d, id)...)
	}
	receipt, err := b.work(ctx, r.Credentials, id, "resolve", ending(r.Hold, func(t *tx, claw *rules.Claw, h *rules.Head) (err error) {
		sight := t.sight(id) // while the task is still held
		if isRepeat, err = h.Resolve(r.Hold, len(drafts), t.Now); err != nil {
			return err
		}
		if isRepeat {
			return h.CheckRepeatedResults(drafts, t.Results(h))
		}
		if h.Mode == protocol.Broadcast {
			h.HolderKey = t.key.Named()
		}
		if err := t.acceptResults(claw, h, sight, slices.Clone(drafts)); err != nil {
			return err
		}
		slots := t.Slots(claw.ID)
		// Where one task's end frees just one slot and no index lags, the feed need not look for work a second time.
		h.AskedForNext = r.WantsNext && slots.Window == 0 && !slots.HasParents() && t.Store.Traits().IndexLag == 0
		slots.NoteSuccess(claw, t.Now)
		return nil
	}), needed...)
	return receipt, isRepeat, err
}

func (t *tx) acceptResults(claw *rules.Claw, task *rules.Head, sight rules.Sight, drafts []rules.Draft) (err error) {
	for i := range drafts { // before anything is staged, since a penalty makes what is staged stand
		if drafts[i], err = t.narrow(drafts[i], sight, task); err == nil {
			err = t.checkSchema(claw, drafts[i])
		}
		if err != nil {
			return rules.InResult(i, err)
		}
	}
	for i, id := range task.ResultIDs() {
		if _, err := t.accept(claw, drafts[i], id, true); err != nil {
			return rules.InResult(i, err)
		}
	}
	return nil
}
