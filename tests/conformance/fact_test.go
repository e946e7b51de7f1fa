package conformance

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	. "factbus/tests/conformance/wire"
)

func TestFactDefaults(t *testing.T) {
	t.Parallel()
	c := Connect(t, nil)
	f := Fact(t, c.Publish(Unique(), nil))
	none := []any{}
	Has(t, f, Obj{
		"semantic_kind": "observation", "mode": "exclusive", "priority": 3, "effective_priority": 3, "ttl_seconds": 300,
		"schema_version": "1.0.0", "protocol_version": "2.0.0", "confidence": nil, "source_claw_id": c.ID,
		"state": "published", "epistemic_state": "asserted", "claimed_by": nil, "resolved_at": nil,
		"domain_tags": none, "need_capabilities": none, "causation_chain": none, "corroborations": none, "contradictions": none,
		"causation_depth": 0, "parent_fact_id": "", "subject_key": "", "supersedes": "", "superseded_by": "",
	})
	for _, field := range []string{"content_hash", "signature"} {
		if s, _ := f[field].(string); len(s) != 64 {
			t.Errorf("%s = %q, want 64 hex digits", field, s)
		}
	}
	if _, leaked := f["token"]; leaked {
		t.Error("the fact shows its publisher's token")
	}
}

// Each vector holds a request's fields and the exact text that the client hashed for them.
func TestContentHashVectors(t *testing.T) {
	t.Parallel()
	data, err := os.ReadFile("testdata/hash-vectors.json")
	if err != nil {
		t.Fatal(err)
	}
	var vectors []struct{ Name, Fields, Hashed string }
	if err := json.Unmarshal(data, &vectors); err != nil {
		t.Fatal(err)
	}
	for _, v := range vectors {
		t.Run(v.Name, func(t *testing.T) {
			c := Connect(t, nil)
			sum := sha256.Sum256([]byte(strings.ReplaceAll(v.Hashed, "CLAW_ID", c.ID)))
			wrong := sha256.Sum256(sum[:])
			c.PublishRaw(fmt.Sprintf(`%s,"content_hash":"%x"`, v.Fields, wrong)).Want(t, 422)
			f := c.PublishRaw(fmt.Sprintf(`%s,"content_hash":"%x"`, v.Fields, sum)).Want(t, 201).Obj()
			if strings.HasPrefix(v.Name, "js") {
				Has(t, f, Obj{"content_hash": fmt.Sprintf("%x", sum)})
			}
			again := c.PublishRaw(fmt.Sprintf(`%s,"content_hash":"%x"`, v.Fields, sum)).Want(t, 200).Obj()
			Has(t, again, Obj{"fact_id": f["fact_id"]})
		})
	}
}

func TestAPayloadComesBackAsSent(t *testing.T) {
	t.Parallel()
	const payload = `{"z":12345678901234567890123,"a":"<b>&\u00e9é\ud83e","n":1.50,"a":null}`
	c := Connect(t, nil)
	id, _ := c.PublishRaw(`"fact_type":"`+Unique()+`","payload":`+payload).Want(t, 201).Obj()["fact_id"].(string)
	if body := Call(t, "GET", "/facts/"+id, nil).Body; !strings.Contains(string(body), payload) {
		t.Errorf("the fact reads %s", body)
	}
}

func TestAWholeNumberMayHaveAPoint(t *testing.T) {
	t.Parallel()
	c := Connect(t, nil)
	Has(t, c.PublishRaw(`"fact_type":"a","priority":2.0,"max_attempts":null`).Want(t, 201).Obj(), Obj{"priority": 2, "max_attempts": 3})
	if r := c.PublishRaw(`"fact_type":"a","priority":2.5`).Want(t, 422); !strings.Contains(string(r.Body), "priority must be a whole number") {
		t.Errorf("the refusal reads %s", r.Body)
	}
}

func TestAResendMustEqualInEveryField(t *testing.T) {
	t.Parallel()
	ns, c := Unique(), Connect(t, nil)
	fields := Obj{"created_at": 1798873200.5, "payload": Obj{"n": 1 << 60}}
	id := c.Publish(ns, fields)
	Has(t, c.TryPublish(ns, fields).Want(t, 200).Obj(), Obj{"fact_id": id})
	for _, change := range []Obj{{"subject_key": "s"}, {"semantic_kind": "signal"}, {"payload": Obj{"n": 1<<60 + 1}}} {
		c.Publish(ns, With(fields, change))
	}
}

func TestOfRacingReadingsOneStaysCurrent(t *testing.T) {
	t.Parallel()
	ns, c := Unique(), Connect(t, nil)
	var racing sync.WaitGroup
	for range 6 {
		racing.Go(func() { c.TryPublish(ns, Obj{"subject_key": "cpu"}) })
	}
	racing.Wait()
	newest := Query(t, "fact_type="+ns, 6)[0]
	Has(t, Query(t, "exclude_superseded=true&fact_type="+ns, 1)[0], Obj{"fact_id": newest["fact_id"]})
}

func TestOnlyItsPublisherSupersedesAnUnfinishedRequest(t *testing.T) {
	t.Parallel()
	ns, owner, other := Unique(), Connect(t, nil), Connect(t, nil)
	id := owner.Publish(ns, Obj{"semantic_kind": "request", "subject_key": "s"})
	other.TryPublish(ns, Obj{"supersedes": id}).Want(t, 409)
	other.Publish(ns, Obj{"subject_key": "s"})
	Has(t, Fact(t, id), Obj{"superseded_by": ""})
	replacement := owner.Publish(ns, Obj{"supersedes": id})
	Has(t, Fact(t, id), Obj{"superseded_by": replacement})
}

func TestAClawsLatestVoteIsItsOnlyOne(t *testing.T) {
	t.Parallel()
	id, voter := Connect(t, nil).Publish(Unique(), nil), Connect(t, nil)
	voter.Act("contradict", id, nil).Want(t, 200)
	voter.Act("corroborate", id, nil).Want(t, 200)
	Has(t, Fact(t, id), Obj{"epistemic_state": "corroborated", "corroborations": []string{voter.ID}, "contradictions": []any{}})
}
