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
	for wait := 20 * time.Millisecond; wait < time.Second && exitCode(err) == exitNobody && pause.For(ctx, wait) == nil; wait *= 2 {
		err = check()
	}
	return err
}
