package bus

import (
	"cmp"
	"context"
	"slices"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
	"factbus/shared/support/jsonio"
)

// everyClaw is the ranges of the claws whose ids come after a cursor.
func everyClaw(cursor string) (ranges []store.Range) {
	for _, state := range protocol.ClawStates {
		ranges = append(ranges, catalog(clawsIn(state)).Past(cursor))
	}
	return ranges
}

// Claws lists the registered claws, by id.
func (rd Reader) Claws(ctx context.Context, cursor string) (page Page[protocol.Claw], err error) {
	if err := rules.CheckCursor(cursor); err != nil {
		return page, err
	}
	clock, size, last := rd.bus.clock(), 0, ""
	for ids, walkErr := range rd.bus.ids(ctx, claws, everyClaw(cursor)...) {
		members, err := rd.bus.members(ctx, ids)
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
func (rd Reader) Activity(ctx context.Context, id string, limit *int) (protocol.Activity, error) {
	const defaultLimit = 50
	most, err := rules.CheckLimit(limit, defaultLimit)
	if err != nil {
		return protocol.Activity{}, err
	}
	actions, err := transact(ctx, rd.bus, func(t *tx) (actions []protocol.Action, err error) {
		c, err := t.registered(id)
		if err != nil {
			return nil, err
		}
		actions = cmp.Or(t.slots(id), new(rules.Slots)).Recent.Show()
		published, err := rd.bus.recentlyPublished(ctx, c, most)
		for _, h := range published {
			actions = append(actions, protocol.Action{Timestamp: rules.Time(h.Sequence).Seconds(), Action: "publish", FactID: h.ID, Detail: h.Type})
		}
		return append(actions, protocol.Action{Timestamp: c.ConnectedAt.Seconds(), Action: "connect", Detail: c.Name}), err
	})
	slices.SortStableFunc(actions, func(x, y protocol.Action) int { return cmp.Compare(y.Timestamp, x.Timestamp) })
	return protocol.Activity{ClawID: id, Actions: actions[:min(most, len(actions))]}, err
}

func (b *Bus) recentlyPublished(ctx context.Context, c *rules.Claw, most int) ([]*rules.Head, error) {
	recent := store.Range{Index: store.BySource, Partition: c.ID, Descending: true}
	if !b.store.Traits().OptionalIndexes { // look through the newest facts of all
		recent, most = store.Range{Index: store.Log, Partition: allFacts, From: sortKey(c.ConnectedAt, ""), Descending: true}, max(most, pageSize)
	}
	hits, scanErr := b.store.Scan(ctx, recent, most)
	found, err := b.readHeads(ctx, hits)
	return slices.DeleteFunc(found, func(h *rules.Head) bool { return h.Source != c.ID }), cmp.Or(scanErr, err)
}
