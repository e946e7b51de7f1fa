package bus_test

import (
	"slices"
	"testing"
	"time"

	"factbus/shared/protocol"
)

// plugin behaves as the OpenClaw plugin does: a model run for each fact_available, three at a
// time, one claim slot, and a fact ignored for five minutes after a run on it.
type plugin struct {
	sockets []*claw // the last one claims
	work    time.Duration
	runs    []*run
	ignored map[string]time.Time
	offers  int
}

type run struct {
	fact    string
	age     time.Duration
	claimed bool
}

// tick is one second of the plugin's life.
func (p *plugin) tick(w *world) {
	const thinking = 5 * time.Second
	for _, socket := range p.sockets {
		for _, id := range socket.heard(protocol.FactAvailable) {
			p.offers++
			if len(p.runs) < 3 && !w.now().Before(p.ignored[id]) && !slices.ContainsFunc(p.runs, func(r *run) bool { return r.fact == id }) {
				p.runs = append(p.runs, &run{fact: id})
			}
		}
	}
	actor := p.sockets[len(p.sockets)-1]
	p.runs = slices.DeleteFunc(p.runs, func(r *run) (over bool) {
		switch r.age += time.Second; {
		case r.age == thinking:
			r.claimed = actor.claim(r.fact) == nil
		case r.claimed && r.age == thinking+p.work:
			w.ok(actor.resolve(r.fact))
			r.claimed = false
		case !r.claimed && r.age > thinking:
			p.ignored[r.fact], over = w.now().Add(5*time.Minute), true
		}
		return over
	})
}

func newPlugin(w *world, claws int, work time.Duration) *plugin {
	p := &plugin{work: work, ignored: map[string]time.Time{}}
	for range claws {
		p.sockets = append(p.sockets, w.connect(1, "task").listening())
	}
	return p
}

// runUntilDone publishes tasks at once, and fails unless the plugins resolve them all.
func runUntilDone(w *world, tasks int, plugins ...*plugin) {
	w.t.Helper()
	publisher := w.connect(1)
	var open []string
	for range tasks {
		open = append(open, publisher.task())
	}
	for second := 0; len(open) > 0; second++ {
		for _, p := range plugins {
			p.tick(w)
		}
		if w.pass(time.Second); second%60 > 0 {
			continue
		}
		open = slices.DeleteFunc(open, func(id string) bool {
			state := w.fact(id).State
			if state == protocol.Dead || second > 6*3600 {
				w.t.Fatalf("after %d s a task is %s, with %d still open", second, state, len(open))
			}
			return state == protocol.Resolved
		})
	}
}

func TestThePluginFinishesTwentyTasksGivenAtOnce(t *testing.T) {
	t.Parallel()
	inBothHomes(t, func(t *testing.T, home ...func(*world)) {
		for _, work := range []time.Duration{2 * time.Second, 40 * time.Second, 280 * time.Second} {
			for claws := 1; claws <= 2; claws++ { // on today's OpenClaw it registers twice
				w := newWorld(t, home...)
				runUntilDone(w, 20, newPlugin(w, claws, work))
			}
		}
	})
}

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
			var plugins []*plugin
			for range 8 {
				plugins = append(plugins, newPlugin(w, 1, work))
			}
			runUntilDone(w, 100, plugins...)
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
