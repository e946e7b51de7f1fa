package bus_test

import (
	"testing"
	"time"

	"factbus/shared/protocol"
)

func TestOffersStartWithTheMostUrgentAndMoveOn(t *testing.T) {
	w := newWorld(t)
	worker := w.connect(1, "task").listening()
	task := func(priority int) string {
		return worker.publish(protocol.Draft{Type: "task", Priority: &priority, TTLSeconds: new(1000.0)})
	}
	held, late, soon := task(3), task(5), task(1)
	w.ok(worker.claim(held))
	worker.heard(protocol.FactAvailable)
	w.pass(100 * time.Second)
	same(w, "while full", worker.heard(protocol.FactAvailable), nil)
	w.ok(worker.resolve(held))
	for _, want := range []string{soon, late, soon} {
		same(w, "offer", worker.heard(protocol.FactAvailable), []string{want})
		w.pass(65 * time.Second)
	}
}

func paced(w *world) { w.config.Policy.Paced = true }

func TestPacedDispatchWakesFewModels(t *testing.T) {
	t.Parallel()
	inBothHomes(t, func(t *testing.T, home ...func(*world)) {
		for _, work := range []time.Duration{2 * time.Second, 120 * time.Second} {
			w := newWorld(t, append(home, paced)...)
			mute := []*claw{w.connect(1, "task").listening(), w.connect(1, "task").listening()}
			observer := w.connect(1).listening()
			var plugins []*gateway
			for range 8 {
				plugins = append(plugins, w.gateway(work, unrecognised, oneClaw))
			}
			runUntilDone(w, w.tasks(100), plugins...)
			offers := len(mute[0].heard(protocol.FactAvailable)) + len(mute[1].heard(protocol.FactAvailable))
			for _, p := range plugins {
				offers += p.offers
			}
			if told := len(observer.heard(protocol.FactAvailable)); offers > 120 || told < 100 {
				t.Errorf("100 tasks took %d offers, and the observer was told of %d", offers, told)
			}
			t.Logf("tasks of %v took %d offers", work, offers)
		}
	})
}

func TestPacedDispatchPrefersTheBestFitAndEqualsTakeTurns(t *testing.T) {
	w := newWorld(t, paced)
	skilled := protocol.Filter{CapabilityOffer: []string{"go"}}
	byType, first, second := w.connect(1, "task").listening(), w.connectWith(1, skilled).listening(), w.connectWith(1, skilled).listening()
	offered := map[*claw]int{}
	for range 6 {
		id := byType.publish(protocol.Draft{Type: "task", NeedCapabilities: []string{"go"}})
		for _, c := range []*claw{byType, first, second} {
			if len(c.heard(protocol.FactAvailable)) > 0 {
				offered[c]++
				c.finish(id)
			}
		}
	}
	same(w, "offers", []int{offered[byType], offered[first], offered[second]}, []int{0, 3, 3})
}
