package pause

import (
	"context"
	"time"
)

// WithTimeout is context.WithTimeout for a limit on work: time in which the process was stopped or suspended does not count.
// So the context has no deadline, and it is its context.Cause that becomes context.DeadlineExceeded.
func WithTimeout(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return WithTimeoutLess(ctx, limit, func(context.Context) time.Duration { return 0 })
}

// WithTimeoutLess also leaves out the time that excused returns, which is asked whenever the limit seems to be reached.
func WithTimeoutLess(ctx context.Context, limit time.Duration, excused func(context.Context) time.Duration) (context.Context, context.CancelFunc) {
	ctx, stop := context.WithCancelCause(ctx)
	go func() {
		for spent, allowed := time.Duration(0), max(limit, 1); spent < allowed; spent, allowed = allowed, limit+excused(ctx) {
			if !runFor(ctx, allowed-spent) {
				return
			}
		}
		stop(context.DeadlineExceeded)
	}()
	return ctx, func() { stop(nil) }
}

// runFor reports false if ctx ends first. A ticker drops the ticks that a stopped process misses, so a pause of any length costs one.
func runFor(ctx context.Context, d time.Duration) bool {
	const longestTick = 250 * time.Millisecond
	ticks := d/longestTick + 1
	ticker := time.NewTicker(max(d/ticks, 1))
	defer ticker.Stop()
	for range ticks {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return false
		}
	}
	return true
}
