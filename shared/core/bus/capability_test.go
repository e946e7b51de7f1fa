package bus_test

import (
	"testing"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

func TestOnlyALiveClawOffersACapability(t *testing.T) {
	inBothHomes(t, func(t *testing.T, home ...func(*world)) {
		w := newWorld(t, home...)
		reviews := protocol.Filter{CapabilityOffer: []string{"review"}}
		w.connect(1)
		first := w.connectWith(1, reviews)
		w.pass(2 * time.Second)
		offerer := func() string { return must(w.Offering(w.ctx, "review")).ID }
		same(w, "the only one", offerer(), first.ClawID)
		w.refused(refusal.NotFound, errorOf(w.Offering(w.ctx, "write")))

		second := w.connectWith(1, reviews)
		must(w.Isolate(w.ctx, first.ClawID))
		w.pass(2 * time.Second)
		same(w, "in place of an isolated one", offerer(), second.ClawID)
		w.jump(4 * time.Minute)
		w.refused(refusal.NotFound, errorOf(w.Offering(w.ctx, "review")))
	})
}
