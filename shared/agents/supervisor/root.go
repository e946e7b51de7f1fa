package supervisor

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"factbus/shared/agents/plan"
	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/jsonio"
	"factbus/shared/support/pause"
)

// This file is a run that a program starts and holds itself. The root is a task with one attempt,
// which the run's own claw claims, so the same key can take it up again at once.

// RootType is the type of such a run's root.
const RootType = "run"

// IsRoot reports whether a fact is the root of such a run.
func IsRoot(f *protocol.Fact) bool {
	return f.Type == RootType && slices.Equal(f.DomainTags, tag(f.ID))
}

// LongestSession is how long the root's claim lasts, and so how long a run waits to be resumed, unless it waits for a person.
const LongestSession = protocol.MaxLeaseSeconds * time.Second

// Start publishes a run. Its root gets the parent, the group, the budget and the files of a draft.
func Start(ctx context.Context, bus *client.Client, p plan.Plan, root protocol.Draft) (*Run, error) {
	key := "run/" + rand.Text()
	root.Type, root.Kind, root.Payload = RootType, protocol.Request, jsonio.Encode(p)
	root.IdempotencyKey, root.DomainTags, root.MaxAttempts = key, tag(protocol.IDOfKey(key)), new(1)

	r, err := join(ctx, bus, protocol.IDOfKey(key))
	if err != nil {
		return nil, err
	}
	r.wanted, r.files = p, root.Files
	_, err = r.claw.Publish(ctx, root)
	return r, err
}

// Resume takes up a run that Start began.
func Resume(ctx context.Context, bus *client.Client, id string) (*Run, error) {
	root, err := bus.Fact(ctx, id)
	if err != nil {
		return nil, err
	}
	if !IsRoot(root) {
		return nil, fmt.Errorf("fact %s is no run of `factbus run`, but a %q; a run that a worker supervises is resumed by the next such worker", id, root.Type)
	}
	if root, err = bus.Whole(ctx, root); err != nil {
		return nil, err
	}
	wanted, err := plan.ParseJSON(root.Payload)
	if err != nil {
		return nil, err
	}
	r, err := join(ctx, bus, id)
	if err != nil {
		return nil, err
	}
	if r.wanted, r.files = wanted.Or(plan.Defaults()), root.Files; root.State == protocol.Claimed && r.claw.ClawID != *root.ClaimedBy {
		r.leave(ctx)
		return nil, fmt.Errorf("run %s is held with another key; give that one", id)
	}
	return r, nil
}

// Finish carries the run to its end, and returns the result with its answer, a long one in PayloadFile.
// An error that is a *Failure is final; after any other it can be resumed.
func (r *Run) Finish(ctx context.Context) (*protocol.Fact, error) { return r.hold(ctx, r.complete) }

// Plan ends the run once it has a plan, and returns that as a file.
func (r *Run) Plan(ctx context.Context) (*protocol.Fact, error) {
	return r.hold(ctx, func(ctx context.Context) (protocol.Draft, error) {
		p, err := r.settlePlan(ctx)
		return protocol.Draft{Payload: payload.OfText(string(p.YAML()))}, err
	})
}

// Cancel kills the run and its unfinished tasks.
func (r *Run) Cancel(ctx context.Context) (protocol.Receipt, error) {
	receipt, err := r.claw.Cancel(ctx, r.ID)
	if err == nil || refusal.CodeOf(err) == refusal.WrongState {
		r.leave(ctx)
	}
	return receipt, err
}

func (r *Run) hold(ctx context.Context, do func(context.Context) (protocol.Draft, error)) (*protocol.Fact, error) {
	claim, err := r.claimRoot(ctx)
	var answer protocol.Draft
	if err == nil {
		stop := r.reporting(func(line string) { _ = claim.Renew(ctx, line) }) // the socket tells if the run has died
		answer, err = r.drive(ctx, do)
		stop()
	}
	ctx, cancel := lastWords(ctx)
	defer cancel()
	failed, isFinal := errors.AsType[*Failure](err)
	switch {
	case err == nil:
		answer.Type, answer.Mode = RootType+".result", protocol.Broadcast
		_, err = claim.Resolve(ctx, answer)
	case isFinal:
		_ = claim.Fail(ctx, failed.told().Error()) // the failure is noted, so the next session would do this
		r.leave(ctx)
		return nil, failed
	case refusal.CodeOf(err) == "":
		return nil, err
	}
	return r.outcome(ctx, err)
}

// claimRoot first sees out the wait of a root that was parked.
func (r *Run) claimRoot(ctx context.Context) (client.Claim, error) {
	for {
		root, err := r.bus.Fact(ctx, r.ID)
		if err != nil {
			return client.Claim{}, err
		}
		if root.State != protocol.Created {
			claim, err := r.claw.Claim(ctx, r.ID, LongestSession)
			r.holder, r.retriedAt = r.bus.AsHolderOf(r.ID, claim.Attempt), root.RedispatchedAt
			return claim, err
		}
		r.waits.count(+1)
		for _, id := range root.WaitsFor {
			row := r.Board.add(Row{Name: "(parked)"})
			row.change(func(row *Row) { row.Phase, row.Note = Asking, "for fact "+id+"; see factbus inbox" })
			_, err = r.bus.Ended(ctx, id)
			row.end(err)
		}
		if r.waits.count(-1); cmp.Or(err, pause.For(ctx, 100*time.Millisecond)) != nil { // the bus publishes it a moment later
			return client.Claim{}, cmp.Or(err, ctx.Err())
		}
	}
}

// outcome reads how the run ended, in this session or another. If it has not, it returns what stopped this one.
func (r *Run) outcome(ctx context.Context, stopped error) (*protocol.Fact, error) {
	root, err := r.bus.Fact(ctx, r.ID)
	if err != nil || !root.State.Ended() {
		return nil, errors.Join(stopped, err)
	}
	defer r.leave(ctx)
	if root.State == protocol.Dead {
		failed := &Failure{Reason: fmt.Sprintf("the run is dead (%s)\n%s", root.DeadReason, root.LastError)}
		r.retriedAt = root.RedispatchedAt
		if _, err := r.recall(ctx, r.failureNote(), failed); err != nil {
			return nil, err
		}
		return nil, failed
	}
	if len(root.ResultIDs) == 0 {
		return nil, failure("the run was resolved with no answer")
	}
	return r.bus.Fact(ctx, root.ResultIDs[0])
}
