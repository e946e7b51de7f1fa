package conformance

import (
	"testing"
	"time"

	. "factbus/tests/conformance/wire"
)

// A worker is a claw with a socket on which it is assigned tasks, and makes its writes.
type worker struct {
	*Claw
	*Socket
	calls float64
}

func startWorker(t *testing.T, capability string) *worker {
	t.Helper()
	c := Connect(t, Obj{"capability_offer": []string{capability}})
	socket, err := Dial(t, c.ID)
	if err != nil {
		t.Fatal(err)
	}
	socket.Send(Obj{"action": "work", "token": "wrong"})
	socket.Frame("code", "bad_token")
	socket.Send(Obj{"action": "work", "token": c.Token})
	socket.Frame("status", "working")
	return &worker{Claw: c, Socket: socket}
}

// call makes a write on a fact by frame, and returns the body of its answer.
func (w *worker) call(verb, id string, fields Obj, status int) Obj {
	w.T.Helper()
	w.calls++
	w.Send(Obj{"action": "call", "id": w.calls, "path": "/facts/" + id + "/" + verb, "body": With(Obj{"claw_id": w.ID, "token": w.Token}, fields)})
	answer := w.Take(Patience(), func(frame Obj) bool { return frame["answer_to"] == w.calls })
	Has(w.T, answer, Obj{"status_code": status})
	body, _ := answer["body"].(Obj)
	return body
}

func needs(capability string) Obj {
	return Obj{"semantic_kind": "request", "need_capabilities": []string{capability}}
}

func TestAWorkerIsAssignedATaskAndItsResolveBringsTheNext(t *testing.T) {
	t.Parallel()
	ns, caller := Unique(), Connect(t, nil)
	w := startWorker(t, ns)
	first := caller.Publish(ns, needs(ns))
	Has(t, w.Event("fact_assigned", first)["fact"], Obj{"state": "claimed", "claimed_by": w.ID, "attempt": 1})
	w.call("resolve", first, Obj{"token": "wrong"}, 403)

	// A feed that lags, or a sweep, may fill the slot before the resolve has looked. The task then comes on the socket.
	for range 15 {
		second := caller.Publish(ns, needs(ns))
		w.NoEvent("fact_assigned", second)
		assigned := Obj{"fact_id": second, "claimed_by": w.ID, "attempt": 1}
		next, _ := w.call("resolve", first, Obj{"next": true}, 200)["next"].(Obj)
		if next == nil {
			Has(t, w.Event("fact_assigned", second)["fact"], assigned)
			first = second
			continue
		}
		Has(t, next["fact"], assigned)
		repeated, _ := w.call("resolve", first, Obj{"next": true}, 200)["next"].(Obj)
		Has(t, repeated["fact"], assigned)
		w.NoEvent("fact_available", second)
		return
	}
	t.Error("no resolve brought the next task")
}

func TestAThrottledWorkerRestsUntilItIsReady(t *testing.T) {
	t.Parallel()
	ns := Unique()
	w := startWorker(t, ns)
	id := Connect(t, nil).Publish(ns, With(needs(ns), Obj{"max_attempts": 1}))
	w.Event("fact_assigned", id)
	rest, _ := w.call("fail", id, Obj{"outcome": "throttled", "retry_after_seconds": 1}, 200)["rest_seconds"].(float64)
	if rest != 1 {
		t.Errorf("it was told to rest for %v s", rest)
	}
	if w.Take(time.Second, About("fact_assigned", id)) == nil { // a sweep may come as the rest ends
		w.Send(Obj{"action": "ready", "token": w.Token})
		w.EventWith(0, "fact_assigned", id, "attempt", 2.0)
	}
	w.call("resolve", id, Obj{"attempt": 2}, 200)
	if attempts, _ := Fact(t, id)["attempts"].([]any); len(attempts) != 2 {
		t.Errorf("its attempts are %v", attempts)
	}
}

func TestAWorkerThatStopsGetsNoMoreAndMayFinish(t *testing.T) {
	t.Parallel()
	ns, caller := Unique(), Connect(t, nil)
	w := startWorker(t, ns)
	held := caller.Publish(ns, needs(ns))
	w.Event("fact_assigned", held)
	w.Send(Obj{"action": "stop_work", "token": w.Token})
	for end := time.Now().Add(Patience()); Call(t, "GET", "/capabilities/"+ns, nil).Status != 404; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatal("the worker still counts as live")
		}
	}
	later := caller.Publish(ns, needs(ns))
	if next := w.call("resolve", held, Obj{"next": true}, 200)["next"]; next != nil {
		t.Errorf("it was assigned %v", next)
	}
	startWorker(t, ns).Event("fact_assigned", later)
}
