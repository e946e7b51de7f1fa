package bus

import (
	"context"
	"maps"
	"slices"

	"factbus/shared/core/records"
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
	return records.Each(slices.Collect(maps.Keys(followUps)), func(d followUp) error {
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
