package bus

import (
	"context"
	"maps"
	"sync"
	"time"

	"factbus/shared/core/records"
	"factbus/shared/store"
	"factbus/shared/support/pause"
)

// Follow announces a feed until it closes. FollowUps are done aside, since they wait for commits and events should not.
func (b *Bus) Follow(ctx context.Context, feed <-chan []store.Change) {
	var workers sync.WaitGroup
	pending := make(chan FollowUps, 1)
	workers.Go(func() {
		for followUps := range pending {
			b.Report(ctx, "a follow-up failed, and is left to the sweeper", b.RunFollowUps(ctx, followUps))
		}
	})
	for changes := range feed {
		followUps := b.announceOrHangUp(ctx, changes)
		if len(followUps) == 0 {
			continue
		}
		select {
		case earlier := <-pending:
			maps.Copy(earlier, followUps)
			pending <- earlier
		default:
			pending <- followUps
		}
	}
	close(pending)
	workers.Wait()
}

// announceOrHangUp tries for some seconds. If events must be dropped, it closes the sockets, so that their claws catch up.
func (b *Bus) announceOrHangUp(ctx context.Context, changes []store.Change) FollowUps {
	const attempts = 12
	backoff := pause.Backoff{First: 10 * time.Millisecond, Longest: 5 * time.Second}
	followUps, err := b.Announce(ctx, changes)
	for attempt := 0; err != nil && attempt < attempts && backoff.Wait(ctx, attempt) == nil; attempt++ {
		followUps, err = b.Announce(ctx, changes)
	}
	if err == nil {
		return followUps
	}
	b.Report(ctx, "events were dropped, so every socket is closed", err)
	for space := range records.BySpace(changes) {
		listeners, err := b.in(space).audience(ctx)
		if err != nil || ctx.Err() != nil {
			break
		}
		for _, s := range listeners.All() {
			b.Report(ctx, "a socket could not be closed", b.sockets.Close(ctx, s.Socket))
		}
	}
	return nil
}
