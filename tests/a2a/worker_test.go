package a2a

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"factbus/tests/harness"
	"factbus/tests/harness/drive"
)

// oldAgent speaks 0.3, does not stream, and needs a key. A call whose result is "" gets a 503.
func oldAgent(t *testing.T, result func(method, call string) string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		call := string(body)
		if r.Header.Get("Authorization") != "Bearer sesame" {
			w.WriteHeader(http.StatusUnauthorized)
		} else if r.URL.Path == "/old"+card {
			fmt.Fprintf(w, `{"name":"Elder","url":"http://%s/rpc","protocolVersion":"0.3.0","skills":[{"id":"ponder","description":"Thinks"}]}`, r.Host)
		} else if answer := result(at(call, "method"), call); answer == "" {
			w.WriteHeader(http.StatusServiceUnavailable)
		} else {
			fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%q,"result":%s}`, at(call, "id"), answer)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL + "/old"
}

func oldTask(state, note string) string {
	return fmt.Sprintf(`{"kind":"task","id":"t1","contextId":"c","status":{"state":%q,
		"message":{"kind":"message","messageId":"m","role":"agent","parts":[{"kind":"text","text":%q}]}}}`, state, note)
}

func TestAnAgentsLongTaskIsFollowed(t *testing.T) {
	s := newSite(t)
	var polls atomic.Int32
	url := oldAgent(t, func(method, call string) string {
		switch {
		case strings.Contains(call, "quick"):
			return `{"kind":"message","messageId":"m","role":"agent","parts":[{"kind":"text","text":"at once"}]}`
		case strings.Contains(call, "vague"):
			return oldTask("input-required", "which one?")
		case method == "message/send":
			s.expect(call, `"text":"why"`, `"skill":"ponder"`, `"blocking":false`)
			return oldTask("working", "hm")
		case method == "tasks/get" && polls.Add(1) == 1:
			return ""
		}
		return oldTask("completed", "because")
	})
	s.Run("", "factbus", "work", "--a2a", url).Expect(1, "no A2A card", "401")
	s.With("FACTBUS_A2A_KEY=sesame").Worker("--a2a", url)
	s.expect(s.Output("factbus", "claws"), "Elder", "ponder")
	s.Run("", "factbus", "ask", "ponder", "why").Expect(0, "because\n")
	s.Run("", "factbus", "ask", "ponder", "quick").Expect(0, "at once\n")
	s.Run("", "factbus", "ask", "ponder", "vague", "--attempts", "1").Expect(2, "input_required", "which one?")
}

// The agent here is a second bus, which streams.
func TestOneBusWorksForAnother(t *testing.T) {
	s := newSite(t)
	farBus := harness.Serve(t)
	far := drive.On(t, farBus.URL)
	far.Worker("--capability", "echo", "--", "cat")
	far.Worker("--capability", "talk", "--", "sh", "-c", `cat; cat $FACTBUS_HISTORY </dev/null`)
	sleeper := far.Worker("--capability", "sleep", "--", "sleep", "100")
	s.Worker("--a2a", farBus.URL)

	parts := `[{"text":"see"},{"raw":"AP8Q","filename":"a.bin"}]`
	s.expect(at(s.call("/a2a/echo", "SendMessage", message(parts)), "result", "task", "artifacts"), `"parts":`+parts)
	input := s.Output("factbus", "ask", "--detach", "echo", "earlier")
	s.Run("", "factbus", "ask", "--after", input, "echo", "later").Expect(0, "later\n\n<input", "\nearlier\n")

	first := s.call("/a2a/talk", "SendMessage", message(text("one")))
	s.expect(s.call("/a2a/talk", "SendMessage", message(text("two"), `"contextId":"`+taskID(first)+`"`)), `\"asked\":{\"text\":\"one\"}`)

	ask := s.Start("factbus", "ask", "sleep", "z")
	sleeper.AwaitLog("claimed", 1)
	ask.Signal(syscall.SIGINT)
	sleeper.AwaitLog("cancelled", 1)
}
