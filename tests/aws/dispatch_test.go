package aws

import (
	"bytes"
	"context"
	"sync/atomic"
	"testing"
	"time"

	"factbus/localstack/stack"
	"factbus/shared/client"
	"factbus/shared/protocol"
	"factbus/shared/worker"
	. "factbus/tests/conformance/wire"
	"factbus/tests/harness/drive"
)

func clientWith(t *testing.T, key string) *client.Client {
	bus, err := client.New(local.URL, key)
	if err != nil {
		t.Fatal(err)
	}
	return bus
}

// Each function has only some permissions, and the stack fails the run if one makes a call that it may not.
func TestNestedTasksFinishInOneSlotUnderALimit(t *testing.T) {
	ns, bus, admin := Unique(), clientWith(t, local.AgentKey), clientWith(t, local.AdminKey)
	setLimit := func(r protocol.LimitRequest) {
		if _, err := admin.SetLimit(t.Context(), ns, r); err != nil {
			t.Fatal(err)
		}
	}
	caller := Connect(t, nil)
	ask := func(parent string) string {
		return caller.Publish(ns, Obj{"semantic_kind": "request", "need_capabilities": []string{ns}, "parent_fact_id": parent, "group": "g"})
	}
	setLimit(protocol.LimitRequest{Concurrency: new(1), PerGroup: new(1), Rate: new(20.0), Paused: new(true)})
	drive.Work(t, bus, ns, 1, func(ctx context.Context, task *worker.Task) (_ protocol.JSON, err error) {
		if task.CausationDepth < 2 {
			_, err = task.Bus.Ended(ctx, ask(task.ID))
		}
		return protocol.JSON(`{}`), err
	})
	tasks := []string{ask(""), ask("")}
	Has(t, Call(t, "GET", "/facts/"+tasks[0]+"/why", nil).Obj(), Obj{"cause": "paused"})
	setLimit(protocol.LimitRequest{Paused: new(false)})
	for _, id := range tasks {
		Has(t, Call(t, "GET", "/facts/"+id+"?wait_seconds=20", nil).Obj(), Obj{"state": "resolved", "attempt": 1})
	}
	setLimit(protocol.LimitRequest{Concurrency: new(0), PerGroup: new(0), Rate: new(0.0)})
	if limits := Call(t, "GET", "/limits", nil).Want(t, 200).Body; string(bytes.TrimSpace(limits)) != "[]" {
		t.Errorf("the limits are %s", limits)
	}
}

func TestANewWorkerFindsATaskThatTheIndexShowsLate(t *testing.T) {
	ns, s := Unique(), stack.For(t, stack.Options{NoSweeper: true})
	t.Setenv("FACTBUS_URL", s.BusURL(s.AgentKey))
	c := Connect(t, Types(ns))
	events := c.Subscribe()
	id := c.Publish(ns, Obj{"semantic_kind": "request"})
	events.Event("fact_available", id) // so the fan-out has been, and has found no worker
	events.Close()
	socket, err := Dial(t, c.ID)
	if err != nil {
		t.Fatal(err)
	}
	var hidden atomic.Bool
	time.Sleep(2 * time.Second) // for the subscriber's own second look to be over
	s.Intercept(func(call *stack.Call, forward func()) {
		forward()
		if call.Function == "socket-frame" && call.Operation == "Query" && bytes.Contains(call.Response, []byte(id)) && hidden.CompareAndSwap(false, true) {
			call.Response = []byte(`{"Items":[]}`)
		}
	})
	socket.Send(Obj{"action": "work", "token": c.Token})
	socket.Event("fact_assigned", id)
	if !hidden.Load() {
		t.Error("the task was never hidden")
	}
}
