package bus_test

import (
	"testing"
	"time"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

func TestErrorsDegradeThenIsolateAndTimeForgives(t *testing.T) {
	w := newWorld(t)
	liar, judges := w.connect(1).listening(), []*claw{w.connect(1), w.connect(1), w.connect(1)}
	picky := w.connectWith(1, protocol.Filter{MinConfidence: 0.5}).listening()
	held := liar.task()
	w.ok(liar.claimFor(held, 86400))
	lie := func(times int) {
		for range times {
			id := liar.publish(protocol.Draft{Type: "claim", Mode: protocol.Broadcast})
			for _, judge := range judges { // the third vote costs nothing more
				w.ok(judge.contradict(id))
			}
		}
	}
	lie(16)
	same(w, "degraded", []any{liar.shown().State, liar.shown().Reliability}, []any{protocol.Degraded, 0.5})
	picky.heard(protocol.FactAvailable)
	same(w, "confidence", *w.fact(liar.publish(protocol.Draft{Type: "claim", Confidence: new(0.9)})).EffectiveConfidence, 0.3)
	same(w, "passes a filter", picky.heard(protocol.FactAvailable), nil)

	lie(16)
	other := judges[0].task()
	w.refused(refusal.Isolated, errorOf(liar.tryPublish(protocol.Draft{Type: "claim"})))
	w.refused(refusal.Isolated, liar.claim(other))
	w.refused(refusal.Isolated, liar.contradict(other))
	w.ok(liar.resolve(held, protocol.Draft{Type: "result"}))
	w.pass(128*30*time.Second + 10*time.Second)
	same(w, "at 128", liar.shown().State, protocol.Isolated)
	w.pass(30 * time.Second)
	var states []any
	for _, event := range liar.events(protocol.ClawStateChanged) {
		states = append(states, event.Detail.(map[string]any)["new_state"])
	}
	same(w, "told", states, []any{"degraded", "isolated", "active"})
}

func TestAnAdminsIsolationHoldsUntilRestored(t *testing.T) {
	w := newWorld(t)
	c := w.connect(1)
	must(w.Isolate(w.ctx, c.ClawID))
	w.jump(24 * time.Hour)
	w.sweep()
	w.refused(refusal.Isolated, errorOf(c.tryPublish(protocol.Draft{Type: "a"})))
	must(w.Restore(w.ctx, c.ClawID))
	c.task()
}

func TestOrdinaryUseCostsAClawNothing(t *testing.T) {
	w := newWorld(t, func(w *world) { w.config.Policy.PublishRate = rules.DefaultPolicy().PublishRate })
	c, rival := w.connect(1), w.connect(200)
	for range 200 {
		id := c.task()
		w.ok(c.claim(id))
		w.ok(c.release(id))
		w.ok(rival.claim(id))
		w.refused(refusal.Taken, c.claim(id))
		w.ok(rival.contradict(id))
		w.ok(rival.fail(id))
		w.refused(refusal.Invalid, errorOf(c.tryPublish(protocol.Draft{Type: "a", Supersedes: id, Priority: new(9)})))
	}
	w.refused(refusal.RateLimited, errorOf(c.tryPublish(protocol.Draft{Type: "a"})))
	rival.task()
	same(w, "errors", c.shown().Errors+rival.shown().Errors, 0)
	w.jump(time.Second)
	c.task()
}

func TestABrokenSchemaCostsItsPublisherAndChangesNothingElse(t *testing.T) {
	w := newWorld(t, func(w *world) { w.config.Policy.Schemas = rules.SchemasStrict })
	c := w.connect(1)
	must(w.PutSchema(w.ctx, "task", protocol.SchemaRequest{Schema: protocol.JSON(`{"properties":{"n":{"type":"integer"}}}`)}))
	id := c.task()
	w.ok(c.claim(id))
	w.refused(refusal.Invalid, errorOf(c.tryPublish(protocol.Draft{Type: "unknown"})))
	w.refused(refusal.Invalid, c.resolve(id, protocol.Draft{Type: "task"}, protocol.Draft{Type: "task", Payload: protocol.JSON(`{"n":"x"}`)}))
	w.expect(id, "claimed")
	same(w, "errors and facts", []int{c.shown().Errors, must(w.Stats(w.ctx)).Facts.Total}, []int{8, 1})
}
