package worker_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/worker"
	"factbus/tests/harness/drive"
)

func TestACancelledHandlerKeepsItsSlotUntilItReturns(t *testing.T) {
	for name, deeper := range map[string]bool{"from a task as deep": false, "from a deeper task": true} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			handler, calls := r.byHand()
			r.work(worker.Config{Lease: time.Second}, handler)
			cancelled := r.give(protocol.Draft{})
			slow := <-calls
			must(r.caller.Cancel(t.Context(), cancelled))
			<-slow.ctx.Done()

			var d protocol.Draft
			if deeper {
				d.ParentID = must(r.caller.Publish(t.Context(), protocol.Draft{Type: "note"})).ID
			}
			next := r.await(r.give(d), protocol.Claimed)
			drive.Eventually(t, "the worker has renewed the next task", func() bool { return r.await(next.ID, protocol.Claimed).Version > next.Version })
			if len(calls) > 0 {
				t.Fatal("two handlers ran in one slot")
			}
			slow.end <- slow.ctx.Err()
			(<-calls).end <- nil
			r.await(next.ID, protocol.Resolved)
		})
	}
}

func TestAHandlerThatWaitsLendsItsSlot(t *testing.T) {
	r := newRig(t)
	r.work(worker.Config{}, func(ctx context.Context, task *worker.Task) (_ protocol.JSON, err error) {
		if task.CausationDepth < 3 {
			_, err = task.Bus.Ended(ctx, r.give(protocol.Draft{ParentID: task.ID}))
		}
		return protocol.JSON(`{}`), err
	})
	for _, id := range []string{r.give(protocol.Draft{}), r.give(protocol.Draft{})} {
		r.await(id, protocol.Resolved)
	}
}

func TestATaskDoesNotStartBeforeItsTurn(t *testing.T) {
	r := newRig(t)
	must(r.SetLimit(t.Context(), "x", protocol.LimitRequest{Rate: new(10.0)}))
	tasks := []string{r.give(protocol.Draft{}), r.give(protocol.Draft{}), r.give(protocol.Draft{})}
	r.work(worker.Config{Concurrency: len(tasks)}, func(ctx context.Context, task *worker.Task) (protocol.JSON, error) {
		if early := time.Until(time.UnixMilli(int64(*task.ClaimedAt * 1000))); early > time.Millisecond {
			t.Errorf("a task started %v before its turn", early)
		}
		return done(ctx, task)
	})
	for _, id := range tasks {
		r.await(id, protocol.Resolved)
	}
}

func TestAHandlersErrorSaysWhoseFaultItWas(t *testing.T) {
	cause := errors.New("no luck")
	for outcome, c := range map[protocol.Outcome]struct {
		err   error
		state protocol.State
	}{
		protocol.Failed:      {cause, protocol.Dead},
		protocol.Never:       {worker.Never(cause), protocol.Dead},
		protocol.Later:       {worker.Later(cause, time.Millisecond), protocol.Resolved},
		protocol.Throttled:   {worker.Throttled(cause, time.Millisecond), protocol.Resolved},
		protocol.Unavailable: {worker.Unavailable(cause), protocol.Resolved},
	} {
		t.Run(string(outcome), func(t *testing.T) {
			r := newRig(t)
			r.work(worker.Config{}, func(ctx context.Context, task *worker.Task) (protocol.JSON, error) {
				if task.Attempt == 1 {
					return nil, c.err
				}
				return done(ctx, task)
			})
			first := r.await(r.give(protocol.Draft{MaxAttempts: new(1)}), c.state).Attempts[0]
			if first.Outcome != outcome || first.Error != cause.Error() || first.Worker != "worker" {
				t.Errorf("the first attempt is %+v", first)
			}
		})
	}
}

func TestATaskAtTheEdgeOfALimitStillGetsItsResult(t *testing.T) {
	r := newRig(t)
	r.work(worker.Config{}, done)
	for name, d := range map[string]protocol.Draft{
		"a type of 253 bytes":            {Type: strings.Repeat("t", 253)},
		"a type that is cut in a letter": {Type: strings.Repeat("é", 128)},
		"max_depth 0":                    {MaxDepth: new(0)},
	} {
		results := must(r.Results(t.Context(), r.await(r.give(d), protocol.Resolved)))
		if len(results) != 1 || !strings.HasSuffix(results[0].Type, ".result") {
			t.Errorf("%s: the results are %+v", name, results)
		}
	}
}
