package bus

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"factbus/shared/rules"
)

// isQueued reports whether a task waits its turn behind a claw's other work.
func (t *tx) isQueued(h *rules.Head) bool {
	if !h.MayQueue(t.Clock) {
		return false
	}
	f, ok := t.whole(h)
	filters, err := t.busy.get(t.ctx, t.Bus, t.Clock)
	t.err = cmp.Or(t.err, err)
	return ok && slices.ContainsFunc(filters, func(filter *rules.Filter) bool { return filter.Matches(f, t.Now) })
}

// busyFilters remembers for a second the filters of the claws that are working through a queue, since tasks fall due in crowds.
type busyFilters struct {
	mu      sync.Mutex
	asOf    rules.Time
	filters []*rules.Filter
}

func (c *busyFilters) get(ctx context.Context, b *Bus, clock rules.Clock) ([]*rules.Filter, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if clock.Now.Sub(c.asOf).Abs() < time.Second {
		return c.filters, nil
	}
	var filters []*rules.Filter
	for ids, err := range b.listedAsLive(ctx) {
		t := b.begin(ctx)
		for _, worker := range t.workers(ids) {
			if worker.Claw.CanWork(clock) && worker.Slots.Busy(clock) {
				filters = append(filters, worker.Filter)
			}
		}
		if err = cmp.Or(err, t.err); err != nil {
			return nil, err
		}
	}
	c.asOf, c.filters = clock.Now, filters
	return filters, nil
}
