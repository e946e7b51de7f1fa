package bus

import (
	"context"
	"slices"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// inputs returns the heads of the facts that a new one names in after.
func (t *tx) inputs(after []string) ([]*rules.Head, error) {
	if missing := slices.Index(t.heads(after), nil); missing >= 0 {
		return nil, rules.UnknownFact("after", after[missing])
	}
	return t.existing(after), nil
}

// await makes a created fact wait for its inputs, and publishes it if nothing holds it back.
func (t *tx) await(h *rules.Head, inputs []*rules.Head) {
	if dead := slices.IndexFunc(inputs, func(input *rules.Head) bool { return input.State == protocol.Dead }); dead >= 0 {
		t.guard(heads.key(inputs[dead].ID)) // the join dies of it, unless it is redispatched first
	} else {
		t.link(h, inputs)
	}
	h.Await(inputs)
	h.Wake(t.heads(h.Awaits), t.Clock)
}

// link numbers a join on the head of each input. So an input can neither end nor be removed
// unaware of its joins, and no index is needed to find them.
func (t *tx) link(join *rules.Head, inputs []*rules.Head) {
	for _, input := range inputs {
		link := linkKey(input.ID, input.AddJoin())
		t.knownAbsent(link)
		t.put(link, &join.ID)
		t.saveHead(input)
	}
}

// linksOf returns the keys of an input's links from one place on.
func linksOf(input *rules.Head, from int) (keys []store.Key) {
	for place := from; place <= input.Joins; place++ {
		keys = append(keys, linkKey(input.ID, place))
	}
	return keys
}

func (b *Bus) wakeJoins(ctx context.Context, input *rules.Head) error {
	return each(linksOf(input, input.JoinsWoken+1), func(link store.Key) error {
		return b.run(ctx, func(t *tx) error {
			if join := load[string](t, link); join != nil {
				if h := t.head(*join); h != nil && t.settle(h) {
					t.saveHead(h)
				}
			}
			return nil
		})
	})
}
