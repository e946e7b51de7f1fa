package outside

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"factbus/shared/core/rules"
)

// Conversation is what a model was sent.
type Conversation struct {
	System, User string   // all the messages of each role, joined
	Tools        []string // the names of those on offer
	Results      []string // of the tool calls so far
	Effort       string   // how hard it was told to think
}

// Reply is what a model answers: text, or else a call of a tool.
type Reply struct {
	Text      string
	Tool      string
	Arguments any
}

type object = map[string]any

// Model serves a script as an OpenAI-compatible endpoint, and returns the API's base URL.
func Model(t testing.TB, script func(Conversation) Reply) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request completionRequest
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		message, finish := script(request.conversation()).message()
		choice := object{"index": 0, "finish_reason": finish}
		completion := object{"id": rules.NewID(), "model": "scripted", "choices": []object{choice}}
		if request.Stream {
			choice["delta"] = message
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprintf(w, "data: %s\n\ndata: [DONE]\n\n", encode(completion))
			return
		}
		choice["message"] = message
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, encode(completion))
	}))
	t.Cleanup(server.Close)
	return server.URL + "/v1"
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
		return object{"role": "assistant", "content": r.Text}, "stop"
	}
	call := object{"index": 0, "id": "call" + rules.NewID(), "type": "function", "function": object{"name": r.Tool, "arguments": encode(r.Arguments)}}
	return object{"role": "assistant", "tool_calls": []object{call}}, "tool_calls"
}

type completionRequest struct {
	Stream   bool
	Effort   string `json:"reasoning_effort"`
	Messages []struct {
		Role    string
		Content json.RawMessage // a string, or a list of parts
	}
	Tools []struct{ Function struct{ Name string } }
}

func (r completionRequest) conversation() (c Conversation) {
	c.Effort = r.Effort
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
