package bus_test

import (
	"testing"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

func TestAnOperationAppliesADeadlineThatNoSweeperHas(t *testing.T) {
	w := newWorld(t)
	slow, other := w.connect(1), w.connect(2)
	held, waiting := slow.task(), slow.publish(protocol.Draft{Type: "task", TTLSeconds: new(60.0)})
	w.ok(slow.claimFor(held, 60))
	w.jump(59 * time.Second)
	w.refused(refusal.Taken, other.claim(held))
	w.jump(time.Second)
	w.ok(other.claim(held))
	w.refused(refusal.WrongState, other.claim(waiting))
	w.expect(waiting, "dead: ttl_expired")
	w.refused(refusal.NotYours, slow.resolve(held))
	w.ok(slow.claim(slow.task())) // its slot came back
	same(w, "errors", slow.shown().Errors, 2)
}

func TestRenewalKeepsAClaimAndReportsProgress(t *testing.T) {
	w := newWorld(t)
	publisher, worker := w.connect(1, "none").listening(), w.connect(1)
	id := publisher.task()
	w.ok(worker.claimFor(id, 10))
	for _, progress := range []string{"half", "", "done\nnearly"} {
		w.pass(9 * time.Second)
		w.ok(worker.renew(id, progress))
	}
	events := publisher.events(protocol.FactProgress)
	same(w, "progress", []any{len(events), events[0].Detail, events[1].Detail}, []any{2, "half", "done nearly"})
	w.pass(10 * time.Second)
	w.refused(refusal.NotYours, worker.renew(id, ""))
}

func TestALateResolveCountsUntilSomebodyElseClaims(t *testing.T) {
	w := newWorld(t)
	late, other := w.connect(2), w.connect(1)
	untouched, reclaimed := late.task(), late.task()
	w.ok(late.claimFor(untouched, 5))
	w.ok(late.claimFor(reclaimed, 5))
	w.pass(6 * time.Second)
	w.ok(other.claim(reclaimed))
	w.ok(other.release(reclaimed))
	w.refused(refusal.NotYours, other.resolve(untouched))
	w.ok(late.resolve(untouched, protocol.Draft{Type: "result"}))
	w.refused(refusal.NotYours, late.resolve(reclaimed))
	w.refused(refusal.NotYours, other.resolve(reclaimed))
}

func TestAClaimLapsesWhenItsHoldersSocketFallsSilent(t *testing.T) {
	inBothHomes(t, func(t *testing.T, home ...func(*world)) {
		w := newWorld(t, home...)
		crashed, beating, socketless := w.connect(1).listening(), w.connect(1).listening(), w.connect(1)
		tasks := []string{beating.task(), beating.task(), beating.task()}
		for i, c := range []*claw{crashed, beating, socketless} {
			w.ok(c.claim(tasks[i]))
		}
		crashed.beating = false
		beating.heard(protocol.FactAvailable)
		w.pass(119 * time.Second)
		w.expect(tasks[0], "claimed")
		w.pass(2*time.Second + w.config.SeenEvery + w.sweepEvery)
		same(w, "available again", beating.heard(protocol.FactAvailable), tasks[:1])
		same(w, "change", crashed.events(protocol.ClawStateChanged)[0].Detail, any(map[string]any{"old_state": "active", "new_state": "offline"}))
		w.expect(tasks[1], "claimed")
		w.expect(tasks[2], "claimed")
		same(w, "after a heartbeat", must(w.Heartbeat(w.ctx, crashed.ClawID)).State, protocol.Active)
	})
}

func TestFailuresBackOffAndEndAsADeadLetter(t *testing.T) {
	w := newWorld(t)
	c := w.connect(1).listening()
	id := c.task()
	for _, longest := range []time.Duration{2 * time.Second, 4 * time.Second} {
		w.ok(c.claim(id))
		w.ok(c.fail(id))
		w.jump(longest/2 - time.Millisecond)
		w.expect(id, "created")
		w.jump(longest/2 + time.Millisecond)
		w.expect(id, "published")
	}
	w.ok(c.claim(id))
	w.ok(c.fail(id))
	w.expect(id, "dead: attempts_exhausted")
	same(w, "told", c.heard(protocol.FactDead), []string{id})
	same(w, "dead letters", ids(must(w.DeadLetters(w.ctx, protocol.Query{})).Items), []string{id})

	must(w.Redispatch(w.ctx, id))
	w.ok(c.claim(id))
	w.ok(c.fail(id))
	w.expect(id, "created")
	same(w, "attempt", w.fact(id).Attempt, 4)
	same(w, "dead letters", len(must(w.DeadLetters(w.ctx, protocol.Query{})).Items), 0)
}

func TestReleasesAreFreeUpTo25Claims(t *testing.T) {
	w := newWorld(t)
	c := w.connect(1)
	id := c.task()
	for range 25 {
		w.ok(c.claim(id))
		w.ok(c.release(id))
	}
	w.expect(id, "dead: attempts_exhausted")
}

func TestASecondResolveThatDiffersIsRefused(t *testing.T) {
	w := newWorld(t)
	c := w.connect(1)
	result := func(payload string) protocol.Draft {
		return protocol.Draft{Type: "result", Payload: protocol.JSON(payload)}
	}
	id := c.task()
	c.finish(id, result(`{"a":1,"b":2}`))
	w.ok(c.resolve(id, result(`{"b": 2, "a": 1}`)))
	w.ok(c.resolve(id))
	w.refused(refusal.Conflict, c.resolve(id, result(`{"a":1,"b":3}`)))
	w.refused(refusal.Conflict, c.resolve(id, result(`{"a":1,"b":2}`), result(`{}`)))
	empty := c.task()
	c.finish(empty)
	w.refused(refusal.Conflict, c.resolve(empty, result(`{}`)))
}

func TestASecondClaimSaysThatTheFactWasAlreadyHeld(t *testing.T) {
	w := newWorld(t)
	c := w.connect(1)
	id := c.task()
	for _, want := range []bool{false, true} {
		same(w, "already held", must(w.Claim(w.ctx, id, protocol.ClaimRequest{Credentials: c.Credentials})).AlreadyHeld, want)
	}
}

func TestOnlyABroadcastResultMayPassTheDepth(t *testing.T) {
	w := newWorld(t)
	c := w.connect(1)
	id, answer := c.publish(protocol.Draft{Type: "task", MaxDepth: new(0)}), protocol.Draft{Type: "result", Mode: protocol.Broadcast}
	w.ok(c.claim(id))
	w.refused(refusal.Invalid, c.resolve(id, protocol.Draft{Type: "result"}))
	w.ok(c.resolve(id, answer))
	w.refused(refusal.Invalid, c.resolve(w.fact(id).ResultIDs[0], answer))
}

func TestTheResultsOfACancelledTreeAreNoDeadLetters(t *testing.T) {
	w := newWorld(t)
	c := w.connect(1)
	root := c.task()
	c.finish(c.publish(protocol.Draft{Type: "task", ParentID: root}), protocol.Draft{Type: "result"})
	w.ok(c.cancel(root))
	same(w, "dead letters", ids(must(w.DeadLetters(w.ctx, protocol.Query{})).Items), []string{root})
}

func TestSequenceNumbersRiseThoughTheClockIsSetBack(t *testing.T) {
	w := newWorld(t)
	c := w.connect(1)
	first := c.task()
	w.restart(-time.Hour)
	same(w, "rose", w.fact(c.task()).Sequence > w.fact(first).Sequence, true)
}

func TestDisconnectHandsBackMoreThanOneCommitHolds(t *testing.T) {
	w := newWorld(t)
	c := w.connect(150)
	for range 150 {
		w.ok(c.claim(c.task()))
	}
	must(w.Disconnect(w.ctx, c.Credentials))
	same(w, "waiting", must(w.Stats(w.ctx)).Facts.ByState[protocol.Published], 150)
	same(w, "claws", len(must(w.Claws(w.ctx, "")).Items), 0)
}
