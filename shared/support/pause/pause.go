// Package pause waits in ways that a context can cut short.
package pause

import (
	"context"
	"math/rand/v2"
	"time"
)

// For waits for a time, or returns the context's error.
func For(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Backoff is a wait that doubles with each attempt, from First to Longest.
type Backoff struct{ First, Longest time.Duration }

// Pick returns a random part of the wait after an attempt, counted from 0, so that rivals do not come back together.
func (b Backoff) Pick(attempt int) time.Duration {
	return rand.N(min(b.First<<min(attempt, 20), b.Longest))
}

// Wait waits for as long as Pick says.
func (b Backoff) Wait(ctx context.Context, attempt int) error { return For(ctx, b.Pick(attempt)) }
