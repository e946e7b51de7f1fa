package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/pause"
)

var (
	errLost = errors.New("the claim is over")
	// ErrHandedBack is the context.Cause of a task that is stopped only because its worker is, and that another will take.
	ErrHandedBack = errors.New("the worker is stopping")
	// ErrTooLarge is why a task fails whose result is past a limit.
	ErrTooLarge = errors.New("the result is too large")
)

// A job is one claim, from its assignment to the report.
type job struct {
	claim    client.Claim
	borrowed bool            // it runs beside a task that waits, and takes no slot
	working  context.Context // the handler's
	stop     context.CancelCauseFunc
	renewal  renewal
}

func (j *job) attempt() attempt { return attempt{j.claim.FactID, j.claim.Attempt} }

// start runs an assignment aside, and then each that a resolve brings.
func (w *worker) start(ctx context.Context, a *protocol.Assignment) {
	run := w.accept(ctx, a)
	w.running.Go(func() {
		for run != nil {
			run = w.accept(ctx, run())
		}
	})
}

// accept makes a job of an assignment at once, so that a later event finds it. It returns nil for none, or for a repeat.
// ctx ends when the worker gives up reporting.
func (w *worker) accept(ctx context.Context, a *protocol.Assignment) (run func() (next *protocol.Assignment)) {
	if a == nil {
		return nil
	}
	working, stop := context.WithCancelCause(ctx)
	j := &job{claim: w.claw.Assigned(a.Fact), borrowed: a.Borrowed, working: working, stop: stop}
	if !w.jobs.add(j) {
		stop(nil)
		return nil
	}
	if a.Fact.Attempt > 1 {
		w.jobs.stopLost(a.Fact)
	}
	return func() *protocol.Assignment {
		defer w.jobs.remove(j)
		defer stop(nil)
		reporting, reported := context.WithCancel(ctx)
		defer reported()
		defer j.renewal.start(reporting, j, a.Fact, w.Lease/3)()
		return w.run(reporting, j, a)
	}
}

func (w *worker) run(reporting context.Context, j *job, a *protocol.Assignment) (next *protocol.Assignment) {
	if !w.awaitTurn(j, a) {
		_ = j.claim.Release(reporting) // if this is lost, so is the claim, or signing off hands it back
		return nil
	}
	log := w.Log.With("fact", a.Fact.ID, "attempt", a.Fact.Attempt)
	log.Info("claimed", "type", a.Fact.Type)
	began := time.Now()
	task := &Task{Fact: a.Fact, Bus: w.bus.AsHolderOf(a.Fact.ID, a.Fact.Attempt), renewal: &j.renewal, tally: tally{price: w.Price}}
	result, err := w.handle(j, task)
	w.jobs.leave(j)
	j.renewal.flush(reporting, j)
	claim := j.claim // a copy, as a renewal has no usage
	claim.Usage = task.Spent()
	log = log.With("after", time.Since(began).Round(time.Millisecond))
	if cause := context.Cause(j.working); err != nil && cause != nil {
		log.Warn("stopped", "why", cause)
		if claim.Usage != (protocol.Usage{}) {
			_ = claim.Release(reporting) // the usage counts even if the claim is over
		}
		return nil
	}
	if err == nil {
		next, err = w.resolve(reporting, log, claim, task.result(result))
	}
	if err != nil {
		w.fail(reporting, log, claim, err)
	}
	return next
}

// awaitTurn keeps to a rate, and to the worker's slots. It reports false if the job or the worker is stopped first.
func (w *worker) awaitTurn(j *job, a *protocol.Assignment) bool {
	if a.StartAfterSeconds > 0 {
		select {
		case <-time.After(time.Duration(a.StartAfterSeconds * float64(time.Second))):
		case <-j.working.Done():
		case <-w.stopping:
		}
	}
	return j.working.Err() == nil && !w.isStopping() && w.jobs.enter(j, w.Concurrency) == nil
}

func (w *worker) handle(j *job, task *Task) (result protocol.JSON, err error) {
	ctx := j.working
	if w.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = pause.WithTimeoutLess(ctx, w.Timeout, j.claim.TimeWaited)
		defer cancel()
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the handler panicked\n%v", cause)
		}
	}()
	_, bulk := w.handler.(BulkHandler)
	if err = task.gather(ctx, bulk); err == nil {
		result, err = w.handler.Handle(ctx, task)
	}
	if err != nil && errors.Is(context.Cause(ctx), context.DeadlineExceeded) { // whatever the handler made of it, this costs an attempt
		err = &Failure{Outcome: protocol.Failed, Err: fmt.Errorf("timed out after %s\n%w", w.Timeout, err)}
	}
	return result, err
}

// resolve returns an error if the bus will not take the result.
func (w *worker) resolve(ctx context.Context, log *slog.Logger, claim client.Claim, result protocol.Draft) (*protocol.Assignment, error) {
	resolve := claim.ResolveAndNext
	if w.isStopping() {
		resolve = claim.Resolve
	}
	var receipt protocol.Receipt
	var err error
	if len(result.Payload) <= protocol.MaxPayloadBytes { // a longer one is checked as it becomes a file
		result.Payload, err = payload.CheckObject("the result", result.Payload)
	}
	if err == nil {
		receipt, err = resolve(ctx, result)
	}
	switch code := refusal.CodeOf(err); {
	case err == nil:
		log.Info("resolved")
	case code == refusal.Conflict:
		log.Warn("the task already has another result, which stands", "error", err)
		return nil, nil
	case code == refusal.TooLarge:
		err = fmt.Errorf("%w: %w", ErrTooLarge, err)
	}
	return receipt.Next, err
}

func (w *worker) fail(ctx context.Context, log *slog.Logger, claim client.Claim, cause error) {
	r := failRequest(cause)
	summary, _, _ := strings.Cut(r.Error, "\n")
	log.Warn(string(cmp.Or(r.Outcome, protocol.Failed)), "error", summary)
	receipt, err := claim.FailWith(ctx, r)
	if err != nil {
		log.Warn("the failure could not be reported", "error", err)
	}
	if rest := time.Duration(receipt.RestSeconds * float64(time.Second)); rest > 0 {
		w.Log.Info("resting", "for", rest.Round(time.Millisecond))
		time.AfterFunc(rest, w.assignments.Ready)
	}
}
