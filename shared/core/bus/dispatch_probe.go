package bus

import (
	"context"
	"slices"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
)

// chooseFor is choose for one claw. After a rest it tries a task that the claw has not failed, if there is one.
// Otherwise an urgent task that breaks the back end would be every probe, and would hold up the others for good.
func (b *Bus) chooseFor(ctx context.Context, c rules.Candidate, queues []records.ListedQueue, take func(rules.Fact) error) error {
	if c.Slots.Rest != nil {
		taken, err := b.choose(ctx, c.Filter, slices.Clone(queues), func(f rules.Fact) error {
			if f.HasFailed(c.Claw.ID) {
				return errNotThisTask
			}
			return take(f)
		})
		if taken || err != nil {
			return err
		}
	}
	_, err := b.choose(ctx, c.Filter, queues, take)
	return err
}
