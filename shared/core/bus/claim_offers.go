package bus

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"factbus/shared/core/audience"
	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// offerPace is how often the sweeper looks for claws whose next round of offers has come.
const offerPace = 5 * time.Second

// fill offers waiting tasks to a claw whose slot came free.
func (b *Bus) fill(ctx context.Context, claw string) error {
	listeners, err := b.sockets.Audience(ctx)
	if err != nil {
		return err
	}
	return records.Each(listeners.Of(claw), func(s *audience.Subscriber) error { return b.offer(ctx, s, 0) })
}

// reoffer makes the next round of offers to each subscriber that a waiting task may match.
func (b *Bus) reoffer(ctx context.Context) error {
	now, last := b.db.Clock().Now, rules.Time(b.offered.Load())
	if now.Sub(last).Abs() < offerPace {
		return nil
	}
	b.offered.Store(int64(now))
	b = b.sharingScans()
	open, err := b.db.QueuesWith(ctx, rules.Queue.IsTask)
	if len(open) == 0 {
		return err
	}
	listeners, err := b.sockets.Audience(ctx)
	if err != nil {
		return err
	}
	interested := map[*audience.Subscriber]bool{}
	for _, l := range open {
		for _, s := range listeners.Near(l.Queue) {
			if s.Filter.Admits(l.Queue) {
				interested[s] = true
			}
		}
	}
	last = cmp.Or(last, now.Add(-time.Minute)) // a function that starts cold was last run by the minute's schedule
	return records.Each(slices.Collect(maps.Keys(interested)), func(s *audience.Subscriber) error { return b.offer(ctx, s, last) })
}

// offer tells a subscriber with room of waiting tasks again: at once if lastLook is zero, or else if a new round has begun since.
func (b *Bus) offer(ctx context.Context, s *audience.Subscriber, lastLook rules.Time) error {
	if b.policy.Paces(&s.Filter, true) {
		return b.offerPaced(ctx, s)
	}
	room, freedAt, err := b.room(ctx, s.Claw)
	round := 0
	if lastLook != 0 {
		freeSince := max(freedAt, s.Since)
		if round = rules.OfferRound(freeSince, b.db.Clock().Now); round == rules.OfferRound(freeSince, lastLook) {
			return err
		}
	}
	if room == 0 {
		return err
	}
	var tasks []rules.Fact
	enough := min((round+1)*room, protocol.MaxCatchUp)
	for facts, err := range b.db.Waiting(ctx, &s.Filter, enough, rules.Queue.IsTask) {
		if err != nil {
			return err
		}
		// A task that the claw has just handed back was announced by that very change.
		tasks = append(tasks, slices.DeleteFunc(facts, func(f rules.Fact) bool { return round == 0 && f.Holder == s.Claw && f.Since == freedAt })...)
		if len(tasks) >= enough {
			break
		}
	}
	var deliveries []Delivery
	for _, f := range rules.Reoffers(tasks, round, room) {
		deliveries = append(deliveries, Delivery{Frame: b.availableFrame(f), Sockets: []string{s.Socket}})
	}
	if err := b.db.Durable(ctx); err != nil {
		return err
	}
	return b.sockets.Post(ctx, deliveries)
}

func (b *Bus) room(ctx context.Context, claw string) (room int, freedAt rules.Time, err error) {
	t := b.begin(ctx)
	for _, worker := range t.Workers([]string{claw}) {
		room, freedAt = worker.Slots.Room(worker.Claw, t.Clock), worker.Slots.FreedAt
	}
	return room, freedAt, t.Err
}

// offerPaced places the waiting tasks that match a subscriber, most urgent first, until its claw is full or nobody takes one.
func (b *Bus) offerPaced(ctx context.Context, s *audience.Subscriber) error {
	room, _, err := b.room(ctx, s.Claw)
	if room == 0 || s.Filter.IsObserver() {
		return err
	}
	for facts, err := range b.db.Waiting(ctx, &s.Filter, 2*room, rules.Queue.IsTask) {
		if err != nil {
			return err
		}
		for _, f := range facts {
			if f.OfferedTo != "" {
				continue
			}
			if placed, err := b.place(ctx, f.ID); !placed {
				return err
			}
			if room, _, err = b.room(ctx, s.Claw); room == 0 {
				return err
			}
		}
	}
	return nil
}

// place offers a paced task to the best claw with room. It reports false if the task waits and there is none.
// The offer is written on the head, and its event comes from that change.
func (b *Bus) place(ctx context.Context, id string) (bool, error) {
	listeners, err := b.sockets.Audience(ctx)
	if err != nil {
		return false, err
	}
	return transact(ctx, b, func(t *tx) (bool, error) {
		f, ok := t.Fact(id)
		if !ok || f.State != protocol.Published || f.OfferedTo != "" {
			return true, nil
		}
		filters := map[string]*rules.Filter{}
		for _, s := range listeners.Near(f.Queue()) {
			if t.policy.Paces(&s.Filter, true) && s.Filter.Matches(f, t.Now) {
				filters[s.Claw] = &s.Filter
			}
		}
		candidates := t.Workers(slices.Sorted(maps.Keys(filters)))
		for i, c := range candidates {
			candidates[i].Filter = filters[c.Claw.ID]
		}
		if !f.Offer(candidates, t.Clock) {
			return false, nil
		}
		t.SaveHead(f.Head)
		return true, nil
	})
}
