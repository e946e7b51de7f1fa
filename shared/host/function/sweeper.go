package function

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"factbus/shared/core/records"
	"factbus/shared/host/webhook"
)

// Sweeper looks at the deadlines that are due, and meanwhile removes what is old and posts the notifications. The next call goes on where one runs out of time.
func Sweeper(options ...Option) {
	h := mustOpen(options...)
	agreed := false
	start(func(ctx context.Context, _ struct{}) (struct{}, error) {
		if !agreed { // so that a tool which opens the table, such as an export, scans as many shards as the stack writes, and finds its files
			if err := errors.Join(h.table.AgreeShards(ctx), h.table.NoteBucket(ctx, bucketName())); err != nil {
				return struct{}{}, err
			}
			agreed = true
		}
		if err := h.bus.Upgrade(ctx); errors.Is(err, records.ErrImporting) {
			return struct{}{}, nil
		} else if err != nil {
			return struct{}{}, err
		}
		if err := h.bus.NoteRunning(ctx); err != nil {
			return struct{}{}, err
		}

		var chores errgroup.Group
		chores.Go(func() error { return errors.Join(h.sockets.Prune(ctx, time.Now()), h.bus.Prune(ctx)) })
		for space := range h.webhooks {
			chores.Go(func() error { return h.bus.Notify(ctx, space, webhook.Post) })
		}
		return struct{}{}, errors.Join(h.bus.WithSockets(h.sockets.ForBatch(ctx)).Sweep(ctx), chores.Wait())
	})
}
