package bus_test

import (
	"testing"
	"time"

	"factbus/shared/protocol"
)

// watcher borrows a claw's ways of listening. It has no credentials.
func (w *world) watcher(subscribe string) *claw {
	c := &claw{w: w, session: must(w.OpenSession(w.ctx, "watcher "+subscribe, protocol.Watcher))}
	if must(w.Hear(w.ctx, c.session, []byte(subscribe))) != nil {
		w.t.Fatalf("a watcher is to get a catch-up")
	}
	return c
}

func TestAWatcherHearsOfEveryChange(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	all := w.watcher(`{"action":"subscribe"}`)
	narrow := w.watcher(`{"action":"subscribe","filter":{"fact_type_patterns":["later"]}}`)
	c := w.connect(1, "task")
	id, later := c.task(), c.publish(protocol.Draft{Type: "later", DelaySeconds: 600})
	w.ok(c.claim(id))
	w.ok(c.renew(id, "half way"))
	w.ok(c.fail(id))
	for _, eventType := range []protocol.EventType{protocol.FactAvailable, protocol.FactClaimed, protocol.FactProgress} {
		same(w, string(eventType), all.heard(eventType), []string{id})
		same(w, "outside the filter", len(narrow.heard(eventType)), 0)
	}
	same(w, "what no claw hears", all.heard(protocol.FactChanged), []string{later, id})
	same(w, "inside the filter", narrow.heard(protocol.FactChanged), []string{later})

	must(w.Disconnect(w.ctx, c.Credentials))
	var transitions []any
	for _, event := range all.events(protocol.ClawStateChanged) {
		transitions = append(transitions, event.Detail.(map[string]any)["new_state"])
	}
	same(w, "the claw's states", transitions, []any{"active", "offline", ""})
}

func TestAWatcherIsNoWorker(t *testing.T) {
	t.Parallel()
	for _, dispatch := range [][]func(*world){nil, {paced}} {
		w := newWorld(t, dispatch...)
		watcher := w.watcher(`{"action":"subscribe","filter":{"fact_type_patterns":["task"]}}`)
		id := w.connect(1, "none").task()
		same(w, "the cause", w.why(id).Cause, protocol.Stranded)
		same(w, "connected claws", must(w.Stats(w.ctx)).Claws.Connected, 0)

		worker := w.connect(1, "task").listening()
		w.pass(3 * time.Minute)
		same(w, "the worker got offers", len(worker.heard(protocol.FactAvailable)) > 0, true)
		same(w, "the watcher heard once", watcher.heard(protocol.FactAvailable), []string{id})
	}
}
