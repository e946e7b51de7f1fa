// Package rpctest drives a JSON-RPC endpoint of a bus in memory, for the tests of MCP and A2A.
package rpctest

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"factbus/shared/core/bus"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store/pebblestore"
	"factbus/shared/transport/rest"
	"factbus/tests/harness/costcheck"
)

// Endpoint is a bus that never waits, with a worker that offers the capability "echo".
type Endpoint struct {
	http.Handler
	t    *testing.T
	path string
}

// New serves the routes, and posts to the path.
func New(t *testing.T, routes func(*bus.Bus) []rest.Route, path string, configure ...func(*bus.Config)) Endpoint {
	store, err := pebblestore.OpenOn(vfs.NewMem(), "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	config := bus.Config{Store: store, Policy: rules.DefaultPolicy(), Keyless: true}
	for _, change := range configure {
		change(&config)
	}
	b, err := bus.Open(context.Background(), config)
	if err == nil {
		b.EndWaits()
		agent, _ := b.Operator().Agent() // the operator has every role
		_, err = agent.Connect(context.Background(), protocol.ConnectRequest{Name: "echo", Filter: protocol.Filter{CapabilityOffer: []string{"echo"}}})
	}
	if err != nil {
		t.Fatal(err)
	}
	return Endpoint{rest.Handler(b, routes(b)), t, path}
}

// Post returns the answer to a body. It fails the test if that is not JSON-RPC, or took memory or time out of proportion.
func (e Endpoint) Post(body string) string {
	e.t.Helper()
	request := httptest.NewRequest(http.MethodPost, "http://localhost"+e.path, strings.NewReader(body))
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	answer := httptest.NewRecorder()
	costcheck.Check(e.t, len(body), func() { e.ServeHTTP(answer, request) })
	streamed := answer.Header().Get("Content-Type") == "text/event-stream"
	if answer.Code >= http.StatusInternalServerError || answer.Code != http.StatusAccepted && !streamed && !json.Valid(answer.Body.Bytes()) {
		e.t.Errorf("%.200s was answered %d %.200s", body, answer.Code, answer.Body)
	}
	return answer.Body.String()
}

// Expect posts a body, and looks for each text in the answer.
func (e Endpoint) Expect(body string, wanted ...string) string {
	e.t.Helper()
	got := e.Post(body)
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			e.t.Errorf("%.200s: want %s in %.600s", body, want, got)
		}
	}
	return got
}

// A Seed is a body whose middle is repeated, so that a fuzzer reaches the largest size with a small input.
type Seed struct{ Head, Middle, Tail string }

// Fuzz sends each input to a new endpoint.
func Fuzz(f *testing.F, routes func(*bus.Bus) []rest.Route, path string, seeds ...Seed) {
	for _, seed := range seeds {
		for _, times := range []uint32{1, 900, 15_000, protocol.MaxRequestBytes} {
			f.Add(seed.Head, seed.Middle, seed.Tail, times)
		}
	}
	f.Fuzz(func(t *testing.T, head, middle, tail string, times uint32) {
		room := max(0, protocol.MaxRequestBytes-len(head)-len(tail)) / max(1, len(middle))
		New(t, routes, path).Post(head + strings.Repeat(middle, min(int(times), room)) + tail)
	})
}
