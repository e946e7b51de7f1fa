package handlers

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
	"factbus/shared/worker"
)

// Chat puts each task to a model behind an OpenAI-compatible endpoint.
type Chat struct {
	URL    *url.URL // the server, its API's base such as /v1, or the whole path
	Header http.Header
	Model  string
	System string // the system prompt, if any
}

type chatMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// Handle implements worker.Handler.
func (c Chat) Handle(ctx context.Context, task *worker.Task) (protocol.JSON, error) {
	response, err := post(ctx, c.endpoint(), c.Header, jsonio.Encode(map[string]any{"model": c.Model, "messages": c.messages(task)}))
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := readCompletion(response.Body)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.URL.Host, err)
	}
	return payload.OfOutput([]byte(answer)), nil
}

func (c Chat) endpoint() *url.URL {
	switch path := strings.TrimRight(c.URL.Path, "/"); {
	case path == "":
		return c.URL.JoinPath("v1/chat/completions")
	case strings.HasSuffix(path, "/chat/completions"):
		return c.URL
	}
	return c.URL.JoinPath("chat/completions")
}

func (c Chat) messages(task *worker.Task) (messages []chatMessage) {
	if c.System != "" {
		messages = append(messages, chatMessage{"system", c.System})
	}
	if strings.HasPrefix(c.Model, "openclaw") { // an agent, which may have the bus's tools
		messages = append(messages, chatMessage{"system", briefing(task)})
	}
	for _, turn := range task.History {
		messages = append(messages, chatMessage{"user", payload.Text(turn.Asked)}, chatMessage{"assistant", payload.Text(turn.Answered)})
	}
	return append(messages, chatMessage{"user", task.Prompt()})
}
