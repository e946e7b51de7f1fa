package worker

import (
	"context"
	"fmt"
	"sync"
	"time"

	"factbus/shared/refusal"
)

const progressEvery = time.Second // each line is a write

// A renewal keeps a job's claim and reports its progress. It runs on a timer, so a short task costs it no goroutine.
type renewal struct {
	mu    sync.Mutex
	timer *time.Timer
	line  string
	sent  time.Time // when the last renewal was
	busy  bool
}

func (r *renewal) start(ctx context.Context, j *job, every time.Duration) (stop func() bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.timer = time.AfterFunc(every, func() {
		line, isDue := r.begin()
		if !isDue || ctx.Err() != nil {
			return
		}
		if err := j.claim.Renew(ctx, line); err != nil && refusal.CodeOf(err) != refusal.Internal {
			j.stop(fmt.Errorf("%w: %w", errLost, err))
			return
		}
		r.end(every)
	})
	return r.timer.Stop
}

func (r *renewal) begin() (line string, isDue bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.busy {
		return "", false
	}
	line, r.line, r.busy = r.line, "", true
	return line, true
}

func (r *renewal) end(every time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.busy, r.sent = false, time.Now(); r.line != "" {
		every = min(every, progressEvery)
	}
	r.timer.Reset(every)
}

// report brings the next renewal forward.
func (r *renewal) report(line string, every time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.line = line
	r.timer.Reset(time.Until(r.sent.Add(min(every, progressEvery))))
}
