package a2aagent_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"factbus/shared/agents/a2aagent"
	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/worker"
)

const oldCard = `{"url":"SELF/rpc","protocolVersion":"0.3.0","capabilities":{"streaming":true}}`

// serve answers with the card, in which SELF is the server's address, and hands each call to answer.
func serve(t *testing.T, card string, answer func(w http.ResponseWriter, r *http.Request, body string)) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); strings.HasSuffix(r.URL.Path, ".json") {
			fmt.Fprint(w, strings.ReplaceAll(card, "SELF", "http://"+r.Host))
		} else {
			answer(w, r, string(body))
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func dial(t *testing.T, address string) (*a2aagent.Agent, error) {
	parsed, _ := url.Parse(address)
	return a2aagent.Dial(t.Context(), parsed, http.Header{"Authorization": {"Bearer sesame"}})
}

func newTask(factType string, history ...client.Turn) *worker.Task {
	return &worker.Task{Fact: &protocol.Fact{ID: "first", Type: factType, Payload: payload.OfText("ping")}, History: history}
}

// ask returns the result's text, or "failed: " and the error.
func ask(t *testing.T, address string) string {
	agent, err := dial(t, address)
	var result protocol.JSON
	if err == nil {
		result, err = agent.Handle(t.Context(), newTask("job"))
	}
	if err != nil {
		return "failed: " + err.Error()
	}
	return payload.Text(result)
}

// expect wants a result exactly, and of a failure its cause.
func expect(t *testing.T, got, want string) {
	t.Helper()
	cause, fails := strings.CutPrefix(want, "failed: ")
	if fails != strings.HasPrefix(got, "failed: ") || !strings.Contains(got, cause) || !fails && got != want {
		t.Errorf("got %.400q, want %.400q", got, want)
	}
}

func pong(w http.ResponseWriter, _ *http.Request, _ string) { fmt.Fprint(w, result(message("pong"))) }

func TestEveryCardThatTheSpecsAllowIsTaken(t *testing.T) {
	for card, want := range map[string]string{
		`{"url":"SELF/a","securitySchemes":{"o":{"type":"oauth2","flows":{"implicit":{},"password":{}}}}}`:                          "POST /a message/send",
		`{"url":"SELF/a","additionalInterfaces":[{"url":"SELF/g","transport":"GRPC"}]}`:                                             "POST /a message/send",
		`{"url":"g:1","preferredTransport":"GRPC","additionalInterfaces":[{"url":"SELF/a","transport":"HTTP+JSON"}]}`:               "POST /a/v1/message:send ",
		`{"supportedInterfaces":[{"url":"SELF/a","protocolBinding":"HTTP+JSON","protocolVersion":"1.0","tenant":"t"}]}`:             "POST /a/t/message:send ",
		`{"supportedInterfaces":[{"url":"SELF/x","protocolVersion":"2.0"},{"url":"SELF/a","protocolVersion":"1.1"}],"skills":null}`: "POST /a SendMessage",
		"\uFEFF" + `{"url":"/a"}`:                      "POST /a message/send",
		`{"url":"SELF/g","preferredTransport":"GRPC"}`: "failed: it has: GRPC",
		`<html>`: "failed: not JSON",
	} {
		expect(t, ask(t, serve(t, card, func(w http.ResponseWriter, r *http.Request, body string) {
			var call struct{ Method string }
			_ = json.Unmarshal([]byte(body), &call) // REST has none
			fmt.Fprintf(w, `{"message":{"parts":[{"text":"%s %s %s"}]}}`, r.Method, r.URL.Path, call.Method)
		})), want)
	}
}

func TestAKeyGoesOnlyToTheNamedOrigin(t *testing.T) {
	other := serve(t, "", func(w http.ResponseWriter, r *http.Request, body string) {
		if leaked := r.Header.Get("Authorization") + r.Referer(); leaked != "" {
			t.Errorf("another origin was sent %s", leaked)
		}
		if r.URL.Path == "/locked" {
			http.Error(w, "who are you?", http.StatusUnauthorized)
			return
		}
		pong(w, r, body)
	})
	redirect := func(status int) string {
		return serve(t, oldCard, func(w http.ResponseWriter, r *http.Request, _ string) { http.Redirect(w, r, other, status) })
	}
	expect(t, ask(t, serve(t, `{"url":"`+other+`"}`, nil)), "pong")
	expect(t, ask(t, serve(t, `{"url":"`+other+`/locked"}`, nil)), "failed: "+other+" (named by the card")
	expect(t, ask(t, redirect(http.StatusTemporaryRedirect)), "pong")
	expect(t, ask(t, redirect(http.StatusFound)), "failed: would lose the message")

	both := `{"url":"` + other + `","additionalInterfaces":[{"url":"SELF","transport":"JSONRPC"}]}`
	expect(t, ask(t, serve(t, both, func(w http.ResponseWriter, r *http.Request, _ string) {
		fmt.Fprint(w, result(message(r.Header.Get("Authorization"))))
	})), "Bearer sesame")
}

func TestOnlyTheAgentNamesAContext(t *testing.T) {
	var contexts atomic.Int32
	agent, err := dial(t, serve(t, `{"supportedInterfaces":[{"url":"SELF"}]}`, func(w http.ResponseWriter, _ *http.Request, body string) {
		var call struct{ Params a2a.SendMessageRequest }
		if err := json.Unmarshal([]byte(body), &call); err != nil {
			t.Error(err)
		}
		m := call.Params.Message
		fmt.Fprintf(w, `{"result":{"message":{"contextId":%q,"parts":[{"text":%q}]}}}`,
			cmp.Or(m.ContextID, fmt.Sprint("c", contexts.Add(1))), m.ContextID+":"+m.Parts[0].Text())
	}))
	if err != nil {
		t.Fatal(err)
	}
	turn := client.Turn{Asked: payload.OfText("q"), Answered: payload.OfText("a")}
	retold := strings.Repeat("<earlier_turn>\n<asked>q</asked>\n<answered>a</answered>\n</earlier_turn>\n\n", 3)
	for _, step := range []struct {
		task *worker.Task
		want string
	}{
		{newTask("job"), ":ping"},
		{newTask(client.ThreadPrefix+"first", turn), "c1:ping"},
		{newTask(client.ThreadPrefix+"first", turn, turn, turn), ":" + retold + "ping"}, // another worker took a turn
	} {
		got, _ := agent.Handle(t.Context(), step.task)
		expect(t, payload.Text(got), step.want)
	}
}
