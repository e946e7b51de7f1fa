package report

import (
	"cmp"
	"context"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/store"
)

// shortQueues lists the waiting tasks, newest first, or reports that they are not few.
// On a bus that keeps up they are, and any other index would lead through all the results that are still published.
func (rp Basic) shortQueues(ctx context.Context, before string) (tasks records.HitPages, few bool) {
	open, err := rp.db.AllQueues(ctx, rp.db.Allowance().Queues, rules.Queue.IsTask)
	ranges := records.RangesOf(open, true)
	if len(ranges) > rp.db.Allowance().Queues {
		return nil, false
	}
	var byUrgency, byAge []store.Hit
	for hits, walkErr := range rp.db.Walk(ctx, records.PageSize, ranges...) {
		if byUrgency, err = append(byUrgency, hits...), cmp.Or(err, walkErr); len(byUrgency) > records.PageSize {
			return nil, false
		}
	}
	found, readErr := rp.db.ReadHeads(ctx, byUrgency)
	if err := cmp.Or(err, readErr); err != nil {
		return records.Failed[[]store.Hit](err), true
	}
	for _, h := range found {
		byAge = append(byAge, store.Hit{Key: records.Heads.Key(h.ID), Sort: records.LogSort(h)})
	}
	return newestFirst(byAge, before), true
}
