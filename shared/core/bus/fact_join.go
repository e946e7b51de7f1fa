package bus

import (
	"context"
	"slices"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// inputs returns the heads of the facts that a new one names in after.
func (t *tx) inputs(after []string) ([]*rules.Head, error) {
	if missing := slices.Index(t.Heads(after), nil); missing >= 0 {
		return nil, rules.UnknownFact("after", after[missing])
	}
	return t.Existing(after), nil
}

// await makes a created fact wait for its inputs, and publishes it if nothing holds it back.
func (t *tx) await(h *rules.Head, inputs []*rules.Head) {
	if dead := slices.IndexFunc(inputs, func(input *rules.Head) bool { return input.State == protocol.Dead }); dead >= 0 {
		t.Guard(records.Heads.Key(inputs[dead].ID)) // the join dies of it, unless it is redispatched first
	} else {
		t.Link(h, inputs)
	}
	h.Await(inputs)
	h.Wake(t.Heads(h.Awaits), t.Clock)
}

func (b *Bus) wakeJoins(ctx context.Context, input *rules.Head) error {
	return records.Each(records.LinksOf(input, input.JoinsWoken+1), func(link store.Key) error {
		return b.run(ctx, func(t *tx) error {
			if join := records.Load[string](t.Tx, link); join != nil {
				if h := t.Head(*join); h != nil && t.settle(h) {
					t.SaveHead(h)
				}
			}
			return nil
		})
	})
}
