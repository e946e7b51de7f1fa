package a2aagent_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"factbus/shared/client"
	"factbus/shared/protocol"
	"factbus/shared/worker"
)

const wrongParams = `{"jsonrpc":"2.0","id":"1","error":{"code":-32602,"message":"not so"}}`

func outcomeOf(_ protocol.JSON, err error) protocol.Outcome {
	if failure, ok := errors.AsType[*worker.Failure](err); ok {
		return failure.Outcome
	} else if err != nil {
		return protocol.Failed
	}
	return protocol.Succeeded
}

func TestAFailureSaysWhoseFaultItIs(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		want   protocol.Outcome
	}{
		{429, "", protocol.Throttled},
		{401, "", protocol.Unavailable},
		{503, "", protocol.Unavailable},
		{413, "", protocol.Never},
		{500, "", protocol.Failed},
		{200, wrongParams, protocol.Never},
		{200, stream(status("working", "")) + `data: {"error":{"code":429}}` + "\n\n", protocol.Throttled},
		{200, stream(status("working", "")), protocol.Failed}, // it is the poll that is refused
	} {
		agent, err := dial(t, serve(t, oldCard, func(w http.ResponseWriter, _ *http.Request, body string) {
			if !strings.Contains(body, "message/stream") {
				http.Error(w, "", http.StatusBadRequest)
				return
			}
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		}))
		if err != nil {
			t.Fatal(err)
		}
		if got := outcomeOf(agent.Handle(t.Context(), newTask("job"))); got != c.want {
			t.Errorf("%d %s is %s, want %s", c.status, c.body, got, c.want)
		}
	}
}

func TestAContextThatTheAgentDroppedKillsNoTask(t *testing.T) {
	agent, err := dial(t, serve(t, oldCard, func(w http.ResponseWriter, _ *http.Request, body string) {
		if strings.Contains(body, "dropped") {
			fmt.Fprint(w, wrongParams)
		} else {
			fmt.Fprint(w, result(`{"contextId":"dropped","parts":[{"text":"pong"}]}`))
		}
	}))
	if err != nil {
		t.Fatal(err)
	}
	second := newTask(client.ThreadPrefix+"first", client.Turn{})
	got := fmt.Sprint(outcomeOf(agent.Handle(t.Context(), newTask("job"))), " ", outcomeOf(agent.Handle(t.Context(), second)), " ", outcomeOf(agent.Handle(t.Context(), second)))
	expect(t, got, "resolved failed resolved")
}

func TestACardThatNamesAWrongAddressIsRefusedAtTheStart(t *testing.T) {
	for body, refused := range map[string]bool{"not an agent": true, `{"error":{"code":-32001,"message":"no such task"}}`: false} {
		other := serve(t, "", func(w http.ResponseWriter, _ *http.Request, _ string) { http.Error(w, body, http.StatusNotFound) })
		if _, err := dial(t, serve(t, `{"url":"`+other+`"}`, nil)); (err != nil) != refused {
			t.Errorf("a 404 with %s gave %v", body, err)
		}
	}
}
