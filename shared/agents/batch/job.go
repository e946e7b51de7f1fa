package batch

import (
	"context"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// A job is a task that is to be seen to its end, whether this run or an earlier one publishes it.
type job struct {
	draft   protocol.Draft
	upload  func(*protocol.Draft) error // completes the draft; nil if it is whole
	started func()                      // is called once the task no longer waits for a worker
}

// see returns the outcome of a job's latest task. A retry supersedes the task that died, which is how the next run finds it.
// The results' files go in a folder of that name.
func (b *Batch) see(ctx context.Context, j job, folder string) (Outcome, error) {
	id, mayRetry := b.idOf(j.draft), true
	for isOurs := true; ; {
		task, wasOver, err := b.follow(ctx, id, j, isOurs)
		switch {
		case err != nil:
			return Outcome{}, err
		case task == nil:
			return Outcome{Error: "it was not started, as the budget is spent", DeadReason: protocol.BudgetSpent, wasOver: true}, nil
		case task.State == protocol.Dead && task.SupersededBy != "":
			id, isOurs = task.SupersededBy, false
		case task.State == protocol.Dead && wasOver && mayRetry && b.wantsRetry(task):
			j.draft.Supersedes, j.draft.IdempotencyKey = task.ID, b.keyOf("retry", task.ID)
			id, isOurs, mayRetry = b.idOf(j.draft), true, false
		default:
			if task.DeadReason == protocol.BudgetSpent && task.ParentID == j.draft.ParentID {
				b.budgetSpent.Store(true)
			}
			return b.outcomeOf(ctx, task, wasOver, folder)
		}
	}
}

// wantsRetry also holds for a task that another budget stopped, since that task has not failed.
func (b *Batch) wantsRetry(dead *protocol.Fact) bool {
	return !b.budgetSpent.Load() && (b.config.RetryFailed || dead.DeadReason == protocol.BudgetSpent && dead.ParentID != b.config.Task.ParentID)
}

func (b *Batch) idOf(d protocol.Draft) string {
	if b.identity.Role.IsNarrow() {
		return protocol.IDOfNarrowKey(b.identity.KeyID, d.IdempotencyKey)
	}
	return protocol.IDOfKey(d.IdempotencyKey)
}

// follow returns a task once it has ended, and whether it had when it was found. mayPublish says that it is the job's draft.
// It returns nil for one that does not exist and that the budget does not allow.
func (b *Batch) follow(ctx context.Context, id string, j job, mayPublish bool) (task *protocol.Fact, wasOver bool, err error) {
	w := b.ends.watch(id, j.started) // first, since its end may overtake the answer
	defer b.ends.forget(id)
	if mayPublish {
		task, err = b.publish(ctx, id, j)
	} else {
		task, err = b.read(ctx, id)
	}
	if err != nil || task == nil || task.State.Ended() {
		return task, true, err
	}
	if task.SourceClawID != b.claw.ClawID { // an earlier run's claw is the one that would hear of it
		if task.Attempt > 0 {
			j.started()
		}
		defer b.polls.take()()
		task, err = b.bus.Ended(ctx, id)
		return task, false, err
	}
	defer b.waiting.on(ctx, id)()
	task, err = b.ends.await(ctx, w, func() (*protocol.Fact, error) { return b.read(ctx, id) })
	return task, false, err
}

func (b *Batch) publish(ctx context.Context, id string, j job) (*protocol.Fact, error) {
	isLong := len(j.draft.Payload) > protocol.MaxPayloadBytes
	if b.config.Resumed && (j.upload != nil || isLong || b.budgetSpent.Load()) { // where a publish is too dear a way to ask
		if task, err := b.read(ctx, id); refusal.CodeOf(err) != refusal.NotFound {
			return task, err
		}
	}
	if b.budgetSpent.Load() {
		return nil, nil
	}
	if j.upload != nil {
		if err := j.upload(&j.draft); err != nil {
			return nil, err
		}
	}
	defer b.publishes.take()()
	return b.claw.Publish(ctx, j.draft)
}

func (b *Batch) read(ctx context.Context, id string) (*protocol.Fact, error) {
	defer b.transfers.take()()
	return b.bus.Fact(ctx, id)
}
