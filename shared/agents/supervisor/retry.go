package supervisor

import (
	"context"
	"strconv"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// A run whose root is redispatched keeps what succeeded, and no failure from before then counts.

// Retry redispatches a run that has failed. Finish then redoes what failed.
func (r *Run) Retry(ctx context.Context) error {
	root, err := r.bus.Fact(ctx, r.ID)
	if err != nil || root.State != protocol.Dead {
		return err
	}
	if _, err = r.claw.Retry(ctx, r.ID); refusal.CodeOf(err) == refusal.NotYours {
		_, err = r.bus.Redispatch(ctx, r.ID)
	}
	return err
}

// failureNote names the note that says why the run failed, since it was last redispatched.
func (r *Run) failureNote() string {
	if r.retriedAt == 0 {
		return "failed"
	}
	return "failed/" + strconv.FormatFloat(r.retriedAt, 'f', -1, 64)
}

// reviveIfForgiven redispatches a task that died before the run was, so that the task too keeps its own subtasks and steps.
func (r *Run) reviveIfForgiven(ctx context.Context, f *protocol.Fact) (*protocol.Fact, error) {
	if f.State != protocol.Dead || f.StateSince > r.retriedAt {
		return f, nil
	}
	if _, err := r.claw.Retry(ctx, f.ID); err != nil && refusal.CodeOf(err) != refusal.WrongState {
		return nil, err
	}
	return r.bus.Fact(ctx, f.ID)
}

// isForgiven reports whether the task at a place ended before the run was redispatched.
func (r *Run) isForgiven(ctx context.Context, place string) (bool, error) {
	if r.retriedAt == 0 {
		return false, nil
	}
	f, err := r.bus.Fact(ctx, protocol.IDOfKey(r.key(place)))
	return err == nil && f.StateSince <= r.retriedAt, err
}
