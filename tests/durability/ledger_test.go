// Package durability kills the built binary, fills its disk and stalls its sockets, and checks that its promises hold.
package durability

import (
	"crypto/rand"
	"encoding/json"
	"strings"
	"sync"
	"testing"

	"factbus/shared/protocol"
	"factbus/tests/conformance/wire"
)

// A ledger is what one worker was told: the last state that the bus acknowledged for each of its facts.
type ledger struct {
	*wire.Claw
	told    map[string]string
	batches bool
}

func newLedgers(t *testing.T, workers int) (ledgers []*ledger) {
	for i := range workers {
		ledgers = append(ledgers, &ledger{wire.Connect(t, wire.Obj{"max_concurrent_claims": 1000}), map[string]string{}, i%2 == 1})
	}
	return ledgers
}

// post sends a write alone or through /batch, which waits for its sync another way.
func (l *ledger) post(url, path string, body wire.Obj) (wire.Reply, error) {
	if !l.batches {
		return wire.Do("POST", url+path, body)
	}
	r, err := wire.Do("POST", url+"/batch", wire.Obj{"requests": []wire.Obj{{"path": path, "body": body}}})
	var batch protocol.BatchResponse
	if err != nil || r.Status != 200 || json.Unmarshal(r.Body, &batch) != nil {
		return r, err
	}
	return wire.Reply{Status: batch.Responses[0].Status, Body: batch.Responses[0].Body}, nil
}

// work publishes, claims and resolves, and returns the first answer that is not an acknowledgement. Its Status is 0 if none came.
func (l *ledger) work(url string, cycles, payloadBytes int, acknowledged func()) wire.Reply {
	for range cycles {
		var noise strings.Builder // which does not compress
		for noise.Len() < payloadBytes {
			noise.WriteString(rand.Text())
		}
		r, err := l.post(url, "/facts", wire.Obj{
			"fact_type": "task", "source_claw_id": l.ID, "token": l.Token, "ttl_seconds": 86400, "payload": wire.Obj{"noise": noise.String()},
		})
		if err != nil || r.Status != 201 {
			return r
		}
		id := r.Obj()["fact_id"].(string)
		l.told[id] = "published"
		for _, step := range [][2]string{{"claim", "claimed"}, {"resolve", "resolved"}} {
			body := wire.Obj{"claw_id": l.ID, "token": l.Token, "lease_seconds": 86400, "result_facts": []wire.Obj{{"fact_type": "result"}}}
			if r, err = l.post(url, "/facts/"+id+"/"+step[0], body); err != nil || r.Status != 200 {
				return r
			}
			l.told[id] = step[1]
		}
		acknowledged()
	}
	return wire.Reply{Status: 200}
}

// audit checks that each fact is at least as far on as the bus said, and whole, and that each token still works.
func audit(t *testing.T, ledgers []*ledger) {
	t.Helper()
	stage := map[any]int{"published": 1, "claimed": 2, "resolved": 3}
	var auditors sync.WaitGroup
	for _, l := range ledgers {
		auditors.Go(func() {
			for id, told := range l.told {
				fact := wire.Call(t, "GET", "/facts/"+id, nil).Obj()
				results := wire.Call(t, "GET", "/facts?parent_fact_id="+id, nil).List()
				if stage[fact["state"]] < stage[told] || told != "published" && fact["claimed_by"] != l.ID || (fact["state"] == "resolved") != (len(results) == 1) {
					t.Errorf("fact %s was acknowledged as %s, and is %v with %d results", id, told, fact["state"], len(results))
				}
			}
			if r := l.TryPublish("proof", nil); r.Status != 201 {
				t.Errorf("a claw can no longer publish: %s", r.Body)
			}
		})
	}
	auditors.Wait()
}
