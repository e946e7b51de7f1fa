package bus

import (
	"sync"
	"time"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// A waiter is a request that waits for one fact to end or its stream to grow, or for any that matches a filter to be published.
type waiter struct {
	fact   string
	filter *rules.Filter
	claw   string // with a filter: it also waits for this claw's facts to end or be answered
	claims bool   // with a filter: it takes the fact, so no other that claims need wake

	// lookAgainIn is set by a look that knows when the next will find more.
	lookAgainIn time.Duration

	wake   chan rules.Fact
	wokeBy rules.Fact // until the waiter has taken it, or has seen that it is gone
}

type waiters struct {
	mu     sync.Mutex
	byFact map[string]map[*waiter]struct{} // those with a filter are under ""

}

func (ws *waiters) add(w *waiter) {
	w.wake = make(chan rules.Fact, 1)
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if ws.byFact == nil {
		ws.byFact = map[string]map[*waiter]struct{}{}
	}
	if ws.byFact[w.fact] == nil {
		ws.byFact[w.fact] = map[*waiter]struct{}{}
	}
	ws.byFact[w.fact][w] = struct{}{}
}

// remove passes on the facts for which a claimer was woken in place of others, and which it leaves untaken.
func (ws *waiters) remove(w *waiter, now rules.Time) {
	ws.mu.Lock()
	if delete(ws.byFact[w.fact], w); len(ws.byFact[w.fact]) == 0 {
		delete(ws.byFact, w.fact)
	}
	ws.mu.Unlock()
	close(w.wake)
	for _, f := range []rules.Fact{w.wokeBy, <-w.wake} {
		if w.claims && f.Head != nil {
			ws.wakeMatching(f, now)
		}
	}
}

func (ws *waiters) wantWork() bool {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	return len(ws.byFact[""]) > 0
}

func (ws *waiters) wakeReaders(id string) {
	ws.wake(id, rules.Fact{}, func(*waiter) bool { return true })
}

func (ws *waiters) wakeClaimers() {
	ws.wake("", rules.Fact{}, func(w *waiter) bool { return w.claims })
}

func (ws *waiters) wakeMatching(f rules.Fact, now rules.Time) {
	published := f.State == protocol.Published
	claimable := published && f.Mode == protocol.Exclusive
	ws.wake("", f, func(w *waiter) bool {
		switch {
		case w.claims:
			wakes := claimable && w.filter.Matches(f, now)
			claimable = claimable && (!wakes || f.FailedBy != "") // a retry may not be for the first who asks
			return wakes
		case published:
			return w.filter != nil && w.filter.Matches(f, now) || w.claw != "" && w.claw == f.Asker
		}
		return f.State.Ended() && w.claw == f.Listener()
	})
}

// wake passes over a waiter that has been woken already, since that one will look again anyway.
func (ws *waiters) wake(fact string, by rules.Fact, concerned func(*waiter) bool) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	for w := range ws.byFact[fact] {
		if len(w.wake) == 0 && concerned(w) {
			w.wake <- by
		}
	}
}
