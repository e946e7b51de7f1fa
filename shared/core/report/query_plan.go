package report

import (
	"context"
	"slices"

	"factbus/shared/core/glob"
	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// plan lists the indexes that each hold all the facts asked for. Which has the fewest others depends on the data.
// They all have the caller, unless that is "".
func (rp Basic) plan(ctx context.Context, q rules.Query, caller string) records.HitPages {
	if q.OnlyTasks && q.State == protocol.Published {
		if tasks, few := rp.shortQueues(ctx, q.Cursor); few {
			return tasks
		}
	}
	everyIndex := rp.db.Store.Traits().OptionalIndexes
	unfinished := q.State != "" && !q.State.Ended()
	var choices [][]store.Range
	choose := func(usable bool, index store.Index, partitions ...string) {
		if usable {
			choices = append(choices, newestIn(q, index, partitions...))
		}
	}
	choose(q.ParentID != "", store.ByParent, q.ParentID)
	choose(everyIndex && (unfinished || q.State == protocol.Resolved), store.ByState, string(q.State))
	choose(everyIndex && caller != "", store.ByCaller, caller)
	choose(everyIndex && q.ClaimedBy != "", store.ByHolder, q.ClaimedBy)
	choose(everyIndex && q.SourceClawID != "", store.BySource, q.SourceClawID)
	choose(q.State == protocol.Dead && q.OnlyTasks, store.Ready, records.DeadLetters)
	choose(q.State == protocol.Dead && !q.OnlyTasks, store.Ready, records.DeadLetters, records.OtherDead)
	choose(q.State == protocol.Expired, store.Ready, records.ExpiredFacts)
	if q.Type != "" {
		names, few, err := rp.typesLike(ctx, q.Type)
		if err != nil {
			return records.Failed[[]store.Hit](err)
		}
		choose(few, store.ByType, names...)
	}
	if unfinished && !everyIndex {
		switch few, err := rp.anyHasFew(ctx, choices); {
		case err != nil:
			return records.Failed[[]store.Hit](err)
		case !few:
			return rp.unfinished(ctx, q.Cursor)
		}
	}
	choose(len(choices) == 0, store.Log, records.AllFacts)
	return store.WalkSparsest(ctx, rp.db.Store, *q.Limit+1, choices...)
}

func (rp Basic) anyHasFew(ctx context.Context, choices [][]store.Range) (bool, error) {
	const many = 2000
	for _, choice := range choices {
		if count, err := rp.db.Count(ctx, many, choice...); err != nil || count < many {
			return true, err
		}
	}
	return false, nil
}

func newestIn(q rules.Query, index store.Index, partitions ...string) []store.Range {
	ranges := make([]store.Range, len(partitions))
	for i, partition := range partitions {
		ranges[i] = store.Range{Index: index, Partition: partition, To: q.Cursor, Descending: true}
	}
	return ranges
}

// typesLike lists the types that a glob matches, unless they are too many to be worth merging.
func (rp Basic) typesLike(ctx context.Context, pattern string) (names []string, few bool, err error) {
	prefix := glob.Prefix(pattern)
	if prefix == pattern {
		return []string{pattern}, true, nil
	}
	most := 1000
	if rp.db.Store.Traits().Remote { // each partition is a request there
		most = 25
	}
	starting := records.Catalog(records.Types)
	starting.From, starting.To = prefix, prefix+"\U0010FFFF"
	for ids, err := range rp.db.IDs(ctx, records.Types, starting) {
		names = append(names, slices.DeleteFunc(ids, func(name string) bool { return name != pattern && !glob.Match(pattern, name) })...)
		if err != nil || len(names) > most {
			return nil, false, err
		}
	}
	return names, true, nil
}

// unfinished lists the unfinished facts, newest first, from their deadlines.
// It serves a store with no index by state: the cost follows the backlog, and not the history.
func (rp Basic) unfinished(ctx context.Context, before string) records.HitPages {
	return func(yield func([]store.Hit, error) bool) {
		var all []store.Hit
		for hits, err := range rp.db.Walk(ctx, records.PageSize, store.Range{Index: store.Due, Partition: records.Deadlines}) {
			if err != nil {
				yield(nil, err)
				return
			}
			for _, hit := range hits {
				if _, isFact := records.Heads.ID(hit.Key); isFact {
					all = append(all, store.Hit{Key: hit.Key, Sort: hit.Sort[records.NumberWidth:]})
				}
			}
		}
		newestFirst(all, before)(yield)
	}
}

// newestFirst pages through hits that carry their place in the log, from a query's cursor on. It reuses their slice.
func newestFirst(hits []store.Hit, before string) records.HitPages {
	hits = slices.DeleteFunc(hits, func(hit store.Hit) bool { return before != "" && hit.Sort >= before })
	slices.SortFunc(hits, store.Range{Descending: true}.Compare)
	return records.InPages(slices.Compact(hits), records.PageSize) // a lagging index may list a fact twice
}
