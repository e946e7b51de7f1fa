package bus

import (
	"context"
	"sync"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/rules"
)

// Fact returns a fact once it has ended, or as it is when the wait is over.
func (b *Bus) Fact(ctx context.Context, id string, waitSeconds float64) (fact *protocol.Fact, err error) {
	err = b.wait(ctx, waitSeconds, &waiter{fact: id}, func() (done bool, err error) {
		f, err := b.settled(ctx, id)
		if err != nil {
			return false, err
		}
		fact = f.Show(b.clock().Now)
		return f.State.Ended(), nil
	})
	return fact, err
}

// A waiter is a request that waits for one fact to end, or for any that matches a filter to be published.
type waiter struct {
	fact   string
	filter *rules.Filter
	claw   string // with a filter: it also waits for this claw's facts to end or be answered
	wake   chan struct{}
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
	defer b.waiters.add(w)()
	timeUp := time.After(rules.Duration(seconds))
	poll := time.Tick(b.config.PollEvery)
	for {
		if done, err := try(); done || err != nil {
			return err
		}
		select {
		case <-w.wake:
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

type waiters struct {
	mu      sync.Mutex
	byFact  map[string]map[*waiter]struct{} // those with a filter are under ""
	stopped chan struct{}
}

func (ws *waiters) add(w *waiter) (remove func()) {
	w.wake = make(chan struct{}, 1)
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if ws.byFact[w.fact] == nil {
		ws.byFact[w.fact] = map[*waiter]struct{}{}
	}
	ws.byFact[w.fact][w] = struct{}{}
	return func() {
		ws.mu.Lock()
		defer ws.mu.Unlock()
		if delete(ws.byFact[w.fact], w); len(ws.byFact[w.fact]) == 0 {
			delete(ws.byFact, w.fact)
		}
	}
}

func (ws *waiters) wantWork() bool {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	return len(ws.byFact[""]) > 0
}

func (ws *waiters) wakeEnded(id string) { ws.wake(id, func(*waiter) bool { return true }) }

func (ws *waiters) wakeMatching(f rules.Fact, now rules.Time) {
	ws.wake("", func(w *waiter) bool {
		if f.State == protocol.Published {
			return w.filter != nil && w.filter.Matches(f, now) || w.claw != "" && w.claw == f.Asker
		}
		return f.State.Ended() && w.claw == f.Source
	})
}

func (ws *waiters) wake(fact string, concerned func(*waiter) bool) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	for w := range ws.byFact[fact] {
		if len(w.wake) == 0 && concerned(w) {
			w.wake <- struct{}{}
		}
	}
}
