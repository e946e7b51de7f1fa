package bus

import (
	"context"
	"slices"

	"factbus/shared/core/glob"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// plan lists the indexes that each hold all the facts asked for. Which has the fewest others depends on the data.
func (b *Bus) plan(ctx context.Context, q rules.Query) hitPages {
	if q.OnlyTasks && q.State == protocol.Published {
		if tasks, few := b.shortQueues(ctx, q.Cursor); few {
			return tasks
		}
	}
	everyIndex := b.store.Traits().OptionalIndexes
	unfinished := q.State != "" && !q.State.Ended()
	var choices [][]store.Range
	choose := func(usable bool, index store.Index, partitions ...string) {
		if usable {
			choices = append(choices, newestIn(q, index, partitions...))
		}
	}
	choose(q.ParentID != "", store.ByParent, q.ParentID)
	choose(everyIndex && (unfinished || q.State == protocol.Resolved), store.ByState, string(q.State))
	choose(everyIndex && q.ClaimedBy != "", store.ByHolder, q.ClaimedBy)
	choose(everyIndex && q.SourceClawID != "", store.BySource, q.SourceClawID)
	choose(q.State == protocol.Dead && q.OnlyTasks, store.Ready, deadLetters)
	choose(q.State == protocol.Dead && !q.OnlyTasks, store.Ready, deadLetters, otherDead)
	choose(q.State == protocol.Expired, store.Ready, expiredFacts)
	if q.Type != "" {
		names, few, err := b.typesLike(ctx, q.Type)
		if err != nil {
			return failed[[]store.Hit](err)
		}
		choose(few, store.ByType, names...)
	}
	if unfinished && !everyIndex {
		switch few, err := b.anyHasFew(ctx, choices); {
		case err != nil:
			return failed[[]store.Hit](err)
		case !few:
			return b.unfinished(ctx, q.Cursor)
		}
	}
	choose(len(choices) == 0, store.Log, allFacts)
	return store.WalkSparsest(ctx, b.store, *q.Limit+1, choices...)
}

func (b *Bus) anyHasFew(ctx context.Context, choices [][]store.Range) (bool, error) {
	const many = 2000
	for _, choice := range choices {
		if count, err := b.count(ctx, many, choice...); err != nil || count < many {
			return true, err
		}
	}
	return false, nil
}

// count counts the entries in the ranges, and stops once it has reached a limit.
func (b *Bus) count(ctx context.Context, limit int, ranges ...store.Range) (count int, err error) {
	for hits, err := range b.walk(ctx, pageSize, ranges...) {
		if count += len(hits); err != nil || count >= limit {
			return count, err
		}
	}
	return count, nil
}

func newestIn(q rules.Query, index store.Index, partitions ...string) []store.Range {
	ranges := make([]store.Range, len(partitions))
	for i, partition := range partitions {
		ranges[i] = store.Range{Index: index, Partition: partition, To: q.Cursor, Descending: true}
	}
	return ranges
}

// typesLike lists the types that a glob matches, unless they are too many to be worth merging.
func (b *Bus) typesLike(ctx context.Context, pattern string) (names []string, few bool, err error) {
	prefix := glob.Prefix(pattern)
	if prefix == pattern {
		return []string{pattern}, true, nil
	}
	most := 1000
	if b.store.Traits().Remote { // each partition is a request there
		most = 25
	}
	starting := catalog(types)
	starting.From, starting.To = prefix, prefix+"\U0010FFFF"
	for ids, err := range b.ids(ctx, types, starting) {
		names = append(names, slices.DeleteFunc(ids, func(name string) bool { return name != pattern && !glob.Match(pattern, name) })...)
		if err != nil || len(names) > most {
			return nil, false, err
		}
	}
	return names, true, nil
}

// unfinished lists the unfinished facts, newest first, from their deadlines.
// It serves a store with no index by state: the cost follows the backlog, and not the history.
func (b *Bus) unfinished(ctx context.Context, before string) hitPages {
	return func(yield func([]store.Hit, error) bool) {
		var all []store.Hit
		for hits, err := range b.walk(ctx, pageSize, store.Range{Index: store.Due, Partition: deadlines}) {
			if err != nil {
				yield(nil, err)
				return
			}
			for _, hit := range hits {
				if _, isFact := heads.id(hit.Key); isFact {
					all = append(all, store.Hit{Key: hit.Key, Sort: hit.Sort[numberWidth:]})
				}
			}
		}
		newestFirst(all, before)(yield)
	}
}

// newestFirst pages through hits that carry their place in the log, from a query's cursor on. It reuses their slice.
func newestFirst(hits []store.Hit, before string) hitPages {
	hits = slices.DeleteFunc(hits, func(hit store.Hit) bool { return before != "" && hit.Sort >= before })
	slices.SortFunc(hits, store.Range{Descending: true}.Compare)
	return inPages(slices.Compact(hits), pageSize) // a lagging index may list a fact twice
}
