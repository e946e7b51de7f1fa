package aws

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-lambda-go/events"

	"factbus/localstack/stack"
	"factbus/shared/store"
	. "factbus/tests/conformance/wire"
)

// troubled subscribes a claw, and hands each later post to its socket to the interceptor.
func troubled(t *testing.T, c *Claw, trouble stack.Interceptor) *Socket {
	var socket atomic.Value
	intercept(t, func(call *stack.Call, forward func()) {
		if call.Operation == "PostToConnection" && call.Socket == socket.Load() {
			trouble(call, forward)
			return
		}
		if call.Socket != "" && bytes.Contains(call.Request, []byte(c.ID)) {
			socket.CompareAndSwap(nil, call.Socket) // the first is the reply to its subscribe
		}
		forward()
	})
	return c.Subscribe()
}

func TestASocketThatHasGoneIsPrunedAndItsClawKeepsItsClaim(t *testing.T) {
	ns, publisher := Unique(), Connect(t, nil)
	gone, others := Connect(t, Types(ns)), Connect(t, Types(ns)).Subscribe()
	var posts sync.Map
	troubled(t, gone, func(call *stack.Call, _ func()) {
		posts.Store(string(call.Request), call.Socket)
		call.Status = http.StatusGone
	})
	first := publisher.Publish(ns, nil)
	gone.Act("claim", first, nil).Want(t, 200)
	others.Event("fact_claimed", first)
	second := publisher.Publish(ns, nil)
	others.Event("fact_available", second)
	others.Event("fact_available", publisher.Publish(ns, nil))
	count := 0
	for frame, socket := range posts.Range {
		records, err := local.Table.Get(t.Context(), store.Key("socket/"+socket.(string)))
		if count++; err != nil || records[0].Version != 0 || strings.Contains(frame.(string), second) {
			t.Errorf("the socket was not forgotten after its 410 (%v)", err)
		}
	}
	if count == 0 {
		t.Error("no post got a 410")
	}
	gone.Subscribe().Event("fact_available", second)
	gone.Act("resolve", first, nil).Want(t, 200)
}

func TestASlowSocketHoldsUpNoOtherAndIsClosed(t *testing.T) {
	ns := Unique()
	others := Connect(t, Types(ns)).Subscribe()
	slow := troubled(t, Connect(t, Types(ns)), func(*stack.Call, func()) { <-t.Context().Done() })
	publisher := Connect(t, nil)
	others.Event("fact_available", publisher.Publish(ns, nil))
	wantClosed(t, slow)
	others.Event("fact_available", publisher.Publish(ns, nil))
}

func TestAThrottledPostIsSentAgain(t *testing.T) {
	ns := Unique()
	var struck atomic.Bool
	events := troubled(t, Connect(t, Types(ns)), func(call *stack.Call, forward func()) {
		if call.Status = http.StatusTooManyRequests; call.Function != "fanout" || struck.Swap(true) {
			forward()
		}
	})
	events.Event("fact_available", Connect(t, nil).Publish(ns, nil))
}

// recordUntil returns the changes that an action makes, up to one to the head of the fact that it returns.
func recordUntil(t *testing.T, action func() (lastFact string)) (changes []store.Change) {
	feed, err := local.Table.Changes(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	last := store.Key("head/" + action())
	for !slices.ContainsFunc(changes, func(c store.Change) bool { return c.Key == last }) {
		changes = append(changes, <-feed...)
	}
	return changes
}

func fanOut(t *testing.T, changes []store.Change) []events.DynamoDBBatchItemFailure {
	var answer events.DynamoDBEventResponse
	if err := local.Invoke("fanout", stack.StreamEvent(changes), &answer); err != nil {
		t.Fatal(err)
	}
	return answer.BatchItemFailures
}

func TestStreamRecordsMayComeTwiceAndInAnyOrder(t *testing.T) {
	ns := Unique()
	worker := Connect(t, Types(ns))
	events := worker.Subscribe()
	var input, join string
	changes := recordUntil(t, func() string {
		input = worker.Publish(ns, nil)
		join = worker.Publish(ns, Obj{"after": []string{input}})
		worker.Act("claim", input, nil).Want(t, 200)
		worker.Act("resolve", input, nil).Want(t, 200)
		events.Event("fact_available", join)
		worker.Act("claim", join, nil).Want(t, 200)
		return worker.Publish(Unique(), nil)
	})
	claimed, before := events.Event("fact_claimed", join), []Obj{Fact(t, input), Fact(t, join)}
	for range 2 {
		if failures := fanOut(t, changes); failures != nil {
			t.Errorf("failed: %v", failures)
		}
		slices.Reverse(changes)
	}
	Has(t, events.Event("fact_claimed", join)["fact"], Obj{"version": claimed["fact"].(Obj)["version"]})
	Has(t, Fact(t, input), before[0])
	Has(t, Fact(t, join), before[1])
	if len(held(t, worker)) != 1 {
		t.Errorf("the worker holds %v", held(t, worker))
	}
}

func TestABadRecordHoldsUpNoOther(t *testing.T) {
	ns, publisher := Unique(), Connect(t, nil)
	events := Connect(t, Types(ns)).Subscribe()
	var unreadable, good string
	changes := recordUntil(t, func() string {
		unreadable, good = publisher.Publish(ns, Obj{"mode": "broadcast"}), publisher.Publish(ns, nil)
		return good
	})
	events.Event("fact_available", good)
	intercept(t, func(call *stack.Call, forward func()) {
		if call.Refuse("ValidationException"); !bytes.Contains(call.Request, []byte("body/"+unreadable)) {
			forward()
		}
	})
	changes = append([]store.Change{{Key: "head/damaged", New: []byte("not CBOR")}}, changes...)
	place := slices.IndexFunc(changes, func(c store.Change) bool { return c.Key == store.Key("head/"+unreadable) })
	failures := fanOut(t, changes)
	if want := stack.StreamEvent(changes).Records[place].Change.SequenceNumber; len(failures) != 1 || failures[0].ItemIdentifier != want {
		t.Errorf("the failures are %v, want only %s", failures, want)
	}
	events.Event("fact_available", good)
}
