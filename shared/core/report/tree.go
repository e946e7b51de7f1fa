package report

import (
	"cmp"
	"context"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// Tree lists a fact and then its descendants, oldest first.
func (rp Reporter) Tree(ctx context.Context, id, cursor string) (Page[*protocol.Fact], error) {
	top, err := rp.guest.Settled(ctx, id)
	if err = cmp.Or(err, rules.CheckCursor(cursor)); err != nil {
		return Page[*protocol.Fact]{}, err
	}
	return rp.collect(ctx, protocol.MaxQueryLimit, func(yield func([]rules.Fact, error) bool) {
		if cursor != "" || yield([]rules.Fact{top}, nil) {
			rp.db.Descendants(ctx, top.Head, cursor, records.AnyHead)(yield)
		}
	})
}
