package handlers

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func whole(message, reason string) string {
	return fmt.Sprintf(`{"error": null, "choices": [{"index": 0, "message": %s, "finish_reason": %s}]}`, message, reason)
}

func delta(message, reason string) string {
	return fmt.Sprintf("data: {\"choices\": [{\"index\": 0, \"delta\": %s, \"finish_reason\": %s}]}\n\n", message, reason)
}

const done = "data: [DONE]\n\n"

var four, two, stop = delta(`{"content": "4"}`, "null"), delta(`{"content": "2"}`, `""`), delta(`{}`, `"stop"`)

func TestAWholeCompletionIsRead(t *testing.T) {
	for name, body := range map[string]string{
		"plain":              whole(`{"content": "42", "refusal": null, "tool_calls": []}`, `"stop"`),
		"after keep-alives":  strings.Repeat("\n   ", 20) + whole(`{"content": "42"}`, `"stop"`),
		"no reason":          whole(`{"content": "42"}`, "null"),
		"TGI's reason":       whole(`{"content": "42"}`, `"eos_token"`),
		"a reason in caps":   whole(`{"content": "42"}`, `"STOP"`),
		"a reasoning field":  whole(`{"content": "42", "reasoning_content": "Hm."}`, `"stop"`),
		"an unopened tag":    whole(`{"content": "Hm.\n</think>\n\n42"}`, `"stop"`),
		"parts":              whole(`{"content": [{"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}, {"type": "text", "text": "4"}, "2"]}`, `"stop"`),
		"a stream":           ": waiting\n\n" + `data: {"choices": []}` + "\n\n" + four + two + stop + `data: {"usage": {}}` + "\n\n" + done,
		"CRLF and no [DONE]": strings.ReplaceAll(four+two+strings.TrimSpace(stop), "\n", "\r\n"),
		"a tag in pieces":    delta(`{"content": "<thi"}`, "null") + delta(`{"content": "nk>Hm.</think>"}`, "null") + four + two + stop,
		"long reasoning":     strings.Repeat(delta(`{"content": null, "reasoning": "Hm."}`, "null"), 50_000) + four + two + stop,
	} {
		if got, err := new(completion).read(strings.NewReader(body)); got != "42" || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestAnythingElseFailsWithItsCause(t *testing.T) {
	for _, c := range []struct{ body, cause string }{
		{whole(`{"content": "4"}`, `"length"`), `"length"`},
		{whole(`{"content": "4"}`, `"never_seen"`), `"never_seen"`},
		{whole(`{"content": " \n"}`, `"stop"`), "empty"},
		{whole(`{"content": null, "reasoning": "42"}`, `"stop"`), "only reasoning"},
		{whole(`{"content": "No response from OpenClaw."}`, `"stop"`), "empty"},
		{whole(`{"content": "<think>Six"}`, `"stop"`), "never ends"},
		{whole(`{"content": null, "refusal": "Not that."}`, `"stop"`), "refused\nNot that."},
		{whole(`{"content": [{"type": "refusal", "refusal": "Not that."}]}`, `"stop"`), "refused\nNot that."},
		{whole(`{"content": [{"type": "text", "text": "See"}, {"type": "image_url"}]}`, `"stop"`), `"image_url"`},
		{whole(`{"content": "I will look.", "tool_calls": [{"id": "a"}]}`, `"stop"`), "called a tool"},
		{whole(`{"content": "4"}, "error": {"message": "gone"}`, `"error"`), "gone"},
		{whole(`{"content": "42"}`, `"stop"`)[:60], "not a whole chat completion"},
		{`{"error": {"message": "no credit"}}`, "no credit"},
		{"<html>Sign in</html>", "Sign in"},
		{four, "no finish_reason"},
		{four + done, "no finish_reason"},
		{four + two[:30], "not a whole chat completion"},
		{four + delta(`{}`, `"length"`) + stop + done, `"length"`},
		{four + stop + `data: {"error": "overloaded"}` + "\n\n" + done, "overloaded"},
		{four + `data: {"object": "error", "message": "overloaded"}` + "\n\n" + stop, "overloaded"},
		{four + "event: error\ndata: overloaded\n\n" + stop, "overloaded"},
		{four + `error: {"message": "overloaded"}` + "\n\n" + stop, "overloaded"},
		{strings.Repeat(delta(`{"content": "`+strings.Repeat("x", 1<<20)+`"}`, "null"), 5), "too large"},
		{"data: " + strings.Repeat("x", mostOutput), "too large"},
	} {
		if got, err := new(completion).read(strings.NewReader(c.body)); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%.200q: got %q, %v; want the cause %q", c.body, got, err, c.cause)
		}
	}
	broken := io.MultiReader(strings.NewReader(four), iotest.ErrReader(io.ErrUnexpectedEOF))
	if got, err := new(completion).read(broken); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("a lost connection: got %q, %v", got, err)
	}
}

func TestAnOpenClawTurnCountsOnlyIfItEnded(t *testing.T) {
	turn := func(payloads, meta string) []byte {
		return fmt.Appendf(nil, `{"status": "ok", "result": {"payloads": [%s], "meta": {%s}}}`, payloads, meta)
	}
	got, err := openClawReply(turn(`{"text": "Hm.", "isReasoning": true}, {"text": "42"}`, `"aborted": false, "stopReason": "stop"`))
	if got != "42" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	for cause, output := range map[string][]byte{
		"aborted":         turn(`{"text": "4"}`, `"aborted": true`),
		"toolUse":         turn(`{"text": "I will look."}`, `"stopReason": "toolUse"`),
		"incomplete_turn": turn(`{"text": "4"}`, `"error": {"kind": "incomplete_turn"}`),
		"rate limit":      turn(`{"text": "rate limit", "isError": true}`, ""),
		"empty":           turn(`{"text": null}`, ""),
		"timeout":         []byte(`{"status": "timeout"}`),
	} {
		if got, err := openClawReply(output); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %q, %v", cause, got, err)
		}
	}
}
