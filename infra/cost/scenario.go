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
	ids, resultIDs          []any
}

func (t task) total() usage { return sum(t.publish.total(), t.claim.total(), t.resolve.total()) }

// report is all that a run measures.
type report struct {
	coldStarts                                    []time.Duration // in rising order
	plain, withResult, large, batched, assigned   task
	removal, resultExpiry, resultRemoval          cost // of a batch's facts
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
	publisher.task(worker, smallPayload, result) // the first of a type also lists that type and its queue
	found.withResult = publisher.task(worker, smallPayload, result)
	found.plain = publisher.task(worker, smallPayload)
	_, found.read = r.call("query", "GET", fmt.Sprint("/facts/", found.plain.ids[0]), nil)
	_, found.query = r.call("query", "GET", "/facts?fact_type=code.review.needed&limit=1", nil)
	found.large = publisher.task(worker, largePayload)
	found.batched = publisher.batchOfTasks(worker)
	r.housekeeping(found, publisher, worker, wire.With(result, wire.Obj{"ttl_seconds": resultTTL.Seconds()}))

	id, _ := publisher.publish(smallPayload)
	_, found.next = r.call("next", "POST", "/claims/next", worker.who)
	_, found.renew = worker.act("renew", id, "", nil)
	_, found.release = worker.act("release", id, "", nil)
	worker.act("claim", id, "", nil)
	_, found.fail = worker.act("fail", id, "", wire.Obj{"error": "the model timed out", "retry_after_seconds": 600})
	_, found.vote = worker.act("validate", id, "corroborate", nil)
	_, found.cancel = publisher.act("cancel", id, "", nil)

	worker.send(wire.Obj{"action": "work", "token": worker.who["token"]})
	publisher.trip(worker, result) // which lists the queue
	found.assigned = publisher.trip(worker, result)
	return found
}

// housekeeping has the sweeper find a batch of facts at a time, as it would at ten tasks a minute.
func (r *run) housekeeping(found *report, publisher, worker *claw, result wire.Obj) {
	time.Sleep(coolOff)
	r.step("sweeper", r.sweep) // the earlier facts would share the measured commit
	done := publisher.batchOfTasks(worker, result)
	expiry := time.Now().Add(resultTTL)
	time.Sleep(coolOff)
	found.removal = r.sweepOf(done.ids)
	time.Sleep(time.Until(expiry))
	found.resultExpiry = r.sweepOf(done.resultIDs)
	found.resultRemoval = r.sweepOf(done.resultIDs)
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
	var id any
	id, t.publish = c.publish(bytes)
	_, t.claim = worker.act("claim", id, "", nil)
	_, t.resolve = worker.act("resolve", id, "", wire.Obj{"result_facts": results})
	t.ids = []any{id}
	return t
}

func (c *claw) batchOfTasks(worker *claw, results ...wire.Obj) (t task) {
	var published, resolved []wire.Obj
	published, t.publish = c.batch(batchSize, func(int) (string, wire.Obj) { return "/facts", c.request(smallPayload) })
	for _, fact := range published {
		t.ids = append(t.ids, fact["fact_id"])
	}
	each := func(verb string, body wire.Obj) ([]wire.Obj, cost) {
		return c.batch(len(t.ids), func(i int) (string, wire.Obj) { return fmt.Sprint("/facts/", t.ids[i], "/", verb), body })
	}
	_, t.claim = each("claim", worker.who)
	resolved, t.resolve = each("resolve", wire.With(worker.who, wire.Obj{"result_facts": results}))
	for _, receipt := range resolved {
		ids, _ := receipt["result_fact_ids"].([]any)
		t.resultIDs = append(t.resultIDs, ids...)
	}
	return t
}

func (r *run) batch(count int, item func(i int) (path string, body wire.Obj)) (answers []wire.Obj, _ cost) {
	requests := make([]wire.Obj, count)
	for i := range requests {
		path, body := item(i)
		requests[i] = wire.Obj{"path": path, "body": body}
	}
	answer, c := r.call("batch", "POST", "/batch", wire.Obj{"requests": requests})
	responses, _ := answer["responses"].([]any) // none after an error
	for _, response := range responses {
		answers = append(answers, response.(wire.Obj)["body"].(wire.Obj))
	}
	return answers, c
}
