package handlers

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"factbus/shared/agents/blame"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
	"factbus/shared/worker"
)

const probePatience = 30 * time.Second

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
	answer, err := c.complete(ctx, c.messages(task))
	if err != nil {
		return nil, blame.Probe(err, func() error { return c.probe(ctx) })
	}
	return payload.OfOutput([]byte(answer)), nil
}

// probe sets no limit on tokens, since servers differ in its name, and some refuse the other.
func (c Chat) probe(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, probePatience)
	defer cancel()
	_, err := c.complete(ctx, []chatMessage{{"user", "Reply with the one word OK."}})
	return err
}

func (c Chat) complete(ctx context.Context, messages []chatMessage) (string, error) {
	response, err := post(ctx, c.endpoint(), c.Header, jsonio.Encode(map[string]any{"model": c.Model, "messages": messages}))
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	answer, err := readCompletion(response.Body)
	if err != nil {
		return "", fmt.Errorf("%s: %w", c.URL.Host, err)
	}
	return answer, nil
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
