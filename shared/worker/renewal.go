package worker

import (
	"context"
	"fmt"
	"sync"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// Each renewal is a write, so what a handler tells is gathered for a while.
const (
	progressEvery = time.Second
	streamEvery   = 100 * time.Millisecond
	streamBurst   = 3 // renewals that need not wait, after a quiet time
)

// A renewal keeps a job's claim, and carries its progress and its stream. It runs on a timer, so a short task costs it no goroutine.
type renewal struct {
	every time.Duration // at the longest

	sending  sync.Mutex // held through a request, which keeps the chunks in order
	sequence int
	unsent   []protocol.Chunk // those of that sequence number, until the bus has them

	mu     sync.Mutex
	timer  *time.Timer
	outbox outbox
	turn   time.Time // when chunks may next be sent
}

func (r *renewal) start(ctx context.Context, j *job, f *protocol.Fact, every time.Duration) (stop func() bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.every, r.outbox.streams = every, f.Stream; !f.Stream {
		r.turn = time.Now().Add(progressEvery) // so that all the lines of a short task share one write
	}
	r.timer = time.AfterFunc(every, func() {
		if !r.sending.TryLock() { // the one that is under way sets the timer again
			return
		}
		lasts := ctx.Err() == nil && r.send(ctx, j)
		if r.sending.Unlock(); lasts {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.schedule()
		}
	})
	return r.timer.Stop
}

// send renews the claim, and reports whether it lasts.
func (r *renewal) send(ctx context.Context, j *job) bool {
	r.gather()
	err := j.claim.Append(ctx, r.sequence, r.unsent...)
	if err == nil {
		r.unsent = nil
	} else if refusal.CodeOf(err) != refusal.Internal {
		j.stop(fmt.Errorf("%w: %w", errLost, err))
		return false
	}
	return true
}

// gather takes the next chunks, unless the last have yet to arrive. It reports whether there are any to send.
func (r *renewal) gather() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.unsent != nil || len(r.outbox.chunks) == 0 {
		return r.unsent != nil
	}
	r.sequence, r.unsent = r.sequence+1, r.outbox.take()
	switch rested := time.Now().Add(-streamBurst * streamEvery); {
	case len(r.outbox.chunks) > 0: // a backlog does not wait
	case !r.outbox.streams:
		r.turn = time.Now().Add(progressEvery)
	case r.turn.Before(rested):
		r.turn = rested.Add(streamEvery)
	default:
		r.turn = r.turn.Add(streamEvery)
	}
	return true
}

func (r *renewal) schedule() {
	wait := r.every
	if len(r.outbox.chunks) > 0 {
		wait = min(wait, time.Until(r.turn))
	}
	r.timer.Reset(wait)
}

// tell adds to the outbox, and brings the next renewal forward.
func (r *renewal) tell(add func(*outbox)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	wasEmpty := len(r.outbox.chunks) == 0
	if add(&r.outbox); wasEmpty && len(r.outbox.chunks) > 0 {
		r.schedule()
	}
}

// flush sends all that is left, since the bus takes nothing after the attempt's end. It gives up at an error, as the result matters more.
func (r *renewal) flush(ctx context.Context, j *job) {
	r.sending.Lock()
	defer r.sending.Unlock()
	for j.working.Err() == nil && r.gather() {
		if !r.send(ctx, j) || r.unsent != nil {
			return
		}
	}
}
