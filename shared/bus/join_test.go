package bus_test

import (
	"testing"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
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

func TestTwentyResultsThatEachSupersedeFitOneResolve(t *testing.T) {
	w := newWorld(t)
	c := w.connect(1)
	var results []protocol.Draft
	for _, letter := range "abcdefghijklmnopqrst" {
		reading := protocol.Draft{Type: string(letter), Kind: protocol.Signal, SubjectKey: "s"}
		c.publish(reading)
		reading.DomainTags = []string{"a new lane"}
		results = append(results, reading)
	}
	c.finish(c.task(), results...)
	same(w, "superseded", must(w.Stats(w.ctx)).Facts.ByTrust[protocol.Superseded], 20)
}
