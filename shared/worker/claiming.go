package worker

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"factbus/shared/client"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// serve claims tasks until ctx ends or the bus refuses the worker. Only its goroutine touches the jobs.
func (w *worker) serve(ctx context.Context, events *client.Events) error {
	err := w.tolerate(w.fill(ctx)) // the catch-up tells of only a hundred tasks, which others may win
	for err == nil {
		select {
		case event, open := <-events.C:
			if !open {
				return events.Err()
			}
			w.stopLost(event.Fact)
			switch event.Type {
			case protocol.FactAvailable:
				err = w.consider(ctx, event.Fact)
			case client.Reconnected:
				err = w.fill(ctx)
			}
		case j := <-w.done:
			delete(w.jobs, j)
			w.checkIn(firstStallCheck)
			err = w.fill(ctx)
		case <-w.stallCheck:
			err = w.lend(ctx)
		case <-ctx.Done():
			return nil
		}
		err = w.tolerate(err)
	}
	return err
}

func (w *worker) isFull() bool { return len(w.jobs) >= w.Concurrency }

// consider claims an offered task by its id, which needs no index that may lag. One that a full worker passes over, fill finds later.
func (w *worker) consider(ctx context.Context, f *protocol.Fact) error {
	if w.isFull() {
		if f.ParentID != "" && w.stallPause > firstStallCheck { // it may be what a held task waits for
			w.checkIn(firstStallCheck)
		}
		return nil
	}
	// A claw also hears of answers to its own facts, whatever its filter. The bus decides, as a priority ages by its clock.
	if !w.matches(f) {
		return w.fill(ctx)
	}
	for j := range w.jobs {
		if j.claim.FactID == f.ID { // a holder's second claim would succeed, and the task would run twice
			return nil
		}
	}
	return w.take(ctx, w.claw, f)
}

func (w *worker) take(ctx context.Context, claw *client.Claw, f *protocol.Fact) error {
	claim, err := claw.Claim(ctx, f.ID, w.Lease)
	if err == nil {
		f.State, f.Attempt, f.ClaimedBy = protocol.Claimed, claim.Attempt, &claw.ClawID
		w.start(ctx, claim, f)
	}
	return err
}

// fill takes waiting tasks, most urgent first, while there is room.
func (w *worker) fill(ctx context.Context) error {
	for !w.isFull() {
		claim, f, err := w.claw.ClaimNext(ctx, w.Lease)
		if f == nil {
			return err
		}
		w.stopLost(f)
		w.start(ctx, claim, f)
	}
	return nil
}

// tolerate lets pass a claim that was lost to another, or that can be made later: the bus offers waiting tasks again.
func (w *worker) tolerate(err error) error {
	switch code := refusal.CodeOf(err); {
	case code == refusal.Taken, code == refusal.WrongState, code == refusal.NotFound, code == refusal.NoSlot:
		return nil
	case code == refusal.Isolated, code == refusal.Internal, client.IsTemporary(err):
		w.Log.Warn("could not claim", "error", err)
		return nil
	}
	return err
}

// stopLost stops the job, if any, whose claim this state of a fact shows to be over.
func (w *worker) stopLost(f *protocol.Fact) {
	if f == nil {
		return
	}
	for j := range w.jobs {
		if j.claim.FactID == f.ID && (f.Attempt > j.claim.Attempt || f.Attempt == j.claim.Attempt && f.State != protocol.Claimed) {
			j.stop(fmt.Errorf("%w: the task is now %s", errLost, cmp.Or(string(f.DeadReason), string(f.State))))
		}
	}
}

// matches applies the worker's filter to a fact, which a claim by id does not.
func (w *worker) matches(f *protocol.Fact) bool {
	return w.filter.Matches(rules.Fact{
		Head: &rules.Head{
			Type: f.Type, Kind: f.Kind, Mode: f.Mode, Priority: f.Priority, State: f.State,
			Since: rules.Time(f.StateSince * 1e6), Trust: f.Trust, SupersededBy: f.SupersededBy,
		},
		Body: &rules.Body{Capabilities: f.NeedCapabilities, Tags: f.DomainTags, SubjectKey: f.SubjectKey, Confidence: f.EffectiveConfidence},
	}, rules.At(time.Now()))
}
