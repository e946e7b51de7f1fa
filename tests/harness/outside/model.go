package outside

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"factbus/shared/core/rules"
)

// Conversation is what a model was sent.
type Conversation struct {
	System, User string         // all the messages of each role, joined
	Tools        []string       // the names of those on offer
	Results      []string       // of the tool calls so far
	Effort       string         // how hard it was told to think
	Request      map[string]any // whole, with the model's settings
}

// Reply is what a model answers: text, or else a call of a tool.
type Reply struct {
	Text      string
	Tool      string
	Arguments any
	// More is streamed after Text, piece by piece, until it is closed.
	More <-chan string
	// Finish is the finish_reason, if it is not the usual one.
	Finish string
}

// Every reply reports this usage.
const (
	InputTokens  = 70
	OutputTokens = 30
)

type object = map[string]any

// Model serves a script as an OpenAI-compatible endpoint, and returns the API's base URL.
func Model(t testing.TB, script func(Conversation) Reply) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request completionRequest
		body, _ := io.ReadAll(r.Body) // what was cut short does not decode
		if err := errors.Join(json.Unmarshal(body, &request), json.Unmarshal(body, &request.whole)); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		if request.Options != nil && !request.Stream {
			http.Error(w, `{"error": {"message": "stream_options is only allowed when stream is enabled"}}`, http.StatusBadRequest)
			return
		}
		reply := script(request.conversation())
		if request.Stream {
			reply.stream(w, request.Options != nil && request.Options.IncludeUsage)
			return
		}
		message, finish := reply.message()
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, completion(rules.NewID(), usage, object{"index": 0, "message": message, "finish_reason": finish}))
	}))
	t.Cleanup(server.Close)
	return server.URL + "/v1"
}

var usage = object{"prompt_tokens": InputTokens, "completion_tokens": OutputTokens, "total_tokens": InputTokens + OutputTokens}

func completion(id string, usage object, choices ...object) string {
	return encode(object{"id": id, "model": "scripted", "usage": usage, "choices": append([]object{}, choices...)})
}

// stream tells its usage only if asked, in a last event with no choices.
func (r Reply) stream(w http.ResponseWriter, withUsage bool) {
	id := rules.NewID()
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(data string) {
		fmt.Fprintf(w, "data: %s\n\n", data)
		w.(http.Flusher).Flush()
	}
	message, finish := r.message()
	send(completion(id, nil, object{"index": 0, "delta": message}))
	if r.More != nil {
		for text := range r.More {
			send(completion(id, nil, object{"index": 0, "delta": object{"content": text}}))
		}
	}
	send(completion(id, nil, object{"index": 0, "delta": object{}, "finish_reason": finish}))
	if withUsage {
		send(completion(id, usage))
	}
	send("[DONE]")
}

func encode(v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func (r Reply) message() (message object, finishReason string) {
	if r.Tool == "" {
		return object{"role": "assistant", "content": r.Text}, cmp.Or(r.Finish, "stop")
	}
	call := object{"index": 0, "id": "call" + rules.NewID(), "type": "function", "function": object{"name": r.Tool, "arguments": encode(r.Arguments)}}
	return object{"role": "assistant", "tool_calls": []object{call}}, "tool_calls"
}

type completionRequest struct {
	whole   object
	Stream  bool
	Options *struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`
	Effort   string `json:"reasoning_effort"`
	Messages []struct {
		Role    string
		Content json.RawMessage // a string, or a list of parts
	}
	Tools []struct{ Function struct{ Name string } }
}

func (r completionRequest) conversation() (c Conversation) {
	c.Effort, c.Request = r.Effort, r.whole
	for _, tool := range r.Tools {
		c.Tools = append(c.Tools, tool.Function.Name)
	}
	for _, message := range r.Messages {
		var text string
		var parts []struct{ Text string }
		if json.Unmarshal(message.Content, &text) != nil && json.Unmarshal(message.Content, &parts) == nil {
			for _, part := range parts {
				text += part.Text
			}
		}
		switch message.Role {
		case "system", "developer":
			c.System += text + "\n"
		case "user":
			c.User += text + "\n"
		case "tool":
			c.Results = append(c.Results, text)
		}
	}
	return c
}
