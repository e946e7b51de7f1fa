package bus

import (
	"cmp"
	"context"
	"slices"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// Tree lists a fact and then its descendants, oldest first.
func (rd Reader) Tree(ctx context.Context, id, cursor string) (Page[*protocol.Fact], error) {
	top, err := rd.bus.settled(ctx, id)
	if err = cmp.Or(err, rules.CheckCursor(cursor)); err != nil {
		return Page[*protocol.Fact]{}, err
	}
	return rd.bus.collect(ctx, protocol.MaxQueryLimit, func(yield func([]rules.Fact, error) bool) {
		if cursor != "" || yield([]rules.Fact{top}, nil) {
			rd.bus.descendants(ctx, top.Head, cursor, anyHead)(yield)
		}
	})
}

// descendants yields those below a fact that come after a cursor. It finds them even if facts between were removed.
func (b *Bus) descendants(ctx context.Context, top *rules.Head, cursor string, headOK func(*rules.Head) bool) factPages {
	ranges := below(cmp.Or(top.Root, top.ID))
	if top.Root != "" {
		ranges = ranges[:1]
	}
	for i := range ranges {
		ranges[i] = ranges[i].Past(max(cursor, logSort(top)))
	}
	return b.facts(ctx, b.walk(ctx, pageSize, ranges...), headOK, func(f rules.Fact) bool { return slices.Contains(f.Chain, top.ID) })
}

// below is the ranges that list a root's descendants: first the deeper ones, and then its children.
func below(root string) []store.Range {
	return []store.Range{{Index: store.ByRoot, Partition: root}, {Index: store.ByParent, Partition: root}}
}
