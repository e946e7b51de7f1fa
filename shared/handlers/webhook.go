package handlers

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"strconv"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/worker"
)

// Webhook posts each task's payload to a URL, and takes the answer's body for the result.
type Webhook struct {
	URL    *url.URL
	Header http.Header
}

// Handle implements worker.Handler.
func (w Webhook) Handle(ctx context.Context, task *worker.Task) (protocol.JSON, error) {
	header := http.Header{"X-Factbus-Fact-Id": {task.ID}, "X-Factbus-Attempt": {strconv.Itoa(task.Attempt)}}
	maps.Copy(header, w.Header)
	body := task.JSON()
	if len(task.History) > 0 {
		body = payload.With(body, "history", task.History)
	}
	answer, err := post(ctx, w.URL, header, body)
	return payload.OfOutput(answer), err
}
