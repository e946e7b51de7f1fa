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

func TestNothingThatUnfinishedWorkNeedsIsRemoved(t *testing.T) {
	removals := map[string]func(*world){
		"retention": func(w *world) {
			for range 10 {
				w.jump(day)
				w.sweep()
			}
		},
		"cleanup": func(w *world) {
			w.pass(302*time.Second + w.sweepEvery)
			planned := must(w.Cleanup(w.ctx, protocol.CleanupRequest{DryRun: true})).Count
			same(w, "removed", must(w.Cleanup(w.ctx, protocol.CleanupRequest{})).Count, planned)
		},
	}
	for name, removeOld := range removals {
		t.Run(name, func(t *testing.T) {
			inBothHomes(t, func(t *testing.T, home ...func(*world)) {
				w := newWorld(t, home...)
				c := w.connect(1)
				var needed, open []string
				finished := func(d protocol.Draft) string {
					d.Type = "task"
					id := c.publish(d)
					c.finish(id, protocol.Draft{Type: "result", Mode: protocol.Broadcast})
					needed = append(needed, id, w.fact(id).ResultIDs[0])
					return id
				}
				unfinished := func(d protocol.Draft) string {
					d.Type, d.TTLSeconds = "task", new(1e9)
					open = append(open, c.publish(d))
					return open[len(open)-1]
				}
				finished(protocol.Draft{ParentID: unfinished(protocol.Draft{})}) // a subtask
				firstTurn := finished(protocol.Draft{})
				finished(protocol.Draft{ParentID: firstTurn})
				unfinished(protocol.Draft{ParentID: firstTurn})
				input := finished(protocol.Draft{})
				unfinished(protocol.Draft{After: []string{input}})
				for range 120 { // more links than one commit can remove
					w.ok(c.cancel(c.publish(protocol.Draft{Type: "join", After: []string{input}})))
				}
				c.finish(c.task(), protocol.Draft{Type: "result"})

				left := func() []string {
					return slices.Sorted(slices.Values(ids(must(w.Query(w.ctx, protocol.Query{})).Items)))
				}
				removeOld(w)
				same(w, "left", left(), slices.Sorted(slices.Values(slices.Concat(needed, open))))
				for _, id := range open {
					c.finish(id)
				}
				removeOld(w)
				same(w, "left in the end", left(), nil)
			})
		})
	}
}

func TestAResultStaysAsLongAsItsTask(t *testing.T) {
	w := newWorld(t)
	c := w.connect(1)
	c.finish(c.task(), protocol.Draft{Type: "result"})
	w.pass(302 * time.Second)
	same(w, "removed", must(w.Cleanup(w.ctx, protocol.CleanupRequest{States: []protocol.State{protocol.Dead}})).Count, 0)
}

func TestAnIDThatIsUsedAgainHasNoneOfTheOldChildren(t *testing.T) {
	w := newWorld(t)
	c := w.connect(1)
	once := protocol.Draft{Type: "task", IdempotencyKey: "once"}
	parent := c.publish(once)
	child := c.publish(protocol.Draft{Type: "task", ParentID: parent})
	c.finish(parent)
	must(w.Delete(w.ctx, parent))
	same(w, "id", c.publish(once), parent)
	w.ok(c.cancel(parent))
	w.pass(10 * time.Second)
	w.expect(child, "published")

	same(w, "tree", ids(must(w.Tree(w.ctx, parent, "")).Items), []string{parent})
	same(w, "children", ids(must(w.Query(w.ctx, protocol.Query{ParentID: parent})).Items), nil)
	w.expect(c.publish(protocol.Draft{Type: "task", ParentID: child}), "published")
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
