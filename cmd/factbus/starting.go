package main

import (
	"context"
	"time"

	"factbus/shared/support/pause"
)

// allowingForAStart looks again, for about a second, while a check finds nobody. A script starts a worker and asks on its next line.
func allowingForAStart(ctx context.Context, goesOnAnyway bool, check func() error) error {
	err := check()
	if goesOnAnyway {
		return err
	}
	backoff := pause.Backoff{First: 40 * time.Millisecond, Longest: 300 * time.Millisecond}
	giveUpAt := time.Now().Add(1200 * time.Millisecond)
	for attempt := 0; exitCode(err) == exitNobody && time.Now().Before(giveUpAt) && backoff.Wait(ctx, attempt) == nil; attempt++ {
		err = check()
	}
	return err
}
