package report

import (
	"cmp"
	"context"
	"slices"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
	"factbus/shared/support/jsonio"
)

// Claws lists the registered claws, by id.
func (rp Reporter) Claws(ctx context.Context, cursor string) (page Page[protocol.Claw], err error) {
	if err := rules.CheckCursor(cursor); err != nil {
		return page, err
	}
	clock, size, last := rp.db.Clock(), 0, ""
	for ids, walkErr := range rp.db.IDs(ctx, records.Claws, records.EveryClaw(cursor)...) {
		members, err := rp.members(ctx, ids)
		if err = cmp.Or(walkErr, err); err != nil {
			return page, err
		}
		for _, m := range members {
			if m.Claw.ID == last { // a lagging index may list a claw under two states
				continue
			}
			shown := m.Show(clock)
			if size += len(jsonio.Encode(shown)) + 1; size > protocol.MaxPageBytes {
				page.Next = last
				return page, nil
			}
			page.Items, last = append(page.Items, shown), shown.ID
		}
	}
	return page, nil
}

// Activity lists what a claw did lately. Nothing is written for it alone: publishes come from the facts, and the rest from its slots.
func (rp Reporter) Activity(ctx context.Context, id string, limit *int) (protocol.Activity, error) {
	const defaultLimit = 50
	most, err := rules.CheckLimit(limit, defaultLimit)
	if err != nil {
		return protocol.Activity{}, err
	}
	actions, err := records.Transact(ctx, rp.db, func(t *records.Tx) (actions []protocol.Action, err error) {
		c, err := t.Registered(id)
		if err != nil {
			return nil, err
		}
		actions = cmp.Or(t.Slots(id), new(rules.Slots)).Recent.Show()
		published, err := rp.recentlyPublished(ctx, c, most)
		for _, h := range published {
			actions = append(actions, protocol.Action{Timestamp: rules.Time(h.Sequence).Seconds(), Action: "publish", FactID: h.ID, Detail: h.Type})
		}
		return append(actions, protocol.Action{Timestamp: c.ConnectedAt.Seconds(), Action: "connect", Detail: c.Name}), err
	})
	slices.SortStableFunc(actions, func(x, y protocol.Action) int { return cmp.Compare(y.Timestamp, x.Timestamp) })
	return protocol.Activity{ClawID: id, Actions: actions[:min(most, len(actions))]}, err
}

func (rp Reporter) recentlyPublished(ctx context.Context, c *rules.Claw, most int) ([]*rules.Head, error) {
	recent := store.Range{Index: store.BySource, Partition: c.ID, Descending: true}
	if !rp.db.Store.Traits().OptionalIndexes { // look through the newest facts of all
		recent, most = store.Range{Index: store.Log, Partition: records.AllFacts, From: records.SortKey(c.ConnectedAt, ""), Descending: true}, max(most, records.PageSize)
	}
	hits, scanErr := rp.db.Store.Scan(ctx, recent, most)
	found, err := rp.db.ReadHeads(ctx, hits)
	return slices.DeleteFunc(found, func(h *rules.Head) bool { return h.Source != c.ID }), cmp.Or(scanErr, err)
}
