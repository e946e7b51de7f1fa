package handlers

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"factbus/shared/agents/blame"
	"factbus/shared/agents/reasoning"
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
	// Settings are more members of each request, such as temperature. A null takes one out.
	Settings map[string]protocol.JSON
	// ReasonsFirst says that replies start with reasoning that no tag opens, so a stream must wait for its end.
	// It is set when such a reply is seen.
	ReasonsFirst *atomic.Bool
}

type chatMessage struct {
	Role    string `json:"role"`
	Content any    `json:"content"`
}

// Handle implements worker.Handler.
func (c Chat) Handle(ctx context.Context, task *worker.Task) (protocol.JSON, error) {
	asked, err := userContent(ctx, task)
	if err != nil {
		return nil, err
	}
	answer, err := c.complete(ctx, task, c.request(task, asked))
	if err != nil {
		return nil, blame.Probe(err, func() error { return c.probe(ctx, task) })
	}
	return payload.OfOutput([]byte(answer)), nil
}

func (c Chat) request(task *worker.Task, asked any) map[string]any {
	request := map[string]any{"model": c.Model, "messages": append(c.earlierMessages(task), chatMessage{"user", asked})}
	if asked := string(c.Settings["stream"]); asked == "true" || asked == "" && task.Stream {
		request["stream"], request["stream_options"] = true, map[string]bool{"include_usage": true}
	}
	for name, value := range c.Settings {
		if request[name] = value; value.Kind() == 'n' {
			delete(request, name)
		}
	}
	return request
}

// probe has none of the settings, since a schema or a limit on tokens could fail it.
func (c Chat) probe(ctx context.Context, task *worker.Task) error {
	ctx, cancel := context.WithTimeout(ctx, probePatience)
	defer cancel()
	aside := &worker.Task{Fact: new(protocol.Fact)} // its reply is no part of the task's stream
	_, err := c.complete(ctx, aside, map[string]any{"model": c.Model, "messages": []chatMessage{{"user", "Reply with the one word OK."}}})
	task.Spend(aside.Spent())
	return err
}

func (c Chat) complete(ctx context.Context, task *worker.Task, request map[string]any) (string, error) {
	response, err := post(ctx, c.endpoint(), c.Header, jsonio.Encode(request))
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	reasonsFirst := cmp.Or(c.ReasonsFirst, new(atomic.Bool))
	reply := completion{filter: reasoning.Filter{Opened: reasonsFirst.Load()}}
	if task.Stream {
		reply.stream = task
	}
	answer, err := reply.read(response.Body)
	if reply.usage != (protocol.Usage{}) {
		reply.usage.Model = cmp.Or(reply.model, c.Model)
		task.Spend(reply.usage)
	}
	if reply.reasonedFirst {
		reasonsFirst.Store(true)
	}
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

func (c Chat) earlierMessages(task *worker.Task) (messages []chatMessage) {
	if c.System != "" {
		messages = append(messages, chatMessage{"system", c.System})
	}
	if strings.HasPrefix(c.Model, "openclaw") { // an agent, which may have the bus's tools
		messages = append(messages, chatMessage{"system", briefing(task)})
	}
	for _, turn := range task.History {
		messages = append(messages, chatMessage{"user", payload.Text(turn.Asked)}, chatMessage{"assistant", payload.Text(turn.Answered)})
	}
	return messages
}
