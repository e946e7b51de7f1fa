package bus

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"factbus/shared/core/audience"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// An offer is a fact_available that is sent to one claw, which may then claim the task. It serves claws that are no workers.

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
	err = b.eachOfferable(ctx, s, func(f rules.Fact) (more bool, _ error) {
		// A task that the claw has just handed back was announced by that very change.
		if round > 0 || f.Holder != s.Claw || f.Since != freedAt {
			tasks = append(tasks, f)
		}
		return len(tasks) < enough, nil
	})
	if err != nil {
		return err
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

// eachOfferable visits the waiting tasks that a subscriber could claim now, in their turn, for as long as visit asks for more.
func (b *Bus) eachOfferable(ctx context.Context, s *audience.Subscriber, visit func(rules.Fact) (more bool, err error)) error {
	queues, err := b.db.QueuesFor(ctx, &s.Filter, rules.Queue.IsTask)
	if err != nil {
		return err
	}
	t, visited := b.beginList(ctx), map[string]bool{}
	_, err = b.choose(ctx, &s.Filter, queues, func(f rules.Fact) error {
		if limited := t.Limited(f.Head, t.Now); limited != nil {
			return limited
		}
		if err := b.checkTurn(ctx, f, s.Claw); err != nil || visited[f.ID] {
			return cmp.Or(err, errNotThisTask)
		}
		visited[f.ID] = true
		if more, err := visit(f); err != nil || !more {
			return err
		}
		return errNotThisTask
	})
	return errors.Join(err, t.Err)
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
	return b.eachOfferable(ctx, s, func(f rules.Fact) (more bool, _ error) {
		if f.OfferedTo != "" {
			return true, nil
		}
		if offered, err := b.offerTask(ctx, f.ID); !offered {
			return false, err
		}
		room, _, err := b.room(ctx, s.Claw)
		return room > 0, err
	})
}

// offerTask offers a paced task to the best claw with room. It reports false if the task waits and there is none.
// The offer is written on the head, and its event comes from that change.
func (b *Bus) offerTask(ctx context.Context, id string) (bool, error) {
	if !b.policy.Paced {
		return false, nil
	}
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
		if t.Limited(f.Head, t.Now) != nil || !f.Offer(candidates, t.Clock) {
			return false, nil
		}
		t.SaveHead(f.Head)
		return true, nil
	})
}
