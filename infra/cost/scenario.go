package main

import (
	"fmt"
	"strings"
	"time"

	"factbus/tests/conformance/wire"
)

const (
	smallPayload = 512
	largePayload = 90 << 10
	batchSize    = 10
	resultTTL    = 10 * time.Second // the least that a fact may have
)

// task is the three steps of one task.
type task struct {
	publish, claim, resolve cost
	id, resultID            any
}

func (t task) total() usage { return sum(t.publish.total(), t.claim.total(), t.resolve.total()) }

// report is all that a run measures.
type report struct {
	coldStarts                                    []time.Duration // in rising order
	plain, withResult, large, batched             task
	removal, resultExpiry, resultRemoval          cost
	connect, restHeartbeat, read, query           cost
	open, subscribe, heartbeat, hangUp, idleSweep cost
	reload                                        usage // of the audience, after a socket has come or gone
	next, renew, release, fail, vote, cancel      cost
}

func (r *run) scenario() *report {
	found := &report{idleSweep: r.step("sweeper", r.sweep)}
	publisher, _ := r.connect("code.review.done")
	worker, connect := r.connect("code.review.needed")
	for _, c := range []*claw{publisher, worker} {
		c.open()
		c.say("subscribe")
	}
	found.connect, found.hangUp, found.open, found.subscribe = connect, worker.hangUp(), worker.open(), worker.say("subscribe")
	found.heartbeat = worker.say("heartbeat")
	_, reloading := r.call("heartbeat", "POST", fmt.Sprint("/claws/", worker.who["claw_id"], "/heartbeat"), nil)
	_, found.restHeartbeat = r.call("heartbeat", "POST", fmt.Sprint("/claws/", publisher.who["claw_id"], "/heartbeat"), nil)
	found.reload = sum(reloading.fanOut, found.restHeartbeat.fanOut.times(-1))

	result := wire.Obj{"fact_type": "code.review.done", "payload": payload(smallPayload)}
	publisher.task(worker, smallPayload, result) // the first of a type also lists that type and its lane
	found.withResult = publisher.task(worker, smallPayload, wire.With(result, wire.Obj{"ttl_seconds": resultTTL.Seconds()}))
	expiry := time.Now().Add(resultTTL)
	found.plain = publisher.task(worker, smallPayload)
	_, found.read = r.call("query", "GET", fmt.Sprint("/facts/", found.plain.id), nil)
	_, found.query = r.call("query", "GET", "/facts?fact_type=code.review.needed&limit=1", nil)
	time.Sleep(time.Second)
	found.removal = r.sweepOf(found.plain.id)
	found.large = publisher.task(worker, largePayload)
	found.batched = publisher.batchOfTasks(worker)

	id, _ := publisher.publish(smallPayload)
	_, found.next = r.call("next", "POST", "/claims/next", worker.who)
	_, found.renew = worker.act("renew", id, "", nil)
	_, found.release = worker.act("release", id, "", nil)
	worker.act("claim", id, "", nil)
	_, found.fail = worker.act("fail", id, "", wire.Obj{"error": "the model timed out", "retry_after_seconds": 600})
	_, found.vote = worker.act("validate", id, "corroborate", nil)
	_, found.cancel = publisher.act("cancel", id, "", nil)

	time.Sleep(time.Until(expiry))
	found.resultExpiry = r.sweepOf(found.withResult.resultID)
	found.resultRemoval = r.sweepOf(found.withResult.resultID)
	return found
}

func payload(bytes int) wire.Obj {
	return wire.Obj{"diff": strings.Repeat("x", bytes-len(`{"diff":""}`))}
}

// request has a created_at, as the plugin's do, so the bus must look for an earlier copy.
func (c *claw) request(bytes int) wire.Obj {
	c.sent++
	return wire.With(c.who, wire.Obj{"fact_type": "code.review.needed", "semantic_kind": "request", "payload": payload(bytes), "created_at": c.sent})
}

func (c *claw) publish(bytes int) (id any, _ cost) {
	fact, published := c.call("publish", "POST", "/facts", c.request(bytes))
	return fact["fact_id"], published
}

func (c *claw) task(worker *claw, bytes int, results ...wire.Obj) (t task) {
	t.id, t.publish = c.publish(bytes)
	_, t.claim = worker.act("claim", t.id, "", nil)
	var receipt wire.Obj
	receipt, t.resolve = worker.act("resolve", t.id, "", wire.Obj{"result_facts": results})
	if ids, _ := receipt["result_fact_ids"].([]any); len(ids) > 0 {
		t.resultID = ids[0]
	}
	return t
}

func (c *claw) batchOfTasks(worker *claw) (t task) {
	batch := func(item func(i int) (path string, body wire.Obj)) (wire.Obj, cost) {
		requests := make([]wire.Obj, batchSize)
		for i := range requests {
			path, body := item(i)
			requests[i] = wire.Obj{"path": path, "body": body}
		}
		return c.call("batch", "POST", "/batch", wire.Obj{"requests": requests})
	}
	var published wire.Obj
	if published, t.publish = batch(func(int) (string, wire.Obj) { return "/facts", c.request(smallPayload) }); c.err != nil {
		return t
	}
	each := func(verb string) cost {
		_, done := batch(func(i int) (string, wire.Obj) {
			fact := published["responses"].([]any)[i].(wire.Obj)["body"].(wire.Obj)
			return fmt.Sprint("/facts/", fact["fact_id"], "/", verb), worker.who
		})
		return done
	}
	t.claim, t.resolve = each("claim"), each("resolve")
	return t
}
