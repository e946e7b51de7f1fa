package conformance

import (
	"testing"
	"time"

	. "factbus/tests/conformance/wire"
)

// The cases in this file cover leases, retries, joins and the rest of durable work.

func next(c *Claw) Reply {
	return Call(c.T, "POST", "/claims/next", Obj{"claw_id": c.ID, "token": c.Token, "wait_seconds": 2})
}

func TestWorkIdempotencyKey(t *testing.T) {
	t.Parallel()
	ns, c := Unique(), Connect(t, nil)
	fields := Obj{"idempotency_key": ns, "payload": Obj{"pr": 1}}
	id := c.Publish(ns, fields)
	// A publisher that restarts has a new claw id and the same key.
	Has(t, Connect(t, nil).TryPublish(ns, fields).Want(t, 200).Obj(), Obj{"fact_id": id})
	c.TryPublish(ns, With(fields, Obj{"payload": Obj{"pr": 2}})).Want(t, 409)
}

func TestWorkNextTakesTheMostUrgent(t *testing.T) {
	t.Parallel()
	ns := Unique()
	publisher, worker := Connect(t, nil), Connect(t, With(Types(ns), Obj{"max_concurrent_claims": 5}))
	late, soon := publisher.Publish(ns, Obj{"priority": 6}), publisher.Publish(ns, Obj{"priority": 0})
	Query(t, "fact_type="+ns, 2)
	for _, id := range []string{soon, late} {
		Has(t, next(worker).Want(t, 200).Obj()["fact"], Obj{"fact_id": id, "claimed_by": worker.ID})
	}
	next(worker).Want(t, 204)
}

func TestWorkFailuresEndAsADeadLetter(t *testing.T) {
	t.Parallel()
	c := Connect(t, nil)
	id := c.Publish(Unique(), Obj{"max_attempts": 2})
	for attempt, state := range []string{"published", "dead"} {
		Has(t, c.Act("claim", id, nil).Want(t, 200).Obj(), Obj{"attempt": attempt + 1})
		c.Act("fail", id, Obj{"error": "model timed out", "retry_after_seconds": 0}).Want(t, 200)
		Has(t, Fact(t, id), Obj{"state": state, "last_error": "model timed out"})
	}
}

func TestWorkALapsedLeaseIsFenced(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for a timer")
	}
	t.Parallel()
	ns := Unique()
	stalled, other := Connect(t, nil), Connect(t, Types(ns))
	events := other.Subscribe()
	id := other.Publish(ns, nil)
	events.Event("fact_available", id)
	stalled.Act("claim", id, Obj{"lease_seconds": 3}).Want(t, 200)
	events.EventWith(3*time.Second, "fact_available", id, "attempt", 1.0)
	Has(t, other.Act("claim", id, nil).Want(t, 200).Obj(), Obj{"attempt": 2})
	stalled.Act("renew", id, nil).Want(t, 409)
	stalled.Act("resolve", id, nil).Want(t, 409)
	other.Act("resolve", id, Obj{"attempt": 1}).Want(t, 409)
	other.Act("resolve", id, Obj{"attempt": 2}).Want(t, 200)
}

func TestWorkAFreedSlotBringsTheNextOffer(t *testing.T) {
	t.Parallel()
	ns := Unique()
	publisher, worker := Connect(t, nil), Connect(t, Types(ns))
	events := worker.Subscribe()
	request := Obj{"semantic_kind": "request"}
	first, second := publisher.Publish(ns, request), publisher.Publish(ns, request)
	events.Event("fact_available", second)
	Query(t, "fact_type="+ns, 2)
	worker.Act("claim", first, nil).Want(t, 200)
	worker.Act("claim", second, nil).Want(t, 409)
	worker.Act("resolve", first, nil).Want(t, 200)
	events.Event("fact_available", second)
}

func TestWorkJoinWaitsForAllItsInputs(t *testing.T) {
	t.Parallel()
	ns := Unique()
	c := Connect(t, With(Types(ns), Obj{"max_concurrent_claims": 5}))
	events := c.Subscribe()
	inputs := []string{c.Publish(Unique(), nil), c.Publish(Unique(), nil)}
	join := c.Publish(ns, Obj{"after": inputs})
	for _, id := range inputs {
		events.NoEvent("fact_available", join)
		c.Act("claim", join, nil).Want(t, 409)
		c.Act("claim", id, nil).Want(t, 200)
		c.Act("resolve", id, nil).Want(t, 200)
	}
	events.Event("fact_available", join)
	c.Act("claim", join, nil).Want(t, 200)
}

func TestWorkBatchAnswersEachRequest(t *testing.T) {
	t.Parallel()
	ns, c := Unique(), Connect(t, nil)
	fact := Obj{"fact_type": ns, "source_claw_id": c.ID, "token": c.Token}
	requests := []Obj{
		{"path": "/facts", "body": fact},
		{"path": "/facts", "body": With(fact, Obj{"token": ""})},
		{"path": "/facts/" + Unique() + "/claim", "body": Obj{"claw_id": c.ID, "token": c.Token}},
	}
	responses, _ := Call(t, "POST", "/batch", Obj{"requests": requests}).Want(t, 200).Obj()["responses"].([]any)
	if len(responses) != len(requests) {
		t.Fatalf("%d responses to %d requests", len(responses), len(requests))
	}
	for i, status := range []int{201, 403, 404} {
		Has(t, responses[i], Obj{"status": status})
	}
	Query(t, "fact_type="+ns, 1)
}

func TestWorkAWaitEndsWithTheFact(t *testing.T) {
	t.Parallel()
	ns, c := Unique(), Connect(t, nil)
	parent := c.Publish(ns, Obj{"max_depth": 1})
	child := c.Publish(ns, Obj{"parent_fact_id": parent, "max_depth": 16})
	c.TryPublish(ns, Obj{"parent_fact_id": child}).Want(t, 422)
	Query(t, "fact_type="+ns, 2)
	waited := make(chan Reply)
	go func() { waited <- Call(t, "GET", "/facts/"+child+"?wait_seconds=20", nil) }()
	Connect(t, nil).Act("cancel", parent, nil).Want(t, 409)
	c.Act("cancel", parent, nil).Want(t, 200)
	Has(t, (<-waited).Want(t, 200).Obj(), Obj{"state": "dead", "dead_reason": "cancelled"})
	if tree := Call(t, "GET", "/facts/"+parent+"/tree", nil).Want(t, 200).List(); len(tree) != 2 || tree[1]["fact_id"] != child {
		t.Errorf("the tree is %v", tree)
	}
}
