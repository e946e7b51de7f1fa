package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// Overview reports the work in hand, and what needs attention. Its cost follows the fleet and the backlog, up to the allowance.
func (rp Reporter) Overview(ctx context.Context) (o protocol.Overview, err error) {
	clock, most := rp.db.Clock(), rp.db.Allowance()
	fleet, cut, err := rp.fleet(ctx, protocol.Active, protocol.Degraded, protocol.Isolated)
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
	if o.DeadLetters, err = rp.db.Count(ctx, most.Entries, store.Range{Index: store.Ready, Partition: records.DeadLetters}); err != nil {
		return o, err
	}
	o.Partial = o.Partial || o.DeadLetters >= most.Entries
	if err := rp.surveyQueues(ctx, fleet, &o); err != nil {
		return o, err
	}
	if err := rp.surveyClaims(ctx, fleet, &o); err != nil {
		return o, err
	}
	return o, rp.db.Durable(ctx)
}

func (rp Reporter) surveyQueues(ctx context.Context, fleet []rules.Member, o *protocol.Overview) error {
	open, err := rp.db.AllQueues(ctx, rp.db.Allowance().Queues+1, rules.Queue.IsTask)
	if len(open) == 0 {
		return err
	}
	most := rp.db.Allowance()
	o.Partial = o.Partial || len(open) > most.Queues
	near := byInterest(fleet)
	var mu sync.Mutex
	left := func() int {
		mu.Lock()
		defer mu.Unlock()
		return most.Entries - o.Waiting
	}
	err = records.Each(records.RangesOf(open[:min(len(open), most.Queues)], false), func(line store.Range) error {
		first, ok, err := rp.firstIn(ctx, line)
		if !ok {
			return err
		}
		limit := max(left(), records.PageSize)
		depth, err := rp.db.Count(ctx, limit, line)
		t := rp.db.BeginList(ctx)
		q := first.ShowQueue(max(depth, 1), near(first.Queue()), t.Limited(first.Head, t.Now), t.Clock)
		mu.Lock()
		defer mu.Unlock()
		o.Queues, o.Waiting, o.Partial = append(o.Queues, q), o.Waiting+q.Depth, o.Partial || depth >= limit
		return err
	})
	slices.SortFunc(o.Queues, rules.MorePressing)
	o.Queues = joinAlike(o.Queues)
	return err
}

// joinAlike makes one row of the queues that differ only in ways that are not shown, such as depth. The first of them stands for all.
func joinAlike(queues []protocol.Queue) (joined []protocol.Queue) {
	places := map[string]int{}
	for _, q := range queues {
		key := fmt.Sprintf("%q%q%q%q", q.Type, q.NeedCapabilities, q.DomainTags, q.Group)
		if place, seen := places[key]; seen {
			joined[place].Depth += q.Depth
		} else {
			places[key], joined = len(joined), append(joined, q)
		}
	}
	return joined
}

// firstIn returns the most urgent fact of a queue.
func (rp Reporter) firstIn(ctx context.Context, line store.Range) (first rules.Fact, ok bool, err error) {
	waits := func(h *rules.Head) bool { return h.State == protocol.Published }
	for facts, err := range rp.db.Facts(ctx, rp.db.Walk(ctx, 1, line), waits, records.AnyFact) {
		if err != nil {
			return first, false, err
		}
		if len(facts) > 0 {
			return facts[0], true, nil
		}
	}
	return first, false, nil
}

func (rp Reporter) surveyClaims(ctx context.Context, fleet []rules.Member, o *protocol.Overview) error {
	var held []string
	holders := map[string]*rules.Claw{}
	for _, m := range fleet {
		held, holders[m.Claw.ID] = append(held, m.Slots.Held.All()...), m.Claw
	}
	t, most := rp.db.BeginList(ctx), rp.db.Allowance().Records
	o.Running, o.Partial = len(held), o.Partial || len(held) > most
	for _, h := range t.Heads(held[:min(len(held), most)]) {
		if h == nil || holders[h.Holder] == nil {
			continue
		}
		if claim, soon := h.Lapsing(holders[h.Holder], t.Clock); soon {
			o.Lapsing = append(o.Lapsing, claim)
		}
	}
	slices.SortFunc(o.Lapsing, func(a, b protocol.Lapsing) int { return cmp.Compare(a.LapsesAt, b.LapsesAt) })
	return t.Err
}
