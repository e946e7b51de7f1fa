package report

import (
	"cmp"
	"context"
	"math"

	"factbus/shared/core/records"
	"factbus/shared/store"
)

// A counter would cost a write for each change, so a store without tallies is sampled, at a bounded cost.
const (
	countedEntries = 5000
	sampledHeads   = 200
)

// estimate fills in the tallies. They are exact for a few hundred facts, and their sum for a few thousand.
func (rp Reporter) estimate(ctx context.Context, tallies map[string]int) error {
	var unfinished []store.Hit
	for hits, err := range rp.unfinished(ctx, "") {
		if unfinished = append(unfinished, hits...); err != nil {
			return err
		}
	}
	ended, total, err := rp.newestEnded(ctx)
	if err != nil {
		return err
	}
	if err := rp.sample(ctx, unfinished, len(unfinished), tallies); err != nil {
		return err
	}
	return rp.sample(ctx, ended, total, tallies)
}

// newestEnded returns the facts that ended last, and how many there are in all if earlier ones ended at the same rate.
func (rp Reporter) newestEnded(ctx context.Context) (newest []store.Hit, total int, err error) {
	ended := store.Range{Index: store.Due, Partition: records.EndedFacts}
	oldest, oldestErr := rp.db.Store.Scan(ctx, ended, 1)
	ended.Descending = true
	newest, err = rp.db.Store.Scan(ctx, ended, countedEntries)
	if err = cmp.Or(oldestErr, err); err != nil || len(newest) < countedEntries || len(oldest) == 0 {
		return newest, len(newest), err
	}
	last := records.NumberOf(newest[0].Sort)
	whole, counted := last-records.NumberOf(oldest[0].Sort), last-records.NumberOf(newest[countedEntries-1].Sort)
	return newest, int(countedEntries * float64(whole) / float64(max(counted, 1))), nil
}

// sample reads heads spread evenly over the hits, and lets them stand for a total.
func (rp Reporter) sample(ctx context.Context, hits []store.Hit, total int, tallies map[string]int) error {
	picked := spread(hits, sampledHeads)
	found, err := rp.db.ReadHeads(ctx, picked)
	given := 0
	for i, h := range found {
		share := int(math.Round(float64(total)*float64(i+1)/float64(len(picked)))) - given
		tallies[records.HeadTally(h)] += share
		given += share
	}
	return err
}
