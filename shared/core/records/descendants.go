package records

import (
	"cmp"
	"context"
	"slices"

	"factbus/shared/core/rules"
	"factbus/shared/store"
)

// Descendants yields those below a fact that come after a cursor. It finds them even if facts between were removed.
func (db *DB) Descendants(ctx context.Context, top *rules.Head, cursor string, headOK func(*rules.Head) bool) FactPages {
	ranges := Below(cmp.Or(top.Root, top.ID))
	if top.Root != "" {
		ranges = ranges[:1]
	}
	for i := range ranges {
		ranges[i] = ranges[i].Past(max(cursor, LogSort(top)))
	}
	return db.Facts(ctx, db.Walk(ctx, PageSize, ranges...), headOK, func(f rules.Fact) bool { return slices.Contains(f.Chain, top.ID) })
}

// Below is the ranges that list a root's descendants: first the deeper ones, and then its children.
func Below(root string) []store.Range {
	return []store.Range{{Index: store.ByRoot, Partition: root}, {Index: store.ByParent, Partition: root}}
}
