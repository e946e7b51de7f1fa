package bus

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"factbus/shared/store"
	"factbus/shared/support/pause"
)

// Duties is the work that follows from changes. Each is safe to do twice, and the sweeper finds any that is lost.
type Duties map[duty]struct{}

type duty struct {
	kind dutyKind
	id   string
}

type dutyKind uint8

const (
	dischargeFact dutyKind = iota // wake the joins of a fact that ended, and cancel its descendants
	placeTask                     // offer a paced task to the best claw
	fillSlot                      // offer waiting tasks to a claw whose slot came free
)

// Perform does the duties.
func (b *Bus) Perform(ctx context.Context, duties Duties) error {
	ctx = sharingScans(ctx)
	return each(slices.Collect(maps.Keys(duties)), func(d duty) error {
		switch d.kind {
		case dischargeFact:
			return b.reviewFact(ctx, d.id)
		case placeTask:
			_, err := b.place(ctx, d.id)
			return err
		default:
			return b.fill(ctx, d.id)
		}
	})
}

// Follow announces a feed until it closes. Duties are done aside, since they wait for commits and events should not.
func (b *Bus) Follow(ctx context.Context, feed <-chan []store.Change) {
	var workers sync.WaitGroup
	pending := make(chan Duties, 1)
	workers.Go(func() {
		for duties := range pending {
			b.Report(ctx, "a follow-up failed, and is left to the sweeper", b.Perform(ctx, duties))
		}
	})
	for changes := range feed {
		duties := b.announceOrHangUp(ctx, changes)
		if len(duties) == 0 {
			continue
		}
		select {
		case earlier := <-pending:
			maps.Copy(earlier, duties)
			pending <- earlier
		default:
			pending <- duties
		}
	}
	close(pending)
	workers.Wait()
}

// announceOrHangUp tries for some seconds. If events must be dropped, it closes the sockets, so that their claws catch up.
func (b *Bus) announceOrHangUp(ctx context.Context, changes []store.Change) Duties {
	var err error
	for wait := 10 * time.Millisecond; wait < 10*time.Second && ctx.Err() == nil; wait *= 2 {
		var duties Duties
		if duties, err = b.Announce(ctx, changes); err == nil {
			return duties
		}
		err = cmp.Or(pause.For(ctx, wait), err)
	}
	b.Report(ctx, "events were dropped, so every socket is closed", err)
	if listeners, err := b.sockets.Audience(ctx); err == nil && ctx.Err() == nil {
		for _, s := range listeners.All() {
			b.Report(ctx, "a socket could not be closed", b.sockets.Close(ctx, s.Socket))
		}
	}
	return nil
}
