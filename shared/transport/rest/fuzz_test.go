package rest_test

import (
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"factbus/shared/core/bus"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/store/pebblestore"
	"factbus/shared/transport/rest"
	"factbus/tests/harness/costcheck"
)

// FuzzRequest sends any body and query to any route, as a registered claw. Each answer must be JSON, no fault of the bus's own, and cheap.
func FuzzRequest(f *testing.F) {
	routes := rest.Routes()
	for i := range routes {
		f.Add(uint8(i), "limit=2&fact_type=a*&state=dead", `{WHO,"name":"n","fact_type":"a.b","payload":{"k":[1e999,"\ud800"]},"content_hash":"00","domain_tags":["b",null]}`)
		f.Add(uint8(i), "version=1&cursor=%ff", `{WHO,"result_facts":[{"fact_type":"r","after":["ID"]}],"schema":{"type":"object"},"requests":[{"path":"/facts"}]}`)
		f.Add(uint8(i), "min_confidence=NaN", `{WHO,"fact_type":"a","parent_fact_id":"ID","ttl_seconds":1e308,"delay_seconds":1e308,"priority_range":[1]}`)
		for _, list := range []string{"result_facts", "requests", "after", "priority_range", "modes", "fact_states", "payload"} {
			f.Add(uint8(i), "", `{WHO,"fact_type":"tree","`+list+`":[MANY{}]}`)
		}
		f.Add(uint8(i), "", `{WHO,"fact_type":"tree","payload":`+strings.Repeat(`{"a":`, 60)+"1"+strings.Repeat("}", 60)+"}")
	}
	f.Fuzz(func(t *testing.T, pick uint8, query, body string) {
		s, err := pebblestore.OpenOn(vfs.NewMem(), "")
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
		b, err := bus.Open(t.Context(), bus.Config{Store: s, Policy: rules.DefaultPolicy(), Keyless: true, Log: slog.New(slog.DiscardHandler)})
		if err != nil {
			t.Fatal(err)
		}
		b.EndWaits()
		admin, _ := b.Operator().Admin() // the operator has every role
		if strings.Count(body, "MANY") > 4 {
			t.Skip("it is over the limit several times")
		}
		claw, _ := admin.Connect(t.Context(), protocol.ConnectRequest{Name: "fuzzer"})
		fact, _, err := admin.Publish(t.Context(), protocol.PublishRequest{Draft: protocol.Draft{Type: "a"}, SourceClawID: claw.ClawID, Token: claw.Token})
		if err == nil {
			_, err = admin.Claim(t.Context(), fact.ID, protocol.ClaimRequest{Credentials: protocol.Credentials{ClawID: claw.ClawID, Token: claw.Token}})
		}
		if err == nil {
			const twice = `{"allOf":[{"additionalProperties":{"$ref":"#"}},{"additionalProperties":{"$ref":"#"}}]}`
			_, err = admin.PutSchema(t.Context(), "tree", protocol.SchemaRequest{Schema: protocol.JSON(twice)})
		}
		if err != nil {
			t.Fatal(err)
		}
		who := `"claw_id":"` + claw.ClawID + `","source_claw_id":"` + claw.ClawID + `","token":"` + claw.Token + `"`
		fill := strings.NewReplacer("claws/{id}", "claws/"+claw.ClawID, "{id}", fact.ID, "ID", fact.ID, "WHO", who, "MANY", strings.Repeat("{},", 200_000)).Replace
		method, path, _ := strings.Cut(routes[int(pick)%len(routes)].Pattern, " ")
		request := httptest.NewRequest(method, "http://localhost"+fill(path), strings.NewReader(fill(body)))
		request.URL.RawQuery = query
		answer := httptest.NewRecorder()
		handler := rest.Handler(b, routes)
		costcheck.Check(t, int(request.ContentLength), func() { handler.ServeHTTP(answer, request) })

		var refused refusal.Error
		_ = json.Unmarshal(answer.Body.Bytes(), &refused) // most answers are no refusal
		switch status := answer.Code; {
		case status >= 500, status != http.StatusNoContent && !json.Valid(answer.Body.Bytes()), status >= 400 && refused.Code.Status() != status:
			t.Errorf("%s %s answered %d %s", method, path, status, answer.Body)
		}
	})
}
