package handlers

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"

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
	response, err := post(ctx, w.URL, header, body)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := readOutput(response.Body)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", w.URL.Host, err)
	}
	if strings.Contains(response.Header.Get("Content-Type"), "json") && isUnfinishedJSON(answer) {
		return nil, explained(fmt.Errorf("%s: the answer was cut short in the middle of its JSON", w.URL.Host), answer)
	}
	return payload.OfOutput(answer), nil
}

// isUnfinishedJSON catches a cut that HTTP does not show, in a body that has no stated length or was cut before a proxy.
func isUnfinishedJSON(text []byte) bool {
	return errors.Is(json.NewDecoder(bytes.NewReader(text)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF)
}
