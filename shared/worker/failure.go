package worker

import (
	"errors"
	"time"

	"factbus/shared/payload"
	"factbus/shared/protocol"
)

// Failure is an error that says whose fault it was. Any other error is the task's, and costs it an attempt.
type Failure struct {
	Outcome protocol.Outcome
	Err     error
	// RetryAfter is how long the task or the worker waits. If it is zero, the bus chooses, and waits longer each time.
	RetryAfter time.Duration
	// BackEndWorks goes with Unavailable. It says that the back end answers other requests, so that this task may be what breaks it.
	BackEndWorks bool
}

func (f *Failure) Error() string { return f.Err.Error() }
func (f *Failure) Unwrap() error { return f.Err }

// Never says that no retry can help, so the task dies now.
func Never(err error) error { return &Failure{Outcome: protocol.Never, Err: err} }

// Later says that the task cannot be done yet. It waits, at no cost.
func Later(err error, wait time.Duration) error {
	return &Failure{Outcome: protocol.Later, Err: err, RetryAfter: wait}
}

// Throttled says that the worker's back end wants fewer requests. The worker rests, at no cost to the task.
func Throttled(err error, wait time.Duration) error {
	return &Failure{Outcome: protocol.Throttled, Err: err, RetryAfter: wait}
}

// Unavailable says that the worker's back end is down or refuses it. The worker rests, and is then tried with one task.
func Unavailable(err error) error { return &Failure{Outcome: protocol.Unavailable, Err: err} }

func failRequest(err error) protocol.FailRequest {
	r := protocol.FailRequest{Error: payload.Shorten(protocol.MaxTextBytes-len("…"), err.Error())}
	if failure, ok := errors.AsType[*Failure](err); ok {
		r.Outcome, r.BackEndWorks = failure.Outcome, failure.BackEndWorks
		if failure.RetryAfter > 0 {
			r.RetryAfterSeconds = new(failure.RetryAfter.Seconds())
		}
	}
	return r
}
