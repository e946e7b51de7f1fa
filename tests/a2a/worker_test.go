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
		case strings.Contains(call, "the left"):
			s.expect(call, `"taskId":"t1"`, `"contextId":"c"`)
			return oldTask("completed", "left it is")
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
	ask := s.Start("factbus", "ask", "ponder", "vague", "--attempts", "1")
	s.Run("", "factbus", "answer", s.AwaitQuestion("which one?"), "the left").Expect(0)
	ask.Expect(0, "left it is\n")
}

// The agent here is a second bus, which streams.
func TestOneBusWorksForAnother(t *testing.T) {
	s := newSite(t)
	farBus := harness.Serve(t)
	far := drive.On(t, farBus.URL)
	far.Worker("--capability", "echo", "--", "sh", "-c", `cat; cp -R "$FACTBUS_FILES/." "$FACTBUS_OUTPUT" 2>/dev/null; true`)
	far.Worker("--capability", "book", "--", "sh", "-c", `echo "$(factbus question 'Window or aisle?' --choice window --choice aisle) $(factbus question 'Meal?')"`)
	far.Worker("--capability", "talk", "--", "sh", "-c", `cat; cat $FACTBUS_HISTORY </dev/null`)
	sleeper := far.Worker("--capability", "sleep", "--", "sleep", "100")
	s.Worker("--a2a", farBus.URL)

	booking := s.Start("factbus", "ask", "book", "Oslo")
	s.Run("", "factbus", "answer", s.AwaitQuestion("Window or aisle?"), "aisle").Expect(0)
	s.Run("", "factbus", "answer", s.AwaitQuestion("Meal?"), "fish").Expect(0)
	booking.Expect(0, "aisle fish\n")

	parts := `[{"text":"see"},{"raw":"AP8Q","filename":"a.bin","mediaType":"application/octet-stream"}]`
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
