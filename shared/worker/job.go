package worker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"factbus/shared/client"
	"factbus/shared/core/rules"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/pause"
)

const (
	progressEvery = time.Second // each line is a write
	lastChance    = 5 * time.Second
)

var (
	errLost = errors.New("the claim is over")
	// ErrHandedBack is the context.Cause of a task that is stopped only because its worker is, and that another will take.
	ErrHandedBack = errors.New("the worker is stopping")
	// ErrTooLarge is why a task fails whose result no fact can hold.
	ErrTooLarge = errors.New("the result is too large for a fact")
)

// A job is one claim, from the handler's start to the report.
type job struct {
	claim   client.Claim
	depth   int
	stop    context.CancelCauseFunc // ends the handler
	abandon func()                  // ends the handler, and soon after a report that the bus is not there to take
}

func (w *worker) start(ctx context.Context, claim client.Claim, f *protocol.Fact) {
	reporting, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	working, stop := context.WithCancelCause(reporting)
	j := &job{claim: claim, depth: f.CausationDepth, stop: stop, abandon: func() {
		stop(ErrHandedBack)
		time.AfterFunc(lastChance, giveUp)
	}}
	w.jobs[j] = struct{}{}
	w.checkIn(firstStallCheck)
	task := &Task{Fact: f, Bus: w.bus, progress: make(chan string, 1)}
	log := w.Log.With("fact", f.ID, "attempt", claim.Attempt)
	log.Info("claimed", "type", f.Type)
	go j.renew(reporting, w.Lease/3, task.progress)
	go func() {
		defer func() { w.done <- j }()
		defer giveUp()
		began := time.Now()
		result, err := w.handle(working, task)
		log := log.With("after", time.Since(began).Round(time.Millisecond))
		if cause := context.Cause(working); err != nil && cause != nil {
			log.Warn("stopped", "why", cause)
			return
		}
		j.report(reporting, log, f, result, err)
	}()
}

func (w *worker) handle(ctx context.Context, task *Task) (result protocol.JSON, err error) {
	if w.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = pause.WithTimeout(ctx, w.Timeout)
		defer cancel()
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the handler panicked\n%v", cause)
		}
	}()
	if err = task.gather(ctx); err == nil {
		result, err = w.handler.Handle(ctx, task)
	}
	if err != nil && errors.Is(context.Cause(ctx), context.DeadlineExceeded) {
		err = fmt.Errorf("timed out after %s\n%w", w.Timeout, err)
	}
	return result, err
}

// renew keeps the claim, and stops the work if the bus says that it is over.
func (j *job) renew(ctx context.Context, every time.Duration, progress <-chan string) {
	for tick := time.Tick(every); ; time.Sleep(min(progressEvery, every)) {
		line := ""
		select {
		case <-ctx.Done():
			return
		case line = <-progress:
		case <-tick:
		}
		if err := j.claim.Renew(ctx, line); err != nil && refusal.CodeOf(err) != refusal.Internal {
			j.stop(fmt.Errorf("%w: %w", errLost, err))
			return
		}
	}
}

// resultType adds to the task's type, which is cut if both would not fit.
func resultType(taskType string) string {
	const suffix = ".result"
	return strings.ToValidUTF8(taskType[:min(len(taskType), protocol.MaxNameBytes-len(suffix))], "") + suffix
}

// report resolves the task, or fails it if the handler did or the bus will not take the result.
func (j *job) report(ctx context.Context, log *slog.Logger, f *protocol.Fact, result protocol.JSON, err error) {
	if err == nil {
		result, err = rules.CheckObject("the result", result)
	}
	if err == nil {
		_, err = j.claim.Resolve(ctx, protocol.Draft{Type: resultType(f.Type), Mode: protocol.Broadcast, Payload: result})
		if refusal.CodeOf(err) == refusal.Conflict {
			log.Warn("the task already has another result, which stands", "error", err)
			return
		}
	}
	if err == nil {
		log.Info("resolved")
		return
	}
	if refusal.CodeOf(err) == refusal.TooLarge {
		err = fmt.Errorf("%w: %w", ErrTooLarge, err)
	}
	cause := payload.Shorten(protocol.MaxTextBytes-len("…"), err.Error())
	summary, _, _ := strings.Cut(cause, "\n")
	log.Warn("failed", "error", summary)
	if err := j.claim.Fail(ctx, cause); err != nil {
		log.Warn("the failure could not be reported", "error", err)
	}
}
