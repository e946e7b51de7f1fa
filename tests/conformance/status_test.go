package conformance

import (
	"strings"
	"testing"

	. "factbus/tests/conformance/wire"
)

func TestStatusRoutes(t *testing.T) {
	t.Parallel()
	c := Connect(t, nil)
	Has(t, Call(t, "GET", "/health", nil).Want(t, 200).Obj(), Obj{"status": "ok"})
	Has(t, Call(t, "GET", "/stats", nil).Want(t, 200).Obj(), Obj{"protocol_version": "2.0.0"})
	Has(t, Call(t, "POST", "/claws/"+c.ID+"/heartbeat", nil).Want(t, 200).Obj(), Obj{"claw_id": c.ID, "state": "active"})
	Has(t, Call(t, "GET", "/claws/"+c.ID+"/activity?limit=5", nil).Want(t, 200).Obj(), Obj{"claw_id": c.ID})
	Call(t, "GET", "/schemas", nil).Want(t, 200)
	Call(t, "GET", "/schemas/"+Unique(), nil).Want(t, 404)
	if claws := string(Call(t, "GET", "/claws", nil).Want(t, 200).Body); strings.Contains(claws, c.Token) {
		t.Error("GET /claws shows a token")
	}
}

func TestActivityShowsWhatAClawDid(t *testing.T) {
	t.Parallel()
	ns, c := Unique(), Connect(t, nil)
	id := c.Publish(ns, nil)
	c.Act("claim", id, nil).Want(t, 200)
	c.Act("resolve", id, nil).Want(t, 200)
	Query(t, "fact_type="+ns, 1)
	activity, _ := Call(t, "GET", "/claws/"+c.ID+"/activity?limit=3", nil).Want(t, 200).Obj()["activity"].([]any)
	if len(activity) != 3 {
		t.Fatalf("the activity is %v", activity)
	}
	for i, action := range []string{"resolve", "claim", "publish"} {
		Has(t, activity[i], Obj{"action": action, "fact_id": id})
	}
}
