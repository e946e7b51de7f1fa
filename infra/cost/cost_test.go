package main

import (
	"fmt"
	"testing"

	"factbus/localstack/moto"
	"factbus/localstack/stack"
)

func TestTheStackMeetsItsTargets(t *testing.T) {
	found, err := measure()
	if moto.MayBeLeftOut(err) {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	const trips = 3 // one reads the key, one reads the records, and one commits
	for name, target := range map[string]struct{ got, most float64 }{
		"round trips to publish":         {float64(found.plain.publish.roundTrips), trips},
		"round trips to claim":           {float64(found.plain.claim.roundTrips), trips},
		"round trips to resolve":         {float64(found.plain.resolve.roundTrips), trips},
		"write units to claim 90 KiB":    {found.large.claim.own.writeUnits, found.plain.claim.own.writeUnits},
		"write units to resolve 90 KiB":  {found.large.resolve.own.writeUnits, found.plain.resolve.own.writeUnits},
		"write units for a batched task": {found.batched.total().writeUnits / batchSize, found.plain.total().writeUnits},
		"dollars for a million tasks":    {found.plain.total().times(million).dollars(), 35},
		"dollars for a million results":  {found.withResult.total().times(million).dollars(), 45},
		"dollars for a million assigned": {found.assigned.total().times(million).dollars(), 35},
		"dollars for an idle socket":     {found.idleSocket().dollars(), 0.30},
		"dollars for an idle stack":      {found.idleStack().dollars(), 0.30},
	} {
		if target.got <= 0 || target.got > target.most {
			t.Errorf("%s: %g, want at most %g", name, target.got, target.most)
		}
	}
}

func TestWritesAreBilledBySizeTransactionAndIndex(t *testing.T) {
	item := func(key string, bytes int, due string) string {
		return fmt.Sprintf(`{"Item":{"pk":{"S":%q},"d":{"S":"%0*d"},"p3":{"S":"due"},"s3":{"S":%q}}}`, key, bytes, 0, due)
	}
	items := table{}
	for _, c := range []struct {
		what, operation, request string
		status                   int
		want                     float64
	}{
		{"3 KB and a new entry", "PutItem", item("a", 2500, "1"), 200, 4},
		{"the larger of old and new, and a moved entry", "PutItem", item("a", 10, "2"), 200, 5},
		{"a failed condition", "PutItem", item("a", 10, "3"), 400, 1},
		{"a transaction, and one new entry", "TransactWriteItems", `{"TransactItems":[{"Put":` + item("a", 10, "2") + `},{"Put":` + item("b", 10, "1") + `}]}`, 200, 5},
		{"a delete and its entry", "DeleteItem", `{"Key":{"pk":{"S":"a"}}}`, 200, 2},
	} {
		if got := items.writeUnits(&stack.Call{Operation: c.operation, Request: []byte(c.request), Status: c.status}); got != c.want {
			t.Errorf("%s: %g units, want %g", c.what, got, c.want)
		}
	}
}
