package handlers

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/support/content"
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
	body, err := withFiles(ctx, task, body)
	if err != nil {
		return nil, err
	}
	response, err := post(ctx, w.URL, header, body)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	result, err := resultOf(ctx, task, response)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", w.URL.Host, err)
	}
	return result, nil
}

func resultOf(ctx context.Context, task *worker.Task, response *http.Response) (protocol.JSON, error) {
	answer, err := content.Read(response.Body)
	if errors.Is(err, content.ErrTooLarge) {
		return nil, fmt.Errorf("%w: %w", worker.ErrTooLarge, err)
	} else if err != nil {
		return nil, cutShort(err)
	}
	defer answer.Close()
	if kind, named, _ := mime.ParseMediaType(response.Header.Get("Content-Disposition")); kind == "attachment" && named["filename"] != "" {
		return payload.OfText(""), task.Attach(ctx, path.Base(named["filename"]), answer.Reader())
	}
	if !strings.Contains(response.Header.Get("Content-Type"), "json") || answer.Size > payload.MaxWholeBytes {
		return task.OutputOf(ctx, answer)
	}
	text, err := io.ReadAll(answer.Reader())
	switch {
	case err != nil:
		return nil, err
	case isUnfinishedJSON(text):
		return nil, explained(errors.New("the answer was cut short in the middle of its JSON"), text)
	}
	return takeFiles(ctx, task, payload.OfOutput(text))
}

// isUnfinishedJSON catches a cut that HTTP does not show, in a body that has no stated length or was cut before a proxy.
func isUnfinishedJSON(text []byte) bool {
	return errors.Is(json.NewDecoder(bytes.NewReader(text)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF)
}
