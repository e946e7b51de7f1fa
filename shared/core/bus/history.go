package bus

import (
	"cmp"
	"context"
	"slices"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// History reports throughput and waiting time, step by step up to now. Nothing is written for it:
// one index is in the order of acceptance and another in that of ending, and a sample of heads tells the rest.
func (rd Reader) History(ctx context.Context, stepSeconds, count *int) (history protocol.History, err error) {
	steps, err := rules.CheckSteps(stepSeconds, count, rd.bus.clock().Now)
	if err != nil {
		return history, err
	}
	accepted, acceptedFrom, acceptedErr := rd.bus.byStep(ctx, steps, store.Log, allFacts)
	ended, endedFrom, endedErr := rd.bus.byStep(ctx, steps, store.Due, endedFacts)
	if err := cmp.Or(acceptedErr, endedErr); err != nil {
		return history, err
	}
	history.StepSeconds = int(steps.Length.Seconds())
	from := max(acceptedFrom, endedFrom)
	all := slices.Concat(accepted[from:], ended[from:])
	share := rd.bus.sampleShare(all)
	var picked []store.Hit
	for _, hits := range all {
		picked, history.Sampled = append(picked, spread(hits, share)...), history.Sampled || len(hits) > share
	}
	t := rd.bus.beginList(ctx)
	t.fetch(keysOf(heads, heads.idsIn(picked))...) // in one round trip
	sample := func(hits []store.Hit) rules.Sample {
		found := t.heads(heads.idsIn(spread(hits, share)))
		return rules.Sample{Heads: slices.DeleteFunc(found, func(h *rules.Head) bool { return h == nil }), Of: len(hits)}
	}
	for step := from; step < steps.Count; step++ {
		history.Points = append(history.Points, steps.Point(step, sample(accepted[step]), sample(ended[step])))
	}
	return history, t.commit()
}

// byStep deals out the entries of a partition that is sorted by time. The steps before from are not complete, as the allowance ran out.
func (b *Bus) byStep(ctx context.Context, steps rules.Steps, index store.Index, partition string) (byStep [][]store.Hit, from int, err error) {
	span := store.Range{Index: index, Partition: partition, From: sortKey(max(steps.First, 0), ""), To: sortKey(steps.Start(steps.Count), ""), Descending: true}
	byStep, left := make([][]store.Hit, steps.Count), b.allowance().entries
	for hits, err := range b.walk(ctx, pageSize, span) {
		if err != nil {
			return nil, 0, err
		}
		for _, hit := range hits {
			step := steps.Of(rules.Time(numberOf(hit.Sort)))
			if left--; left < 0 {
				return byStep, step + 1, nil
			}
			byStep[step] = append(byStep[step], hit)
		}
	}
	return byStep, 0, nil
}

// sampleShare is how many heads each step may read. All are read if they fit the allowance.
func (b *Bus) sampleShare(byStep [][]store.Hit) int {
	total, busySteps, most := 0, 0, b.allowance().records
	for _, hits := range byStep {
		total, busySteps = total+len(hits), busySteps+min(len(hits), 1)
	}
	if total <= most {
		return most
	}
	return most / busySteps
}

// spread picks at most so many hits, evenly.
func spread(hits []store.Hit, most int) []store.Hit {
	picked := make([]store.Hit, min(len(hits), most))
	for i := range picked {
		picked[i] = hits[i*len(hits)/len(picked)]
	}
	return picked
}
