package bus

import (
	"cmp"
	"context"

	"factbus/shared/rules"
)

// discharge passes a fact's end on to the joins that await it and, if it was cancelled, to its descendants.
// The debt stays on the head until all is done, and each step is safe to run twice.
func (b *Bus) discharge(ctx context.Context, ended *rules.Head) error {
	// A lagging index may not list the newest descendants yet, so an early walk is not the last.
	finalWalk := b.clock().Now.Sub(ended.Since) >= b.settlingTime()
	if err := cmp.Or(b.wakeJoins(ctx, ended), b.cancelDescendants(ctx, ended)); err != nil {
		return err
	}
	return b.run(ctx, func(t *tx) error {
		h := t.head(ended.ID)
		if h == nil || h.Since != ended.Since || h.Joins != ended.Joins || !h.Owes() || h.Joins == 0 && !finalWalk {
			return nil
		}
		if h.Joins = 0; finalWalk {
			h.CancelsUpTo = 0
		}
		t.saveHead(h)
		return nil
	})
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

// await makes a created fact wait for its inputs, and publishes it if nothing holds it back.
// Each input's head counts its joins, so an input cannot end unaware of one, and no index is needed to find them.
func (t *tx) await(h *rules.Head, inputs []string) error {
	for i, input := range t.heads(inputs) {
		if input == nil {
			return rules.UnknownFact("after", inputs[i])
		}
		if place := h.Await(input); place > 0 {
			link := linkKey(input.ID, place)
			t.assumeAbsent(link)
			t.put(link, &h.ID)
			t.saveHead(input)
		}
	}
	h.Wake(t.heads(h.Awaits), t.Clock)
	return nil
}
