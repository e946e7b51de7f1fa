package cli_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"factbus/shared/protocol"
)

func TestLimitsAreSetShownAndLifted(t *testing.T) {
	u := newUser(t)
	words := func(args ...string) string { return strings.Join(strings.Fields(u.output(args...)), " ") }
	u.run("limit", "job", "--rate", "100/m", "--concurrency", "10").Expect(0, "it is set, but")
	says(t, words("limit", "job", "--per-group", "2"), "job open 100/m 10 2 0")
	says(t, words("limit", "other"), "other open none none none -")
	u.output("limit", "job", "--rate", "none", "--concurrency", "0")
	says(t, words("limit"), "job open none none 2 0")
	u.output("limit", "job", "--per-group", "none")
	same(t, u.output("limit", "--json"), "[]")
	u.run("limit", "job", "--rate", "5").Expect(1, "5/s")
	u.run("limit", "--rate", "5/s").Expect(1, "name the capability")
}

func TestAskSaysThatItsCapabilityIsPaused(t *testing.T) {
	u := newUser(t)
	u.script("job", "cat")
	u.output("pause", "job")
	asking := u.Start("factbus", "ask", "--group", "blue", "job", "x")
	asking.AwaitLog("job is paused", 1)
	u.output("resume", "job")
	asking.Expect(0)
	says(t, u.output("get", u.facts("query", "job.request")[0].ID), "Group:", "blue")
}

func TestAWorkerWhoseModelIsDownRestsAndKillsNoTask(t *testing.T) {
	u := newUser(t)
	var loaded atomic.Bool
	u.Worker("--capability", "job", "--name", "small", "--model", "m", "--chat", endpoint(t, func(w http.ResponseWriter, _ *http.Request, _ string) {
		if !loaded.Load() {
			http.Error(w, "not loaded", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprint(w, `{"choices": [{"message": {"content": "done"}}]}`)
	}))
	asking := u.Start("factbus", "ask", "--attempts", "1", "job", "x")
	asking.AwaitLog("every worker is resting; small is unavailable", 1)
	says(t, u.output("claws"), "unavailable, ")
	loaded.Store(true)
	asking.Expect(0)
	says(t, u.output("get", u.facts("query", "job.request")[0].ID), "small", "unavailable", "503 Service Unavailable not loaded")
}

func TestACommandPutsATaskOffOrRejectsIt(t *testing.T) {
	u := newUser(t)
	u.script("later", `[ $FACTBUS_ATTEMPT = 1 ] && exit 75; cat`)
	u.script("never", `echo not an invoice >&2; exit 65`)
	same(t, u.output("ask", "--attempts", "1", "later", "x"), "x")
	u.run("ask", "never", "x").Expect(2, "no retry can help", "not an invoice")
	dead := u.facts("dead-letters")[0]
	same(t, dead.DeadReason, protocol.Rejected)
	same(t, dead.Attempt, 1)
}

func TestMCPAndA2AWaitOutThePublishRateLimit(t *testing.T) {
	u := newUser(t, "--rate-limit", "1")
	u.script("job", "cat")
	call := connect(t, overHTTP(u.bus.URL+"/mcp/alice"))
	const pastTheBurst = 6
	for i := range pastTheBurst {
		says(t, call("publish", `{"fact_type": "note", "payload": {}, "group": "blue"}`), `"success":true`)
		send := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"SendMessage","params":{"message":{"messageId":"m%d","role":"ROLE_USER","parts":[{"text":"x"}]}}}`, i)
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, u.bus.URL+"/a2a/job", strings.NewReader(send))
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
	}
	same(t, len(u.facts("query", "job.request")), pastTheBurst)
	same(t, u.facts("query", "note")[0].Group, "blue")
}
