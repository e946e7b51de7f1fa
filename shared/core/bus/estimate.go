package bus

import (
	"cmp"
	"context"
	"math"

	"factbus/shared/store"
)

// A counter would cost a write for each change, so a store without tallies is sampled, at a bounded cost.
const (
	countedEntries = 5000
	sampledHeads   = 200
)

// estimate fills in the tallies. They are exact for a few hundred facts, and their sum for a few thousand.
func (b *Bus) estimate(ctx context.Context, tallies map[string]int) error {
	var unfinished []store.Hit
	for hits, err := range b.unfinished(ctx, "") {
		if unfinished = append(unfinished, hits...); err != nil {
			return err
		}
	}
	ended, total, err := b.newestEnded(ctx)
	return cmp.Or(err, b.sample(ctx, unfinished, len(unfinished), tallies), b.sample(ctx, ended, total, tallies))
}

// newestEnded returns the facts that ended last, and how many there are in all if earlier ones ended at the same rate.
func (b *Bus) newestEnded(ctx context.Context) (newest []store.Hit, total int, err error) {
	ended := store.Range{Index: store.Due, Partition: endedFacts}
	oldest, oldestErr := b.store.Scan(ctx, ended, 1)
	ended.Descending = true
	newest, err = b.store.Scan(ctx, ended, countedEntries)
	if err = cmp.Or(oldestErr, err); err != nil || len(newest) < countedEntries || len(oldest) == 0 {
		return newest, len(newest), err
	}
	last := numberOf(newest[0].Sort)
	whole, counted := last-numberOf(oldest[0].Sort), last-numberOf(newest[countedEntries-1].Sort)
	return newest, int(countedEntries * float64(whole) / float64(max(counted, 1))), nil
}

// sample reads heads spread evenly over the hits, and lets them stand for a total.
func (b *Bus) sample(ctx context.Context, hits []store.Hit, total int, tallies map[string]int) error {
	picked := spread(hits, sampledHeads)
	found, err := b.readHeads(ctx, picked)
	given := 0
	for i, h := range found {
		share := int(math.Round(float64(total)*float64(i+1)/float64(len(picked)))) - given
		tallies[headTally(h)] += share
		given += share
	}
	return err
}
