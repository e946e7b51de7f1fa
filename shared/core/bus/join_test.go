package bus_test

import (
	"context"
	"testing"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/store"
)

func TestAJoinWaitsForItsDelayAndItsInputs(t *testing.T) {
	w := newWorld(t)
	c := w.connect(1, "join").listening()
	input := c.task()
	join := c.publish(protocol.Draft{Type: "join", After: []string{input, input}, DelaySeconds: 1000})
	c.finish(input)
	w.pass(999 * time.Second)
	same(w, "early", c.heard(protocol.FactAvailable), nil)
	w.pass(2 * time.Second)
	same(w, "on time", c.heard(protocol.FactAvailable), []string{join})
	w.refused(refusal.Invalid, errorOf(c.tryPublish(protocol.Draft{Type: "join", After: []string{"unknown"}})))
}

func TestADeadInputKillsAChainOfJoinsUntilRedispatched(t *testing.T) {
	w := newWorld(t)
	c := w.connect(1).listening()
	slow, doomed := c.task(), c.task()
	first := c.publish(protocol.Draft{Type: "join", After: []string{slow, doomed}})
	second := c.publish(protocol.Draft{Type: "join", After: []string{first}})
	w.ok(c.cancel(doomed))
	same(w, "dead", c.heard(protocol.FactDead), []string{doomed, first, second})
	w.expect(c.publish(protocol.Draft{Type: "join", After: []string{doomed}}), "dead: input_dead")

	w.refused(refusal.WrongState, errorOf(w.Redispatch(w.ctx, first)))
	must(w.Redispatch(w.ctx, doomed))
	must(w.Redispatch(w.ctx, first))
	c.finish(doomed)
	w.expect(first, "created")
	c.finish(slow)
	w.expect(first, "published")
}

func TestAJoinOutlivesACrashBetweenItsInputsEndAndItsWake(t *testing.T) {
	w := newWorld(t)
	c := w.connect(1)
	input := c.task()
	join := c.publish(protocol.Draft{Type: "join", After: []string{input}})
	c.finish(input)
	w.restart(time.Minute)
	w.pass(time.Second)
	same(w, "waiting", ids(must(w.Query(w.ctx, protocol.Query{State: protocol.Published})).Items), []string{join})
}

func TestCancelReachesEveryUnfinishedDescendantAndNoOther(t *testing.T) {
	inBothHomes(t, func(t *testing.T, home ...func(*world)) {
		w := newWorld(t, home...)
		publisher, worker := w.connect(1), w.connect(1, "none").listening()
		child := func(parent string) string { return worker.publish(protocol.Draft{Type: "task", ParentID: parent}) }
		root := publisher.task()
		top, sibling := publisher.publish(protocol.Draft{Type: "task", ParentID: root}), child(root)
		done := child(top)
		below, nephew := child(done), child(sibling)
		worker.finish(done)
		w.ok(worker.claim(below))

		w.refused(refusal.NotYours, worker.cancel(top))
		w.ok(publisher.cancel(top))
		w.ok(publisher.cancel(top))
		w.pass(w.sweepEvery)
		same(w, "its holder is told", worker.heard(protocol.FactDead), []string{below})
		for id, state := range map[string]string{
			top: "dead: cancelled", below: "dead: cancelled", done: "resolved", root: "published", sibling: "published", nephew: "published",
		} {
			w.expect(id, state)
		}
		w.ok(worker.claim(sibling))
		same(w, "subtree", ids(must(w.Tree(w.ctx, top, "")).Items), []string{top, done, below})
		same(w, "tree", ids(must(w.Tree(w.ctx, root, "")).Items), []string{root, top, sibling, done, below, nephew})
	})
}

func TestNoWorkStartsBelowACancelledFact(t *testing.T) {
	w := newWorld(t)
	c := w.connect(1)
	child := func(parent string) (*protocol.Fact, error) {
		return c.tryPublish(protocol.Draft{Type: "task", ParentID: parent})
	}
	root := c.task()
	done, step := must(child(root)).ID, must(child(root)).ID
	c.finish(done)
	w.ok(c.cancel(root))
	for _, parent := range []string{root, done, step} {
		w.refused(refusal.WrongState, errorOf(child(parent)))
	}
	c.publish(protocol.Draft{Type: "note", Mode: protocol.Broadcast, ParentID: root})
	must(w.Redispatch(w.ctx, step))
	w.ok(errorOf(child(step)))
}

// overtaken lets another operation run between the next commit's reads and the commit.
type overtaken struct {
	store.Store
	by func()
}

func (s *overtaken) Stage(ctx context.Context, writes ...store.Write) error {
	return s.Commit(ctx, writes...)
}

func (s *overtaken) Commit(ctx context.Context, writes ...store.Write) error {
	if other := s.by; other != nil && len(writes) > 0 {
		s.by = nil
		other()
	}
	return s.Store.Commit(ctx, writes...)
}

func TestAPublishThatRacesACancelIsRefusedOrCancelled(t *testing.T) {
	race := new(overtaken)
	w := newWorld(t, func(w *world) { race.Store, w.config.Store = w.store, race })
	c := w.connect(1)
	for _, depth := range []int{1, 2} {
		tree := func() (root string, child protocol.Draft) {
			root = c.task()
			child = protocol.Draft{Type: "task", ParentID: root}
			if depth == 2 {
				child.ParentID = c.publish(child)
				c.finish(child.ParentID)
			}
			return root, child
		}
		root, child := tree()
		race.by = func() { w.ok(c.cancel(root)) }
		w.refused(refusal.WrongState, errorOf(c.tryPublish(child)))

		root, child = tree()
		var winner string
		race.by = func() { winner = c.publish(child) }
		w.ok(c.cancel(root))
		w.expect(winner, "dead: cancelled")
	}
}

func TestAJoinThatRacesACleanupKeepsItsInput(t *testing.T) {
	race := new(overtaken)
	w := newWorld(t, func(w *world) { race.Store, w.config.Store = w.store, race })
	c := w.connect(1)
	input := c.task()
	c.finish(input)
	race.by = func() { c.publish(protocol.Draft{Type: "join", After: []string{input}}) }
	must(w.Cleanup(w.ctx, protocol.CleanupRequest{}))
	w.expect(input, "resolved")
}

func TestTwentyResultsThatEachSupersedeFitOneResolve(t *testing.T) {
	w := newWorld(t)
	c := w.connect(1)
	var results []protocol.Draft
	for _, letter := range "abcdefghijklmnopqrst" {
		reading := protocol.Draft{Type: string(letter), Kind: protocol.Signal, SubjectKey: "s"}
		c.publish(reading)
		reading.DomainTags = []string{"a new queue"}
		results = append(results, reading)
	}
	c.finish(c.task(), results...)
	same(w, "superseded", must(w.Stats(w.ctx)).Facts.ByTrust[protocol.Superseded], 20)
}
