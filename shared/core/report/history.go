package report

import (
	"cmp"
	"context"
	"slices"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// History reports throughput and waiting time, step by step up to now. Nothing is written for it:
// one index is in the order of acceptance and another in that of ending, and a sample of heads tells the rest.
func (rp Reporter) History(ctx context.Context, stepSeconds, count *int) (history protocol.History, err error) {
	steps, err := rules.CheckSteps(stepSeconds, count, rp.db.Clock().Now)
	if err != nil {
		return history, err
	}
	accepted, acceptedFrom, acceptedErr := rp.byStep(ctx, steps, store.Log, records.AllFacts)
	ended, endedFrom, endedErr := rp.byStep(ctx, steps, store.Due, records.EndedFacts)
	if err := cmp.Or(acceptedErr, endedErr); err != nil {
		return history, err
	}
	history.StepSeconds = int(steps.Length.Seconds())
	from := max(acceptedFrom, endedFrom)
	all := slices.Concat(accepted[from:], ended[from:])
	share := rp.sampleShare(all)
	var picked []store.Hit
	for _, hits := range all {
		picked, history.Sampled = append(picked, spread(hits, share)...), history.Sampled || len(hits) > share
	}
	t := rp.db.BeginList(ctx)
	t.Fetch(records.KeysOf(records.Heads, records.Heads.IDsIn(picked))...) // in one round trip
	sample := func(hits []store.Hit) rules.Sample {
		found := t.Heads(records.Heads.IDsIn(spread(hits, share)))
		return rules.Sample{Heads: slices.DeleteFunc(found, func(h *rules.Head) bool { return h == nil }), Of: len(hits)}
	}
	for step := from; step < steps.Count; step++ {
		history.Points = append(history.Points, steps.Point(step, sample(accepted[step]), sample(ended[step])))
	}
	return history, t.Commit()
}

// byStep deals out the entries of a partition that is sorted by time. The steps before from are not complete, as the allowance ran out.
func (rp Reporter) byStep(ctx context.Context, steps rules.Steps, index store.Index, partition string) (byStep [][]store.Hit, from int, err error) {
	span := store.Range{Index: index, Partition: partition, From: records.SortKey(max(steps.First, 0), ""), To: records.SortKey(steps.Start(steps.Count), ""), Descending: true}
	byStep, left := make([][]store.Hit, steps.Count), rp.db.Allowance().Entries
	for hits, err := range rp.db.Walk(ctx, records.PageSize, span) {
		if err != nil {
			return nil, 0, err
		}
		for _, hit := range hits {
			step := steps.Of(rules.Time(records.NumberOf(hit.Sort)))
			if left--; left < 0 {
				return byStep, step + 1, nil
			}
			byStep[step] = append(byStep[step], hit)
		}
	}
	return byStep, 0, nil
}

// sampleShare is how many heads each step may read. All are read if they fit the allowance.
func (rp Reporter) sampleShare(byStep [][]store.Hit) int {
	total, busySteps, most := 0, 0, rp.db.Allowance().Records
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
