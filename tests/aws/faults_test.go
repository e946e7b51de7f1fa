package aws

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"factbus/localstack/stack"
	. "factbus/tests/conformance/wire"
)

func intercept(t *testing.T, interceptor stack.Interceptor) {
	local.Intercept(interceptor)
	t.Cleanup(func() { local.Intercept(nil) })
}

// faults are the ways in which DynamoDB fails a write.
var faults = map[string]stack.Interceptor{
	"a lost answer": func(call *stack.Call, forward func()) {
		forward()
		call.Status = 0
	},
	"a transaction conflict": func(call *stack.Call, _ func()) {
		if len(call.Writes()) == 1 {
			call.Refuse("TransactionConflictException")
			return
		}
		call.Refuse("TransactionCanceledException", `"CancellationReasons":[{"Code":"None"},{"Code":"TransactionConflict"}]`)
	},
	"throttling": func(call *stack.Call, _ func()) { call.Refuse("ThrottlingException") },
	"a throttled transaction": func(call *stack.Call, _ func()) {
		if len(call.Writes()) == 1 {
			call.Refuse("ProvisionedThroughputExceededException")
			return
		}
		call.Refuse("TransactionCanceledException", `"CancellationReasons":[{"Code":"ThrottlingError"},{"Code":"None"}]`)
	},
}

func throttleAll(t *testing.T, function string) {
	intercept(t, func(call *stack.Call, forward func()) {
		if call.Function != function {
			forward()
			return
		}
		faults["throttling"](call, forward)
	})
}

func held(t *testing.T, c *Claw) []any {
	facts, _ := Call(t, "GET", "/claws/"+c.ID, nil).Want(t, 200).Obj()["held_fact_ids"].([]any)
	return facts
}

func TestEachStepOfATaskHappensOnceThoughItsFirstWriteFails(t *testing.T) {
	for name, fault := range faults {
		t.Run(name, func(t *testing.T) {
			ns, worker := Unique(), Connect(t, nil)
			var struck sync.Map
			intercept(t, func(call *stack.Call, forward func()) {
				if slices.Contains([]string{"publish", "claim", "renew", "resolve"}, call.Function) && call.Writes() != nil {
					if _, before := struck.LoadOrStore(call.Function, true); !before {
						fault(call, forward)
						return
					}
				}
				forward()
			})
			id := worker.Publish(ns, nil)
			Has(t, worker.Act("claim", id, nil).Want(t, 200).Obj(), Obj{"attempt": 1})
			worker.Act("renew", id, nil).Want(t, 200)
			worker.Act("resolve", id, Obj{"result_facts": []Obj{{"fact_type": ns}}}).Want(t, 200)
			Has(t, Fact(t, id), Obj{"state": "resolved", "attempt": 1})
			Query(t, "fact_type="+ns, 2)
			if _, ok := struck.Load("resolve"); !ok || len(held(t, worker)) != 0 {
				t.Errorf("the fault struck: %v; the worker still holds %v", ok, held(t, worker))
			}
		})
	}
}

func TestRacingClaimsHaveOneWinnerAmidFaults(t *testing.T) {
	const tasks, racers = 5, 4
	workers := make([]*Claw, racers)
	for i := range workers {
		workers[i] = Connect(t, Obj{"max_concurrent_claims": tasks})
	}
	all := slices.Collect(maps.Values(faults))
	intercept(t, func(call *stack.Call, forward func()) {
		if call.Function == "claim" && call.Writes() != nil && rand.N(2) == 0 {
			all[rand.N(len(all))](call, forward)
			return
		}
		forward()
	})
	for range tasks {
		id := workers[0].Publish(Unique(), nil)
		var race sync.WaitGroup
		statuses := make([]int, racers)
		for i, worker := range workers {
			race.Go(func() {
				for statuses[i] = 503; statuses[i] == 503; {
					statuses[i] = worker.Act("claim", id, nil).Status
				}
			})
		}
		race.Wait()
		if !slices.Equal(slices.Sorted(slices.Values(statuses)), []int{200, 409, 409, 409}) {
			t.Fatalf("the claims got %v", statuses)
		}
		Has(t, Fact(t, id), Obj{"attempt": 1, "claimed_by": workers[slices.Index(statuses, 200)].ID})
	}
	total := 0
	for _, worker := range workers {
		total += len(held(t, worker))
	}
	if total != tasks {
		t.Errorf("the workers' slots hold %d facts, want %d", total, tasks)
	}
}

func TestAThrottledReadIsFinished(t *testing.T) {
	worker := Connect(t, nil)
	id := worker.Publish(Unique(), nil)
	var struck atomic.Bool
	intercept(t, func(call *stack.Call, forward func()) {
		var read struct{ RequestItems json.RawMessage }
		if call.Function != "claim" || !bytes.Contains(call.Request, []byte(id)) || json.Unmarshal(call.Request, &read) != nil || struck.Swap(true) {
			forward()
			return
		}
		call.Status, call.Response = 200, []byte(`{"UnprocessedKeys":`+string(read.RequestItems)+`}`)
	})
	if worker.Act("claim", id, nil).Want(t, 200); !struck.Load() {
		t.Error("no read was throttled")
	}
}

func TestLastingThrottlingIsA503AndLosesNothing(t *testing.T) {
	worker := Connect(t, nil)
	id := worker.Publish(Unique(), nil)
	throttleAll(t, "claim")
	if reply := worker.Act("claim", id, nil).Want(t, 503); reply.Header.Get("Retry-After") == "" {
		t.Error("the 503 has no Retry-After")
	}
	local.Intercept(nil)
	Has(t, worker.Act("claim", id, nil).Want(t, 200).Obj(), Obj{"attempt": 1})
}
