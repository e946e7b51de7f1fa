package observe

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"factbus/shared/protocol"
	"factbus/shared/transport/rest"
	"factbus/tests/conformance/wire"
)

// Each route is called for real, and what went each way is held against the description by a library that we did not write.
func TestEveryRouteFitsItsDescription(t *testing.T) {
	bus, _ := serve(t)
	described, err := openapi3.NewLoader().LoadFromData(get(t, bus.URL+"/openapi.json", http.StatusOK).Body)
	if err == nil {
		err = described.Validate(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	called := map[string]bool{}
	call := func(pattern, id string, body any, status int) wire.Obj {
		t.Helper()
		called[pattern] = true
		method, path, _ := strings.Cut(pattern, " ")
		operation := described.Paths.Value(path).GetOperation(method)
		id, blob, _ := strings.Cut(id, " ")
		path = strings.Replace(path, "{blob}", blob, 1)
		reply := wire.Call(t, method, strings.Replace(path, "{id}", id, 1), body).Want(t, status)
		if sent, _ := json.Marshal(body); body != nil {
			fits(t, pattern+" request", operation.RequestBody.Value.Content, sent)
		}
		if response := operation.Responses.Status(status); status >= http.StatusBadRequest {
			fits(t, pattern+" refusal", operation.Responses.Default().Value.Content, reply.Body)
		} else if response == nil {
			t.Errorf("%s answered %d, which is not described", pattern, status)
		} else if len(reply.Body) > 0 {
			fits(t, pattern+" answer", response.Value.Content, reply.Body)
		}
		return reply.Obj()
	}
	useEveryRoute(call)
	for _, route := range rest.Routes() {
		if !called[route.Pattern] {
			t.Errorf("add a call of %s to useEveryRoute", route.Pattern)
		}
	}
}

func fits(t *testing.T, what string, content openapi3.Content, text []byte) {
	t.Helper()
	if content.Get(protocol.BinaryType) != nil {
		return
	}
	if err := content.Get("application/json").Schema.Value.VisitJSON(decode(t, text)); err != nil {
		t.Errorf("%s: %.300v", what, err)
	}
}

func useEveryRoute(call func(pattern, id string, body any, status int) wire.Obj) {
	connect := func() wire.Obj {
		c := call("POST /claws/connect", "", wire.Obj{"name": "claw", "capability_offer": []string{"review"}, "fact_type_patterns": []string{"*"}}, 200)
		return wire.Obj{"claw_id": c["claw_id"], "token": c["token"]}
	}
	worker, voter := connect(), connect()
	claw := worker["claw_id"].(string)
	call("POST /claims/next", "", worker, 204)
	digest := wire.Obj{"size": 2, "sha256": fmt.Sprintf("%x", sha256.Sum256([]byte("{}")))}
	blob := call("POST /blobs", "", digest, 200)["blob_id"].(string)
	call("PUT /blobs/{id}", blob, "{}", 200)
	files := []wire.Obj{wire.With(call("POST /blobs/{id}/finish", blob, nil, 200), wire.Obj{"name": "a"})}
	draft := wire.Obj{"fact_type": "task", "source_claw_id": claw, "token": worker["token"], "payload": wire.Obj{"n": 1}, "files": files}
	fact := call("POST /facts", "", draft, 201)["fact_id"].(string)
	call("GET /facts/{id}/files/{blob}", fact+" "+blob, nil, 200)
	call("POST /batch", "", wire.Obj{"requests": []wire.Obj{{"path": "/facts", "body": draft}}}, 200)
	call("GET /facts/{id}/why", fact, nil, 200)
	call("POST /claims/next", "", worker, 200)
	call("POST /admin/claws/{id}/isolate", claw, nil, 200)
	call("GET /overview", "", nil, 200)
	call("POST /admin/claws/{id}/restore", claw, nil, 200)
	for _, verb := range []string{"renew", "release", "claim", "fail", "cancel"} {
		call("POST /facts/{id}/"+verb, fact, worker, 200)
	}
	call("GET /admin/dead-letter", "", nil, 200)
	call("POST /admin/facts/{id}/redispatch", fact, nil, 200)
	call("POST /facts/{id}/claim", fact, worker, 200)
	call("POST /facts/{id}/claim", fact, voter, 409)
	question := call("POST /facts", "", wire.Obj{"fact_type": "factbus.question", "parent_fact_id": fact, "source_claw_id": claw, "token": worker["token"], "payload": wire.Obj{"text": "Go?"}, "question": wire.Obj{"approval": true}}, 201)["fact_id"].(string)
	call("POST /facts/{id}/wait", fact, wire.Obj{"for": question}, 200)
	call("POST /facts/{id}/answer", question, wire.Obj{"answer": "no", "by": "me"}, 200)
	call("POST /facts/{id}/retry", question, worker, 200)
	call("POST /facts/{id}/resolve", fact, wire.With(worker, wire.Obj{"result_facts": []wire.Obj{{"fact_type": "result"}}}), 200)
	call("POST /facts/{id}/corroborate", fact, voter, 200)
	call("POST /facts/{id}/contradict", fact, voter, 200)
	call("PUT /schemas/{id}", "task", wire.Obj{"version": "1.0.0", "schema": wire.Obj{"properties": wire.Obj{"n": wire.Obj{"type": "integer"}}}}, 200)
	call("POST /schemas/{id}/validate", "task", wire.Obj{"payload": wire.Obj{"n": "one"}}, 200)
	call("PUT /admin/limits/{id}", "review", wire.Obj{"concurrency": 2}, 200)
	call("PUT /admin/schedules/{id}", "nightly", wire.Obj{"cron": "@daily", "time_zone": "Asia/Tokyo", "task": wire.Obj{"fact_type": "review"}}, 200)
	for _, verb := range []string{"pause", "resume", "run"} {
		call("POST /admin/schedules/{id}/"+verb, "nightly", nil, 200)
	}
	call("GET /schedules", "", nil, 200)
	call("GET /admin/webhook", "", nil, 404)
	call("DELETE /admin/schedules/{id}", "nightly", nil, 200)
	key := call("POST /admin/keys", "", wire.Obj{"name": "spare", "space": "acme", "role": "worker", "capabilities": []string{"review"}, "expires_in_seconds": 60}, 200)["key_id"].(string)
	for path, id := range map[string]string{
		"/facts": "", "/facts/{id}": fact, "/facts/{id}/tree": fact, "/facts/{id}/context": fact, "/claws": "", "/claws/{id}": claw, "/claws/{id}/activity": claw,
		"/limits": "", "/capabilities": "", "/usage": "", "/facts/{id}/usage": fact, "/facts/{id}/stream": fact,
		"/capabilities/{id}": "review", "/schemas": "", "/schemas/{id}": "task", "/health": "", "/stats": "", "/whoami": "", "/history": "", "/admin/metrics": "", "/admin/keys": "",
		"/admin/spaces": "", "/admin/audit": "",
	} {
		call("GET "+path, id, nil, 200)
	}
	call("DELETE /admin/keys/{id}", key, nil, 200)
	call("DELETE /admin/spaces/{id}", "acme", nil, 200)
	call("DELETE /admin/facts/{id}", fact, nil, 200)
	call("POST /admin/facts/cleanup", "", wire.Obj{"dry_run": true}, 200)
	call("POST /claws/{id}/heartbeat", claw, nil, 200)
	call("POST /claws/{id}/disconnect", claw, wire.Obj{"token": worker["token"]}, 200)
}

// A generated client is only as good as the names, choices and nulls that it is told of.
func TestTheDescriptionNamesItsTypesAndSaysWhatTheyHold(t *testing.T) {
	bus, _ := serve(t)
	description := decode(t, get(t, bus.URL+"/openapi.json", http.StatusOK).Body)
	for path, want := range map[string]string{
		"Next.properties.fact":                   `{"$ref":"#/components/schemas/Fact"}`,
		"ResolveRequest.properties.result_facts": `{"items":{"$ref":"#/components/schemas/Draft"},"type":"array"}`,
		"ResolveRequest.required":                `["claw_id","token"]`,
		"ConnectRequest.required":                `null`,
		"Fact.properties.claimed_by":             `{"type":["null","string"]}`,
		"Fact.properties.mode":                   `{"enum":["exclusive","broadcast"],"type":"string"}`,
		"FactCounts.properties.by_state":         `{"additionalProperties":{"type":"integer"},"type":"object"}`,
		"Fact.additionalProperties":              `null`,
	} {
		found := description
		for name := range strings.SplitSeq("components.schemas."+path, ".") {
			found = found.(map[string]any)[name]
		}
		if got, _ := json.Marshal(found); string(got) != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
}
