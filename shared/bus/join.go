package bus

import (
	"context"
	"slices"

	"factbus/shared/rules"
)

// await makes a created fact wait for its inputs, and publishes it if nothing holds it back.
func (t *tx) await(h *rules.Head, ids []string) error {
	inputs := t.heads(ids)
	if missing := slices.Index(inputs, nil); missing >= 0 {
		return rules.UnknownFact("after", ids[missing])
	}
	t.link(h, inputs)
	h.Wake(t.heads(h.Awaits), t.Clock)
	return nil
}

// link numbers a join on the head of each input. So an input cannot end unaware of one, and no index is needed to find it.
func (t *tx) link(join *rules.Head, inputs []*rules.Head) {
	for _, input := range inputs {
		if input == nil {
			continue
		}
		if place := join.Await(input); place > 0 {
			link := linkKey(input.ID, place)
			t.knownAbsent(link)
			t.put(link, &join.ID)
			t.saveHead(input)
		}
	}
}

func (b *Bus) wakeJoins(ctx context.Context, input *rules.Head) error {
	places := make([]int, input.Joins)
	for i := range places {
		places[i] = i + 1
	}
	return each(places, func(place int) error {
		return b.run(ctx, func(t *tx) error {
			link := linkKey(input.ID, place)
			t.fetch(link, heads.key(input.ID))
			join := load[string](t, link)
			if h := t.head(input.ID); join == nil || h != nil && !h.State.Ended() { // it was redispatched, and the join waits on
				return nil
			}
			if h := t.head(*join); h != nil && t.settle(h) {
				t.saveHead(h)
			}
			t.remove(link)
			return nil
		})
	})
}
