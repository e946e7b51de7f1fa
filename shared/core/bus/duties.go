package bus

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"factbus/shared/store"
	"factbus/shared/support/pause"
)

// FollowUps is the work that follows from changes. Each is safe to do twice, and the sweeper finds any that is lost.
type FollowUps map[followUp]struct{}

type followUp struct {
	kind followUpKind
	id   string
}

type followUpKind uint8

const (
	propagate followUpKind = iota // wake the joins of a fact that ended, and cancel its descendants
	placeTask                     // offer a paced task to the best claw
	fillSlot                      // offer waiting tasks to a claw whose slot came free
)

// RunFollowUps does the followUps.
func (b *Bus) RunFollowUps(ctx context.Context, followUps FollowUps) error {
	b = b.sharingScans()
	return each(slices.Collect(maps.Keys(followUps)), func(d followUp) error {
		switch d.kind {
		case propagate:
			return b.reviewFact(ctx, d.id)
		case placeTask:
			_, err := b.place(ctx, d.id)
			return err
		default:
			return b.fill(ctx, d.id)
		}
	})
}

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
	if listeners, err := b.sockets.Audience(ctx); err == nil && ctx.Err() == nil {
		for _, s := range listeners.All() {
			b.Report(ctx, "a socket could not be closed", b.sockets.Close(ctx, s.Socket))
		}
	}
	return nil
}
