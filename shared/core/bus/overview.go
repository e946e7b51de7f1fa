package bus

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// Overview reports the work in hand, and what needs attention. Its cost follows the fleet and the backlog, up to the allowance.
func (rd Reader) Overview(ctx context.Context) (o protocol.Overview, err error) {
	clock, most := rd.bus.clock(), rd.bus.allowance()
	fleet, cut, err := rd.bus.fleet(ctx, protocol.Active, protocol.Degraded, protocol.Isolated)
	if err != nil {
		return o, err
	}
	o.Timestamp, o.Partial = clock.Now.Seconds(), cut
	for _, m := range fleet {
		if m.Claw.CanWork(clock) {
			o.LiveClaws++
		} else if shown := m.Show(clock); shown.State == protocol.Isolated {
			o.Isolated = append(o.Isolated, shown)
		}
	}
	if o.DeadLetters, err = rd.bus.count(ctx, most.entries, store.Range{Index: store.Ready, Partition: deadLetters}); err != nil {
		return o, err
	}
	o.Partial = o.Partial || o.DeadLetters >= most.entries
	err = cmp.Or(rd.bus.surveyQueues(ctx, fleet, &o), rd.bus.surveyClaims(ctx, fleet, &o), rd.bus.durable(ctx))
	return o, err
}

func (b *Bus) surveyQueues(ctx context.Context, fleet []rules.Member, o *protocol.Overview) error {
	open, err := b.queuesWith(ctx, rules.Queue.IsTask)
	if len(open) == 0 {
		return err
	}
	most := b.allowance()
	o.Partial = o.Partial || len(open) > most.queues
	near := byInterest(fleet)
	var mu sync.Mutex
	left := func() int {
		mu.Lock()
		defer mu.Unlock()
		return most.entries - o.Waiting
	}
	err = each(rangesOf(open[:min(len(open), most.queues)], false), func(line store.Range) error {
		first, ok, err := b.firstIn(ctx, line)
		if !ok {
			return err
		}
		limit := max(left(), pageSize)
		depth, err := b.count(ctx, limit, line)
		q := first.ShowQueue(max(depth, 1), near(first.Queue()), b.clock())
		mu.Lock()
		defer mu.Unlock()
		o.Queues, o.Waiting, o.Partial = append(o.Queues, q), o.Waiting+q.Depth, o.Partial || depth >= limit
		return err
	})
	slices.SortFunc(o.Queues, rules.MorePressing)
	return err
}

// firstIn returns the most urgent fact of a queue.
func (b *Bus) firstIn(ctx context.Context, line store.Range) (first rules.Fact, ok bool, err error) {
	waits := func(h *rules.Head) bool { return h.State == protocol.Published }
	for facts, err := range b.facts(ctx, b.walk(ctx, 1, line), waits, anyFact) {
		if err != nil {
			return first, false, err
		}
		if len(facts) > 0 {
			return facts[0], true, nil
		}
	}
	return first, false, nil
}

func (b *Bus) surveyClaims(ctx context.Context, fleet []rules.Member, o *protocol.Overview) error {
	var held []string
	holders := map[string]*rules.Claw{}
	for _, m := range fleet {
		held, holders[m.Claw.ID] = append(held, m.Slots.Held.All()...), m.Claw
	}
	t, most := b.beginList(ctx), b.allowance().records
	o.Running, o.Partial = len(held), o.Partial || len(held) > most
	for _, h := range t.heads(held[:min(len(held), most)]) {
		if h == nil || holders[h.Holder] == nil {
			continue
		}
		if claim, soon := h.Lapsing(holders[h.Holder], t.Clock); soon {
			o.Lapsing = append(o.Lapsing, claim)
		}
	}
	slices.SortFunc(o.Lapsing, func(a, b protocol.Lapsing) int { return cmp.Compare(a.LapsesAt, b.LapsesAt) })
	return t.err
}
