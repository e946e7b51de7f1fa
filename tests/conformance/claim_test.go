package conformance

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "factbus/tests/conformance/wire"
)

// race runs n calls at once and counts those answered 200.
func race(t *testing.T, n int, call func(i int) Reply) int {
	var wg sync.WaitGroup
	var won atomic.Int32
	for i := range n {
		wg.Go(func() {
			switch r := call(i); r.Status {
			case 200:
				won.Add(1)
			case 409:
			default:
				t.Errorf("status %d, want 200 or 409: %s", r.Status, r.Body)
			}
		})
	}
	wg.Wait()
	return int(won.Load())
}

func TestOneClaimWins(t *testing.T) {
	t.Parallel()
	publisher := Connect(t, nil)
	var claws []*Claw
	for range 12 {
		claws = append(claws, Connect(t, Obj{"max_concurrent_claims": 10}))
	}
	for range 5 {
		id := publisher.Publish(Unique(), nil)
		if won := race(t, len(claws), func(i int) Reply { return claws[i].Act("claim", id, nil) }); won != 1 {
			t.Fatalf("%d claims won, want 1", won)
		}
	}
}

func TestClaimSlotsHoldUnderARace(t *testing.T) {
	t.Parallel()
	publisher, worker := Connect(t, nil), Connect(t, Obj{"max_concurrent_claims": 2})
	var ids []string
	for range 6 {
		ids = append(ids, publisher.Publish(Unique(), nil))
	}
	if won := race(t, len(ids), func(i int) Reply { return worker.Act("claim", ids[i], nil) }); won != 2 {
		t.Fatalf("a claw with 2 slots won %d claims", won)
	}
}

func TestOnlyTheClaimerFinishes(t *testing.T) {
	t.Parallel()
	ns := Unique()
	first, second := Connect(t, nil), Connect(t, Types(ns))
	events := second.Subscribe()
	id := first.Publish(ns, nil)
	events.Event("fact_available", id)
	first.Act("resolve", id, nil).Want(t, 409)
	first.Act("claim", id, nil).Want(t, 200)
	first.Act("claim", id, nil).Want(t, 200)
	second.Act("resolve", id, nil).Want(t, 409)
	second.Act("release", id, nil).Want(t, 409)
	first.Act("release", id, nil).Want(t, 200)
	Has(t, events.Event("fact_available", id)["fact"], Obj{"state": "published", "claimed_by": nil})
	second.Act("claim", id, nil).Want(t, 200)
	first.Act("resolve", id, nil).Want(t, 409)
	second.Act("resolve", id, nil).Want(t, 200)
}

func TestResolveIsAllOrNothingAndRepeatable(t *testing.T) {
	t.Parallel()
	ns, c := Unique(), Connect(t, nil)
	id := c.Publish(Unique(), nil)
	c.Act("claim", id, nil).Want(t, 200)
	good := Obj{"fact_type": ns, "payload": Obj{"ok": true}}
	c.Act("resolve", id, Obj{"result_facts": []Obj{good, {"fact_type": ""}}}).Want(t, 422)
	Has(t, Fact(t, id), Obj{"state": "claimed"})
	Query(t, "fact_type="+ns, 0)

	first := c.Act("resolve", id, Obj{"result_facts": []Obj{good}}).Want(t, 200).Obj()
	again := c.Act("resolve", id, Obj{"result_facts": []Obj{good}}).Want(t, 200).Obj()
	child := []any{Query(t, "fact_type="+ns, 1)[0]["fact_id"]}
	Has(t, first, Obj{"result_fact_ids": child})
	Has(t, again, Obj{"result_fact_ids": child})
}

func TestDisconnectReturnsClaims(t *testing.T) {
	t.Parallel()
	ns := Unique()
	leaver, other := Connect(t, nil), Connect(t, Types(ns))
	events := other.Subscribe()
	id := other.Publish(ns, nil)
	events.Event("fact_available", id)
	leaver.Act("claim", id, nil).Want(t, 200)
	Call(t, "POST", "/claws/"+leaver.ID+"/disconnect", Obj{"token": leaver.Token}).Want(t, 200)
	events.Event("fact_available", id)
	other.Act("claim", id, nil).Want(t, 200)
	leaver.TryPublish(ns, nil).Want(t, 403)
}

func TestWaitingFactsExpireAndClaimedOnesDoNot(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for a timer")
	}
	t.Parallel()
	ns := Unique()
	c := Connect(t, Types(ns))
	events := c.Subscribe()
	held := c.Publish(ns, Obj{"ttl_seconds": 10})
	c.Act("claim", held, nil).Want(t, 200)
	waiting := c.Publish(ns, Obj{"ttl_seconds": 10})
	time.Sleep(10500 * time.Millisecond)
	Connect(t, nil).Act("claim", waiting, nil).Want(t, 409)
	Has(t, events.Event("fact_dead", waiting), Obj{"detail": "ttl_expired"})
	c.Act("resolve", held, nil).Want(t, 200)
}

func TestCausationDepthIsTheBussToCount(t *testing.T) {
	t.Parallel()
	ns, c := Unique(), Connect(t, nil)
	id := c.Publish(ns, nil)
	for range 16 {
		id = c.Publish(ns, Obj{"parent_fact_id": id, "causation_depth": 0})
	}
	Has(t, Fact(t, id), Obj{"causation_depth": 16})
	c.TryPublish(ns, Obj{"parent_fact_id": id}).Want(t, 422)
	c.TryPublish(ns, Obj{"parent_fact_id": "no-such-fact"}).Want(t, 422)
}
