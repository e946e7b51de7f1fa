package conformance

import (
	"strings"
	"testing"

	. "factbus/tests/conformance/wire"
)

func TestEveryWriteNeedsTheClawsToken(t *testing.T) {
	t.Parallel()
	owner, other := Connect(t, nil), Connect(t, nil)
	id := other.Publish(Unique(), nil)
	owner.Act("claim", id, nil).Want(t, 200)
	for _, token := range []string{"", other.Token} {
		bad := Obj{"token": token}
		owner.TryPublish(Unique(), bad).Want(t, 403)
		for _, verb := range []string{"claim", "release", "resolve", "corroborate", "contradict"} {
			owner.Act(verb, id, bad).Want(t, 403)
		}
		Call(t, "POST", "/claws/"+owner.ID+"/disconnect", bad).Want(t, 403)
	}
	Has(t, Fact(t, id), Obj{"claimed_by": owner.ID, "epistemic_state": "asserted"})
}

func TestASocketCannotInventAClaw(t *testing.T) {
	t.Parallel()
	s, err := Dial(t, Unique())
	if err != nil {
		return // refusing the handshake is right too
	}
	s.Send(Obj{"action": "subscribe", "filter": Obj{}})
	if s.Take(Patience(), func(o Obj) bool { return o["status"] == "subscribed" }) != nil {
		t.Error("an unregistered claw id was subscribed")
	}
}

func TestARefusalNamesTheField(t *testing.T) {
	t.Parallel()
	c := Connect(t, nil)
	for field, value := range map[string]any{
		"fact_type": "", "priority": 8, "mode": "sometimes", "semantic_kind": "rumour",
		"confidence": 1.5, "ttl_seconds": 1, "payload": []int{1},
	} {
		r := c.TryPublish(Unique(), Obj{field: value}).Want(t, 422)
		if msg, _ := r.Obj()["error"].(string); !strings.Contains(msg, field) {
			t.Errorf("the refusal of a bad %s reads %q", field, msg)
		}
	}
	Call(t, "POST", "/facts", `{"fact_type":`).Want(t, 400)
	Call(t, "GET", "/facts?state=asleep", nil).Want(t, 422)
	Call(t, "GET", "/facts/"+Unique(), nil).Want(t, 404)
}

func TestPayloadSizeLimit(t *testing.T) {
	t.Parallel()
	ns := Unique()
	c := Connect(t, Types(ns))
	events := c.Subscribe()
	large := Obj{"diff": strings.Repeat("x", 90<<10)}
	Has(t, events.Event("fact_available", c.Publish(ns, Obj{"payload": large}))["fact"], Obj{"payload": large})
	c.TryPublish(ns, Obj{"payload": Obj{"diff": strings.Repeat("x", 500<<10)}}).Want(t, 413)
}

func TestLimitsAndWrongTypesAreNamed(t *testing.T) {
	t.Parallel()
	c := Connect(t, nil)
	for field, value := range map[string]string{
		"payload":        strings.Repeat(`{"a":`, 65) + "1" + strings.Repeat("}", 65),
		"subject_key":    `"` + strings.Repeat("x", 257) + `"`,
		"domain_tags":    `["t"` + strings.Repeat(`,"t"`, 32) + `]`,
		"priority":       `"high"`,
		"created_at":     "1798873200000",
		"supersedes":     `"no-such-fact"`,
		"schema_version": `"a\nb"`,
	} {
		if r := c.PublishRaw(`"fact_type":"a","`+field+`":`+value).Want(t, 422); !strings.Contains(string(r.Body), field) {
			t.Errorf("the refusal of a bad %s reads %s", field, r.Body)
		}
	}
	c.PublishRaw(`"fact_type":"a","ignored":"`+strings.Repeat("x", 2<<20)+`"`).Want(t, 413)
	Call(t, "POST", "/claws/connect", Obj{"name": "n", "priority_range": []int{5, 2}}).Want(t, 422)
	Call(t, "GET", "/facts?limit=1001", nil).Want(t, 422)
	Call(t, "GET", "/no/such/route", nil).Want(t, 404)
	events := c.Subscribe()
	events.Send(Obj{"action": "dance"})
	events.Frame("code", "invalid")
}
