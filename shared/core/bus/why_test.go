package bus_test

import (
	"testing"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

func (w *world) why(id string) protocol.Why {
	w.pass(2 * time.Second) // for the indexes
	return must(w.Why(w.ctx, id))
}

func TestWhyNamesTheGateThatKeepsAnEventFromAClaw(t *testing.T) {
	t.Parallel()
	for want, filter := range map[protocol.Obstacle]protocol.Filter{
		"":                      {TypePatterns: []string{"ta*"}},
		protocol.NoInterest:     {CapabilityOffer: []string{"other"}, MinConfidence: 1},
		protocol.PriorityGate:   {PriorityRange: []int{0, 1}},
		protocol.RankGate:       {MinRank: new(1)},
		protocol.ConfidenceGate: {MinConfidence: 0.9},
		protocol.SubjectGate:    {SubjectKeyPatterns: []string{"host/*"}},
		protocol.ModeGate:       {Modes: []protocol.Mode{protocol.Broadcast}},
		protocol.KindGate:       {Kinds: []protocol.Kind{protocol.Signal}},
	} {
		w := newWorld(t)
		c := w.connectWith(1, filter).listening()
		id := w.connect(1, "none").publish(protocol.Draft{Type: "task", Kind: protocol.Request, Confidence: new(0.5), SubjectKey: "db/1"})
		why := w.why(id)
		same(w, "the nearest claw's obstacle", why.Claws[0].Obstacle, want)
		same(w, "stranded by "+string(want), why.Cause == protocol.Stranded, want != "")
		same(w, "told despite "+string(want), len(c.heard(protocol.FactAvailable)) > 0, want == "")
	}
}

func TestWhyFollowsTheFleet(t *testing.T) {
	t.Parallel()
	inBothHomes(t, func(t *testing.T, home ...func(*world)) {
		w := newWorld(t, home...)
		publisher := w.connect(1)
		id := publisher.publish(protocol.Draft{Type: "task", TTLSeconds: new(3600.0)})
		expect := func(cause protocol.Cause, nearest protocol.Obstacle) {
			t.Helper()
			why := w.why(id)
			same[any](w, "why", []any{why.Cause, why.Claws[0].Obstacle}, []any{cause, nearest})
		}
		expect(protocol.Stranded, protocol.NotListening)

		worker := w.connect(1, "task")
		expect(protocol.Unclaimed, "")
		other := publisher.task()
		w.ok(worker.claim(other))
		expect(protocol.AllBusy, protocol.NoFreeSlot)
		same(w, "held", must(w.Claw(w.ctx, worker.ClawID)).HeldIDs, []string{other})
		same(w, "the claimed one", w.why(other).Cause, protocol.NotWaiting)

		w.ok(worker.resolve(other))
		must(w.Isolate(w.ctx, worker.ClawID))
		expect(protocol.Stranded, protocol.ClawIsolated)
		must(w.Restore(w.ctx, worker.ClawID))
		w.pass(5 * time.Minute)
		expect(protocol.Stranded, protocol.ClawOffline)

		worker.listening()
		must(w.Hear(w.ctx, worker.session, []byte(`{"action":"update_filter","filter":{"min_epistemic_rank":2}}`)))
		expect(protocol.Stranded, protocol.RankGate)
		w.refused(refusal.NotFound, errorOf(w.Why(w.ctx, "missing")))
	})
}

func TestWhyAFactIsHeldBack(t *testing.T) {
	t.Parallel()
	w := newWorld(t, paced)
	c := w.connect(1, "task").listening()
	input := c.task()
	same(w, "offered to", w.why(input).OfferedTo, c.ClawID)
	same(w, "an offer", w.why(input).Cause, protocol.Offered)

	join := w.why(c.publish(protocol.Draft{Type: "join", After: []string{input}}))
	same[any](w, "a join", []any{join.Cause, join.Awaits}, []any{protocol.AwaitsInputs, []string{input}})

	delayed := w.why(c.publish(protocol.Draft{Type: "later", DelaySeconds: 60}))
	same[any](w, "a delay", []any{delayed.Cause, int64(delayed.Until) - w.now().Unix()}, []any{protocol.Delayed, 58})

	w.ok(c.claim(input))
	w.ok(c.fail(input))
	same(w, "a failure", must(w.Why(w.ctx, input)).Cause, protocol.AwaitsRetry)
	same(w, "a broadcast", w.why(c.publish(protocol.Draft{Type: "news", Mode: protocol.Broadcast})).Cause, protocol.NoTask)
}
