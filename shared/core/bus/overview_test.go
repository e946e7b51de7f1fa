package bus_test

import (
	"fmt"
	"testing"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

func TestTheOverviewFindsWhatNeedsAttention(t *testing.T) {
	t.Parallel()
	inBothHomes(t, func(t *testing.T, home ...func(*world)) {
		w := newWorld(t, home...)
		worker, banned := w.connect(2, "task"), w.connect(1, "orphan")
		must(w.Isolate(w.ctx, banned.ClawID))
		short, long, cancelled := worker.task(), worker.task(), worker.task()
		w.ok(worker.claimFor(short, 40))
		w.ok(worker.claimFor(long, 900))
		w.ok(worker.cancel(cancelled))
		worker.task()
		worker.task()
		worker.publish(protocol.Draft{Type: "news", Mode: protocol.Broadcast})
		w.pass(25 * time.Second)
		same(w, "lapsing with 15 of 40 s left", len(must(w.Overview(w.ctx)).Lapsing), 0)
		worker.publish(protocol.Draft{Type: "orphan"})
		w.pass(10 * time.Second)

		o := must(w.Overview(w.ctx))
		same(w, "waiting, running, dead and live", []int{o.Waiting, o.Running, o.DeadLetters, o.LiveClaws}, []int{3, 2, 1, 1})
		var queues []string
		for _, q := range o.Queues {
			queues = append(queues, fmt.Sprintf("%s %d %.0fs %s", q.Type, q.Depth, q.WaitSeconds, q.Cause))
		}
		same(w, "queues", queues, []string{"orphan 1 10s stranded", "task 2 35s all_busy"})
		same(w, "how many lapse, and are isolated", []int{len(o.Lapsing), len(o.Isolated)}, []int{1, 1})
		same(w, "which", []string{o.Lapsing[0].FactID, o.Isolated[0].ID}, []string{short, banned.ClawID})
		same(w, "partial", o.Partial, false)
	})
}

func TestAClaimIsLapsingWhileItsHolderFallsSilent(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	c := w.connect(1, "task").listening()
	w.ok(c.claim(c.task()))
	c.beating = false
	w.pass(100 * time.Second)
	lapsing := must(w.Overview(w.ctx)).Lapsing
	same(w, "lapsing", len(lapsing), 1)
	same(w, "seconds left", int64(lapsing[0].LapsesAt)-w.now().Unix(), 20)
}

func TestHistoryCountsTasksAndTheirWaits(t *testing.T) {
	t.Parallel()
	inBothHomes(t, func(t *testing.T, home ...func(*world)) {
		w := newWorld(t, home...)
		c := w.connect(1, "task")
		tasks := []string{c.task(), c.task(), c.task(), c.task()}
		w.pass(time.Minute)
		for _, id := range tasks[:3] {
			c.finish(id, protocol.Draft{Type: "result"})
			w.pass(10 * time.Second)
		}
		w.ok(c.cancel(tasks[3]))
		w.pass(40 * time.Second)

		history := must(w.History(w.ctx, nil, new(3)))
		var counts [][]int
		for _, p := range history.Points {
			counts = append(counts, []int{p.Published, p.Resolved, p.DeadLetters})
		}
		same(w, "published, resolved and dead", counts, [][]int{{4, 0, 0}, {0, 3, 1}, {0, 0, 0}})
		busy := history.Points[1]
		same(w, "waits", []int{int(*busy.MedianWait), int(*busy.LongestWait)}, []int{70, 80})
		same(w, "an idle step has no wait, and nothing is sampled", history.Points[2].MedianWait == nil && !history.Sampled, true)
		w.refused(refusal.Invalid, errorOf(w.History(w.ctx, new(0), nil)))
		w.refused(refusal.Invalid, errorOf(w.History(w.ctx, nil, new(1000))))
	})
}

func TestALookOverABigBusStopsAtItsAllowanceAndSaysSo(t *testing.T) {
	t.Parallel()
	w := newWorld(t, onAWS)
	c := w.connect(1, "task")
	for _, count := range []int{4500, 1000} {
		for range count {
			c.task()
		}
		w.jump(time.Minute)
	}
	history := must(w.History(w.ctx, nil, new(3)))
	same(w, "steps, without the one that was cut", len(history.Points), 2)
	same[any](w, "the sampled step", []any{history.Points[0].Published, history.Sampled}, []any{1000, true})
	o := must(w.Overview(w.ctx))
	same(w, "partial, and under the truth", o.Partial && o.Waiting < 5500, true)
}
