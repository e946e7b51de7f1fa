package pause

import (
	"context"
	"time"
)

// WithTimeout is context.WithTimeout for a limit on work: time in which the process was stopped or suspended does not count.
// So the context has no deadline, and it is its context.Cause that becomes context.DeadlineExceeded.
func WithTimeout(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	const longestTick = 250 * time.Millisecond
	ctx, stop := context.WithCancelCause(ctx)
	ticks := max(limit, 0)/longestTick + 1
	go func() {
		// A ticker drops the ticks that a stopped process misses, so a pause of any length costs one.
		ticker := time.NewTicker(max(limit/ticks, 1))
		defer ticker.Stop()
		for range ticks {
			select {
			case <-ticker.C:
			case <-ctx.Done():
				return
			}
		}
		stop(context.DeadlineExceeded)
	}()
	return ctx, func() { stop(nil) }
}
