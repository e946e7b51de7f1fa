package pause_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"factbus/shared/support/pause"
)

func TestAPauseEndsWithItsTimeOrItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), 90*time.Second)
		defer cancel()
		if err := pause.For(ctx, time.Minute); err != nil || time.Since(start) != time.Minute {
			t.Errorf("the first ended at %v with %v", time.Since(start), err)
		}
		if err := pause.For(ctx, time.Minute); !errors.Is(err, context.DeadlineExceeded) || time.Since(start) != 90*time.Second {
			t.Errorf("the second ended at %v with %v", time.Since(start), err)
		}
	})
}

func TestABackoffDoublesUpToItsLongest(t *testing.T) {
	backoff := pause.Backoff{First: time.Second, Longest: 5 * time.Second}
	for attempt, limit := range map[int]time.Duration{0: time.Second, 1: 2 * time.Second, 2: 4 * time.Second, 3: 5 * time.Second, 1000: 5 * time.Second} {
		var longest time.Duration
		for range 1000 {
			longest = max(longest, backoff.Pick(attempt))
		}
		if longest > limit || longest < limit*9/10 {
			t.Errorf("the longest wait after attempt %d is %v, want just under %v", attempt, longest, limit)
		}
	}
}

func TestATimeoutComesAtItsLimit(t *testing.T) {
	for _, limit := range []time.Duration{-time.Second, 0, 10 * time.Millisecond, time.Second, time.Hour} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			ctx, cancel := pause.WithTimeout(t.Context(), limit)
			defer cancel()
			<-ctx.Done()
			if took := time.Since(start).Round(time.Millisecond); took != max(limit, 0) || !errors.Is(context.Cause(ctx), context.DeadlineExceeded) {
				t.Errorf("a limit of %v ended after %v with %v", limit, took, context.Cause(ctx))
			}
		})
	}
}

func TestACancelIsNoTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := pause.WithTimeout(t.Context(), time.Second)
		cancel()
		time.Sleep(time.Minute)
		if cause := context.Cause(ctx); !errors.Is(cause, context.Canceled) {
			t.Errorf("the cause is %v", cause)
		}
	})
}
