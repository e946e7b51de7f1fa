package bus

import (
	"cmp"
	"context"
	"errors"

	"factbus/shared/core/audience"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// An offer is a fact_available that is sent to one claw, which may then claim the task. It serves claws that are no workers.

// offer tells a subscriber with room of waiting tasks again: at once if lastLook is zero, or else if a new round has begun since.
func (b *Bus) offer(ctx context.Context, s *audience.Subscriber, lastLook rules.Time) error {
	if b.policy.PacesClaw(s.Claw, &s.Filter) {
		return errors.Join(b.remind(ctx, s, lastLook), b.offerPaced(ctx, s))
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
