package bus

import (
	"context"
	"time"

	"factbus/shared/core/rules"
)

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
	defer func() { b.waiters.remove(w, b.db.Clock().Now) }()
	timeUp := time.After(rules.Duration(seconds))
	poll := time.Tick(b.config.PollEvery)
	for {
		if done, err := try(); done || err != nil {
			return err
		}
		w.wokeBy = rules.Fact{}
		var again <-chan time.Time
		if w.lookAgainIn > 0 {
			again = time.After(w.lookAgainIn)
		}
		select {
		case w.wokeBy = <-w.wake:
		case <-again:
		case <-poll:
		case <-timeUp:
			return nil
		case <-b.stopped:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// EndWaits makes each waiting request answer now, and later ones not wait. A server calls it once, as it stops.
func (b *Bus) EndWaits() { close(b.stopped) }
