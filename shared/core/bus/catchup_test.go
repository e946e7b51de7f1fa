package bus_test

import (
	"testing"
	"testing/synctest"
	"time"

	"factbus/shared/protocol"
)

func TestTheCatchUpIsTheHundredMostUrgent(t *testing.T) {
	w := newWorld(t)
	c := w.connect(1, "wanted.*")
	publish := func(factType string, priority int) string {
		return c.publish(protocol.Draft{Type: factType, Priority: &priority})
	}
	aged := publish("wanted.a", 4)
	w.jump(100 * time.Second)
	same(w, "aged", w.fact(aged).EffectivePriority, 1)
	for range 120 {
		publish("wanted.b", 7)
	}
	fresh := publish("wanted.c", 1)
	publish("other", 0)
	zero := publish("wanted.d", 0)
	w.settle()
	w.ok(w.CatchUp(w.ctx, c.subscribe()))
	heard := c.heard(protocol.FactAvailable)
	same(w, "count", len(heard), 100)
	same(w, "first", heard[:3], []string{zero, aged, fresh})
}

func TestNoFactFallsBetweenALaggingIndexAndTheFeed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		w := newWorld(t, func(w *world) {
			w.config.Now = func() time.Time { return w.now().Add(time.Since(start)) }
			w.store.Lag, w.store.Now = 300*time.Millisecond, w.config.Now
		})
		c := w.connect(1)
		id := c.task()
		w.settle() // fanned out to nobody
		w.ok(w.CatchUp(w.ctx, c.subscribe()))
		same(w, "heard", c.heard(protocol.FactAvailable), []string{id})
	})
}
