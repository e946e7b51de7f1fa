package bus

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"factbus/shared/core/audience"
	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// FollowUps is the work that follows from changes. Each is safe to do twice, and the sweeper finds any that is lost.
type FollowUps map[followUp]struct{}

type followUp struct {
	space string
	kind  followUpKind
	id    string
}

type followUpKind uint8

const (
	propagate   followUpKind = iota // wake the joins of a fact that ended, and cancel its descendants
	fillSlots                       // assign or offer waiting tasks to a claw that may have room
	placeInTurn                     // assign the tasks that a limit now allows
	placeTask                       // assign or offer a task that has been published
)

// RunFollowUps does them. New tasks come last, so that they do not take a slot from those that have waited.
func (b *Bus) RunFollowUps(ctx context.Context, followUps FollowUps) error {
	views := map[string]*Bus{}
	for f := range followUps {
		if views[f.space] == nil {
			views[f.space] = b.in(f.space).sharingScans()
		}
	}
	run := func(f followUp) error {
		switch b := views[f.space]; f.kind {
		case propagate:
			return b.reviewFact(ctx, f.id)
		case fillSlots:
			return b.fillSlots(ctx, f.id)
		case placeInTurn:
			return b.placeInTurn(ctx, f.id)
		default:
			return b.placeTask(ctx, f.id)
		}
	}
	all := slices.Collect(maps.Keys(followUps))
	isNewTask := func(f followUp) bool { return f.kind == placeTask }
	err := records.Each(slices.DeleteFunc(slices.Clone(all), isNewTask), run)
	return errors.Join(err, records.Each(slices.DeleteFunc(all, func(f followUp) bool { return !isNewTask(f) }), run))
}

func (b *Bus) fillSlots(ctx context.Context, claw string) error {
	listeners, err := b.audience(ctx)
	if err != nil {
		return err
	}
	return records.Each(listeners.Of(claw), func(s *audience.Subscriber) error { return b.giveWork(ctx, s, 0) })
}

// giveWork assigns tasks to a worker, and offers them to any other subscriber. lastVisit is as for offer.
func (b *Bus) giveWork(ctx context.Context, s *audience.Subscriber, lastVisit rules.Time) error {
	if s.Worker {
		return b.fillWorker(ctx, s.Claw)
	}
	return b.offer(ctx, s, lastVisit)
}

// revisitEvery is how often the sweeper looks for subscribers that have room while tasks wait.
const revisitEvery = 5 * time.Second

// revisitSubscribers makes the next round of offers, and any assignment that a lost follow-up or a lagging index left unmade.
func (b *Bus) revisitSubscribers(ctx context.Context) error {
	now, last := b.db.Clock().Now, rules.Time(b.revisited.Load())
	if now.Sub(last).Abs() < revisitEvery {
		return nil
	}
	b.revisited.Store(int64(now))
	last = cmp.Or(last, now.Add(-time.Minute)) // a function that starts cold was last run by the minute's schedule
	listeners, err := b.audience(ctx)
	if err != nil {
		return err
	}
	alike := map[string][]*audience.Subscriber{}
	for _, s := range listeners.All() {
		if rules.HasExpired(s.Until, now) {
			b.Report(ctx, "a socket whose key has expired could not be closed", b.sockets.Close(ctx, s.Socket))
		} else if s.Claw != protocol.Watcher {
			alike[s.Filter.QueueKey()] = append(alike[s.Filter.QueueKey()], s)
		}
	}
	b = b.sharingScans()
	return records.Each(slices.Collect(maps.Values(alike)), func(subscribers []*audience.Subscriber) error {
		queues, err := b.db.QueuesFor(ctx, &subscribers[0].Filter, rules.Queue.IsExclusive)
		if err != nil {
			return err
		}
		if waiting, err := b.db.Count(ctx, 1, records.RangesOf(queues, true)...); waiting == 0 {
			return err
		}
		return records.Each(subscribers, func(s *audience.Subscriber) error { return b.giveWork(ctx, s, last) })
	})
}
