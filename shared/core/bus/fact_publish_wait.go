package bus

import (
	"context"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/pause"
)

// PublishWithin is Publish for a caller that will not try again by itself. It waits out the rate limit, for at most patience.
func (c Caller) PublishWithin(ctx context.Context, r protocol.PublishRequest, patience time.Duration) (*protocol.Fact, error) {
	for start := time.Now(); ; {
		fact, _, err := c.Publish(ctx, r)
		if refusal.CodeOf(err) != refusal.RateLimited {
			return fact, err
		}
		if wait := refusal.From(err).RetryAfter; time.Since(start)+wait > patience || pause.For(ctx, wait) != nil {
			return nil, err
		}
	}
}
