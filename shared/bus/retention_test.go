package bus_test

import (
	"maps"
	"slices"
	"strconv"
	"testing"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/store"
)

const day = 24 * time.Hour

func TestInTheEndNothingIsLeft(t *testing.T) {
	w := newWorld(t)
	c, voter := w.connect(1), w.connect(1)
	input := c.publish(protocol.Draft{Type: "reading", SubjectKey: "s"})
	c.publish(protocol.Draft{Type: "reading", SubjectKey: "s"})
	c.publish(protocol.Draft{Type: "join", After: []string{input, c.task()}})
	w.ok(voter.contradict(input))
	c.finish(input, protocol.Draft{Type: "result"})

	stored := map[store.Key]bool{}
	for range 33 {
		w.jump(day)
		w.ok(w.Sweep(w.ctx))
		w.ok(w.Prune(w.ctx))
		for _, change := range w.changes() {
			if stored[change.Key] = true; change.New == nil {
				delete(stored, change.Key)
			}
		}
	}
	same(w, "records", slices.Collect(maps.Keys(stored)), []store.Key{"meta"})
	w.refused(refusal.BadToken, errorOf(c.tryPublish(protocol.Draft{Type: "a"})))
}

func TestRetentionSparesUnfinishedWorkAndOrphans(t *testing.T) {
	w := newWorld(t)
	c := w.connect(1)
	parent := c.publish(protocol.Draft{Type: "task", IdempotencyKey: "once"})
	child := c.publish(protocol.Draft{Type: "task", ParentID: parent, TTLSeconds: new(1e9)})
	delayed := c.publish(protocol.Draft{Type: "task", DelaySeconds: 1e9})
	c.finish(parent)
	w.jump(7*day - time.Minute)
	w.sweep()
	w.expect(parent, "resolved")
	w.jump(time.Minute)
	w.sweep()
	w.refused(refusal.NotFound, errorOf(w.Fact(w.ctx, parent, 0)))
	same(w, "cleanup", must(w.Cleanup(w.ctx, protocol.CleanupRequest{})).Count, 0)
	w.expect(delayed, "created")
	same(w, "the orphan", w.fact(child).CausationChain, []string{parent})
	same(w, "by type", ids(must(w.Query(w.ctx, protocol.Query{Type: "ta*"})).Items), []string{delayed, child})
	same(w, "next", must(w.Next(w.ctx, protocol.NextRequest{ClaimRequest: protocol.ClaimRequest{Credentials: c.Credentials}})).ID, child)
	w.expect(c.publish(protocol.Draft{Type: "task", IdempotencyKey: "once"}), "published")
}

func TestTheLargestFactsAreRemovedInLotsThatFitACommit(t *testing.T) {
	inBothHomes(t, func(t *testing.T, options ...func(*world)) {
		w := newWorld(t, options...)
		c, voter := w.connect(1), w.connect(1)
		for i := range 600 { // more than a page
			id := c.publish(protocol.Draft{Type: "reading", SubjectKey: strconv.Itoa(i)})
			w.ok(voter.contradict(id))
			c.finish(id)
			w.settle()
		}
		w.jump(8 * day)
		w.ok(w.Prune(w.ctx))
		same(w, "records removed", len(w.changes()), 4*600)
		same(w, "facts left", len(must(w.Query(w.ctx, protocol.Query{})).Items), 0)
	})
}

func TestCleanupChoosesByStateAgeAndCount(t *testing.T) {
	w := newWorld(t)
	c := w.connect(1)
	var resolved []string
	for range 4 {
		resolved = append(resolved, c.task())
		c.finish(resolved[len(resolved)-1])
		w.jump(time.Minute)
	}
	dead := c.task()
	w.ok(c.cancel(dead))
	count := func(r protocol.CleanupRequest) int { return must(w.Cleanup(w.ctx, r)).Count }
	same(w, "all", count(protocol.CleanupRequest{DryRun: true}), 5)
	same(w, "old", count(protocol.CleanupRequest{DryRun: true, OlderThanSeconds: 150}), 2)
	same(w, "but one", count(protocol.CleanupRequest{States: []protocol.State{protocol.Resolved}, KeepMostRecent: 1}), 3)
	same(w, "left", ids(must(w.Query(w.ctx, protocol.Query{})).Items), []string{dead, resolved[3]})
	w.refused(refusal.Invalid, errorOf(w.Cleanup(w.ctx, protocol.CleanupRequest{States: []protocol.State{protocol.Published}})))
}

func TestDeletingAHeldInputFreesItsSlotAndItsJoin(t *testing.T) {
	w := newWorld(t)
	c := w.connect(1)
	input := c.task()
	join := c.publish(protocol.Draft{Type: "join", After: []string{input}})
	w.ok(c.claim(input))
	must(w.Delete(w.ctx, input))
	w.refused(refusal.NotFound, errorOf(w.Delete(w.ctx, input)))
	w.expect(join, "dead: input_dead")
	w.ok(c.claim(c.task()))
}
