package client

import (
	"context"
	"errors"
	"math"
	"time"

	"factbus/shared/refusal"
	"factbus/shared/support/pause"
)

// Forever is a Patience that only a context ends.
const Forever = time.Duration(math.MaxInt64)

// Its jitter keeps a fleet from returning to a restarted bus all at once.
var backoff = pause.Backoff{First: 100 * time.Millisecond, Longest: 5 * time.Second}

// IsTemporary reports whether the same request may succeed later.
func IsTemporary(err error) bool {
	code := refusal.CodeOf(err)
	return errors.Is(err, ErrAway) || code == refusal.RateLimited || code == refusal.Unavailable
}

// retry tries until the error is not temporary or the client's patience is spent.
// A rate limit costs no patience: the bus is there, and has said when to come back.
func retry[Out any](ctx context.Context, c *Client, try func() (Out, error)) (Out, error) {
	start := time.Now()
	for attempt := 0; ; attempt++ {
		out, err := try()
		if refusal.CodeOf(err) == refusal.RateLimited {
			start = time.Now()
		}
		patience := c.FirstPatience
		if c.answered.Load() {
			patience = c.Patience
		}
		if !IsTemporary(err) || ctx.Err() != nil || time.Since(start) >= patience {
			return out, err
		}
		wait := backoff.Pick(attempt)
		if refused, ok := errors.AsType[*refusal.Error](err); ok {
			wait = max(wait, refused.RetryAfter)
		}
		c.Log.WarnContext(ctx, "trying again", "in", wait.Round(time.Millisecond), "error", err)
		if ended := pause.For(ctx, wait); ended != nil {
			return out, errors.Join(ended, err)
		}
	}
}
