package bus

import (
	"context"
	"time"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// Fact returns a fact once it has ended, or as it is when the wait is over.
func (rd Reader) Fact(ctx context.Context, id string, waitSeconds float64) (fact *protocol.Fact, err error) {
	err = rd.bus.wait(ctx, waitSeconds, &waiter{fact: id}, func() (done bool, err error) {
		f, err := rd.bus.settled(ctx, id)
		if err != nil {
			return false, err
		}
		fact = f.Show(rd.bus.clock())
		return f.State.Ended(), nil
	})
	return fact, err
}

// wait tries until it is done or the time is up. The feed wakes it, or a timer where there is no feed.
func (b *Bus) wait(ctx context.Context, seconds float64, w *waiter, try func() (done bool, err error)) error {
	if err := rules.CheckWait(seconds); err != nil {
		return err
	}
	if seconds == 0 {
		_, err := try()
		return err
	}
	b.waiters.add(w)
	defer func() { b.waiters.remove(w, b.clock().Now) }()
	timeUp := time.After(rules.Duration(seconds))
	poll := time.Tick(b.config.PollEvery)
	for {
		if done, err := try(); done || err != nil {
			return err
		}
		w.wokeBy = rules.Fact{}
		select {
		case w.wokeBy = <-w.wake:
		case <-poll:
		case <-timeUp:
			return nil
		case <-b.waiters.stopped:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// EndWaits makes each waiting request answer now, and later ones not wait. A server calls it once, as it stops.
func (b *Bus) EndWaits() { close(b.waiters.stopped) }
