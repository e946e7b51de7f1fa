package conformance

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"strings"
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
