package bus_test

import (
	"testing"
	"time"

	"factbus/shared/protocol"
)

func TestOnlyAPluginWithInterestsIsPaced(t *testing.T) {
	w := newWorld(t)
	plain, pacedPlugin := w.connect(1, "task").listening(), w.gateway(shortWork)
	observer := w.gateway(shortWork, func(g *gateway) { g.config.CapabilityOffer, g.config.TypePatterns = []string{}, []string{} })
	w.tasks(5)
	var told []int
	for _, c := range []*claw{plain, observer.claws[0].claw, pacedPlugin.claws[0].claw} {
		told = append(told, len(c.heard(protocol.FactAvailable)))
	}
	same(w, "told", told, []int{5, 5, 1})
}

func TestATaskThatWillNotWakeThePluginTakesNoOfferAndSaysWhy(t *testing.T) {
	w := newWorld(t)
	g := w.gateway(shortWork, oneClaw, func(g *gateway) { g.config.DomainInterests = []string{"code"} })
	publisher, code := w.connect(1), []string{"code"}
	for obstacle, id := range map[protocol.Obstacle]string{
		"domain_interests":   publisher.publish(protocol.Draft{Type: "task"}),
		"fact_type_patterns": publisher.publish(protocol.Draft{Type: "other", DomainTags: code}),
		"capability_offer":   publisher.publish(protocol.Draft{Type: "task", DomainTags: code, NeedCapabilities: []string{"rust"}}),
		"own_task":           g.tools().publish(protocol.Draft{Type: "task", DomainTags: code}),
	} {
		why := w.why(id)
		same(w, "why", []any{why.Cause, why.Claws[0].Obstacle}, []any{protocol.Stranded, obstacle})
	}
	finishes(w, []string{publisher.publish(protocol.Draft{Type: "task", DomainTags: code})}, 6, 1, g)
	same(w, "tasks that it can sense, and its offer", g.offers, 4)
}

func TestAGatewayIsBusyWhenItsSecondClawIs(t *testing.T) {
	w := newWorld(t)
	g := w.gateway(time.Minute)
	w.tasks(1)
	g.tick()
	g.tick()
	same(w, "cause", w.why(w.tasks(1)[0]).Cause, protocol.AllBusy)
}

func TestGroupsTakeTurnsAtThePlugin(t *testing.T) {
	w := newWorld(t)
	g, publisher := w.gateway(shortWork), w.connect(1)
	for range 10 {
		publisher.publish(protocol.Draft{Type: "task", Group: "bulk"})
	}
	g.tick()
	if _, runs := runUntilDone(w, []string{publisher.publish(protocol.Draft{Type: "task", Group: "single"})}, g); runs > 4 {
		t.Errorf("a group's one task waited for %d runs", runs)
	}
}

func TestAWorkerIsNotAssignedTheTaskThatThePluginIsAboutToClaim(t *testing.T) {
	w := newWorld(t)
	g, tasks := w.gateway(shortWork), w.tasks(1)
	g.tick()
	worker := w.connect(1, "task")
	session := must(w.OpenSession(w.ctx, "socket", worker.ClawID))
	w.ok(w.CatchUp(w.ctx, must(w.Work(w.ctx, session, worker.Token, nil, nil))))
	w.expect(tasks[0], "published")
	finishes(w, tasks, 6, 1, g)
}
