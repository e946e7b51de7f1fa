package cli_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"factbus/shared/protocol"
	"factbus/tests/harness"
)

// connect returns a function that calls a tool, and gives its text, or "refused: " and the reason.
func connect(t *testing.T, transport mcp.Transport) func(tool, arguments string) string {
	return callerOn(t, openSession(t, transport))
}

func openSession(t *testing.T, transport mcp.Transport) *mcp.ClientSession {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func callerOn(t *testing.T, session *mcp.ClientSession) func(tool, arguments string) string {
	return func(tool, arguments string) string {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "fact_bus_" + tool, Arguments: json.RawMessage(arguments)})
		if err != nil {
			t.Fatal(err)
		}
		text := result.Content[0].(*mcp.TextContent).Text
		if result.IsError {
			return "refused: " + text
		}
		return text
	}
}

func overHTTP(url string) mcp.Transport { return &mcp.StreamableClientTransport{Endpoint: url} }

func says(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("want %s in %.600s", want, text)
		}
	}
}

func TestMCPDelegatesAndWaits(t *testing.T) {
	u := newUser(t)
	u.script("slow", "sleep 0.5; cat")
	u.script("bad", "sleep 0.5; echo broken >&2; false")
	for _, transport := range []mcp.Transport{
		overHTTP(u.bus.URL + "/mcp/alice?capability_offer=none"),
		&mcp.CommandTransport{Command: harness.Command(nil, "mcp", "bob", "--url", u.bus.URL, "--capability", "none")},
	} {
		call := connect(t, transport)
		same(t, call("sense", `{}`), `{"count":0}`)
		call("publish", `{"fact_type": "job", "need_capabilities": ["slow"], "payload": {"z": 12345678901234567890, "a": 1}}`)
		says(t, call("sense", `{"wait_seconds": 60}`), "fact_resolved", `"job.result","payload":{"z":12345678901234567890,"a":1}`)
		call("publish", `{"fact_type": "job", "need_capabilities": ["bad"], "payload": {}, "max_attempts": 1}`)
		says(t, call("sense", `{"wait_seconds": 20}`), "fact_dead", "broken")
		says(t, call("publish", `{"fact_type": "job", "priority": "high"}`), "refused: priority must be")
		says(t, call("validate", `{"fact_id": "x", "action": "like"}`), "refused: action must be")
	}
}

func TestMCPCutsLongPayloadsUntilAskedForThem(t *testing.T) {
	u := newUser(t)
	call := connect(t, overHTTP(u.bus.URL+"/mcp/reader"))
	long := strings.Repeat("é", 5000)
	id := u.output("publish", "essay", "--text", long)
	sensed := call("sense", `{}`)
	says(t, sensed, id, "payload_start", "fact_bus_query")
	same(t, len(sensed) < 2500 && len(call("query", `{}`)) < 500, true)
	says(t, call("query", `{"fact_id": "`+id+`"}`), long)
	says(t, call("claim", `{"fact_id": "`+id+`"}`), long)

	lease := *u.fact(id).LeaseExpiresAt
	call("claim", `{"fact_id": "`+id+`"}`)
	same(t, *u.fact(id).LeaseExpiresAt > lease, true)
	says(t, call("sense", `{}`), `"claimed_by_you":["`+id)
}

func TestAnMCPNameIsOneClawUnderEachKey(t *testing.T) {
	u := newUser(t)
	first := u.output("keys", "create", "--role", "admin")
	second, reader := u.output("keys", "create", "--key", first), u.output("keys", "create", "--key", first, "--role", "reader")
	for _, path := range []string{first + "/mcp/a?capability_offer=old", first + "/mcp/a?capability_offer=x,y&max_concurrent_claims=3", second + "/mcp/a"} {
		connect(t, overHTTP(u.bus.URL+"/k/"+path))
	}
	claws := decode[[]protocol.Claw](t, u.output("claws", "--json", "--key", first))
	same(t, len(claws), 2)
	same(t, strings.Join(append(claws[0].Capabilities, claws[1].Capabilities...), ","), "x,y")
	same(t, claws[0].MaxClaims+claws[1].MaxClaims, 4)

	for path, want := range map[string]int{
		"/mcp/a":                                  http.StatusUnauthorized,
		"/k/" + reader + "/mcp/a":                 http.StatusForbidden,
		"/k/" + first + "/mcp/a?capabilty=x":      http.StatusUnprocessableEntity,
		"/k/" + first + "/mcp/a?priority_range=x": http.StatusUnprocessableEntity,
	} {
		response, err := http.Post(u.bus.URL+path, "application/json", strings.NewReader("{}"))
		if err != nil {
			t.Fatal(err)
		}
		same(t, response.Body.Close(), nil)
		same(t, response.StatusCode, want)
	}
	u.run("mcp", "a").Expect(1, "FACTBUS_KEY")
}
