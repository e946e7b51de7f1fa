package report

import (
	"cmp"
	"context"
	"errors"
	"path"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// TreeUsage sums the usage of a fact and its descendants. It names no model, as there may be several.
func (rp Basic) TreeUsage(ctx context.Context, id string) (protocol.Usage, error) {
	top, err := rp.guest.Settled(ctx, id)
	if err != nil {
		return protocol.Usage{}, err
	}
	sum := top.Usage
	add := func(h *rules.Head) (wanted bool) { // no body need be read
		sum = sum.Plus(h.Usage)
		return false
	}
	for _, err := range rp.db.Descendants(ctx, top.Head, "", add) {
		if err != nil {
			return protocol.Usage{}, err
		}
	}
	sum.Model = ""
	return sum, rp.db.Durable(ctx)
}

var errPageFull = errors.New("the page is full")

// Usage lists the sums of so many days up to today, by day, capability, key and model.
func (rp Reporter) Usage(ctx context.Context, days *int, cursor string) (page Page[protocol.DailyUsage], _ error) {
	first, err := rules.FirstDay(days, rp.db.Clock().Now)
	if err = cmp.Or(err, rules.CheckCursor(cursor)); err != nil {
		return page, err
	}
	sums, last := records.Catalog(records.Sums), ""
	sums.From = max(first, cursor)
	err = records.Visit(ctx, rp.db, records.Sums, func(id string, shard *protocol.DailyUsage) error {
		switch name := path.Dir(id); {
		case name == last:
			row := &page.Items[len(page.Items)-1]
			row.Attempts, row.Usage = row.Attempts+shard.Attempts, row.Usage.Plus(shard.Usage)
		case len(page.Items) == protocol.MaxQueryLimit:
			page.Next = name
			return errPageFull
		default:
			page.Items, last = append(page.Items, *shard), name
		}
		return nil
	}, sums)
	if errors.Is(err, errPageFull) {
		return page, nil
	}
	return page, err
}
