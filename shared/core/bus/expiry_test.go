package bus_test

import (
	"testing"
	"time"

	"factbus/shared/core/bus"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

func TestWorkWithNoChosenDeadlineWaitsAWeek(t *testing.T) {
	inBothHomes(t, func(t *testing.T, home ...func(*world)) {
		w := newWorld(t, home...)
		c := w.connect(1, "none")
		var patient, brief []string
		for _, d := range []protocol.Draft{{Kind: protocol.Request}, {Kind: protocol.Request, TTLSeconds: new(300.0)}, {NeedCapabilities: []string{"x"}}} {
			d.Type = "task"
			patient = append(patient, c.publish(d))
		}
		for _, d := range []protocol.Draft{
			{}, {Kind: protocol.Request, Mode: protocol.Broadcast},
			{Kind: protocol.Request, TTLSeconds: new(301.0)}, {Kind: protocol.Request, TTLSeconds: new(300.0), FirmTTL: true},
		} {
			d.Type = "task"
			brief = append(brief, c.publish(d))
		}
		w.pass(302 * time.Second)
		for _, id := range brief {
			w.expect(id, "dead: ttl_expired")
		}
		w.jump(7*day - 310*time.Second)
		w.sweep()
		for _, id := range patient {
			same(w, "cause", must(w.Why(w.ctx, id)).Cause, protocol.Stranded)
		}
		w.jump(10 * time.Second)
		for _, id := range patient {
			w.expect(id, "dead: ttl_expired")
		}
	})
}

func TestWhatMerelyGrowsOldIsNotDead(t *testing.T) {
	inBothHomes(t, func(t *testing.T, home ...func(*world)) {
		w := newWorld(t, home...)
		c := w.connect(1).listening()
		done, unclaimed := c.task(), c.publish(protocol.Draft{Type: "task"})
		c.finish(done, protocol.Draft{Type: "result"})
		news := c.publish(protocol.Draft{Type: "news", Mode: protocol.Broadcast})
		w.pass(305*time.Second + w.sweepEvery)
		listed := func(state protocol.State) []string {
			return ids(must(w.Query(w.ctx, protocol.Query{State: state})).Items)
		}
		same(w, "told", c.heard(protocol.FactDead), []string{unclaimed})
		same(w, "dead letters", ids(must(w.DeadLetters(w.ctx, protocol.Query{})).Items), []string{unclaimed})
		same(w, "dead", listed(protocol.Dead), []string{unclaimed})
		same(w, "expired", listed(protocol.Expired), []string{news, w.fact(done).ResultIDs[0]})
		counts := must(w.Stats(w.ctx)).Facts.ByState
		same(w, "counts", []int{counts[protocol.Dead], counts[protocol.Expired]}, []int{1, 2})
	})
}

// run lets time go by on a bus that notes each second that it runs.
func (w *world) run(d time.Duration) {
	for ; d > 0; d -= time.Second {
		w.ok(w.NoteRunning(w.ctx))
		w.pass(time.Second)
	}
}

func TestTimeInWhichTheBusDidNotRunCostsNothing(t *testing.T) {
	for name, stop := range map[string]func(*world, time.Duration){
		"a restart": (*world).restart,
		"a sleep":   (*world).jump,
		"a store that takes no writes": func(w *world, d time.Duration) {
			w.store.Misbehave(1, 0)
			for ; d > 0; d -= time.Second {
				_ = w.NoteRunning(w.ctx)
				w.jump(time.Second)
			}
			w.store.Misbehave(0, 0)
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, func(w *world) { w.config.DownAfter = 2 * time.Second })
			c, socketless := w.connect(1).listening(), w.connect(1)
			short, long := c.task(), c.task()
			waiting := c.publish(protocol.Draft{Type: "task", TTLSeconds: new(1000.0)})
			w.ok(c.claimFor(short, 20))
			w.ok(socketless.claimFor(long, 1000))
			w.run(10 * time.Second)
			stop(w, 900*time.Second)
			w.expect(short, "claimed") // before the bus has noticed

			w.run(110 * time.Second)
			w.expect(short, "claimed") // its holder has the time to come back
			w.run(20 * time.Second)
			w.expect(short, "published")
			w.run(850 * time.Second)
			w.expect(long, "claimed")
			w.expect(waiting, "published")
			w.run(20 * time.Second)
			w.expect(long, "published")
			w.expect(waiting, "dead: ttl_expired")
		})
	}
}

func TestAFunctionLearnsOfAnOutageFromTheSweepersRecord(t *testing.T) {
	w := newWorld(t, onAWS, func(w *world) { w.config.DownAfter = 3 * time.Minute })
	sweeper := must(bus.Open(w.ctx, w.config))
	c, other := w.connect(1), w.connect(1)
	id := c.task()
	w.ok(sweeper.NoteRunning(w.ctx))
	w.ok(c.claimFor(id, 60))
	w.jump(time.Hour)
	w.refused(refusal.Taken, other.claim(id))
	for range 3 {
		w.ok(sweeper.NoteRunning(w.ctx))
		w.jump(time.Minute)
	}
	w.ok(other.claim(id))
}
