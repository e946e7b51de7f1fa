package handlers

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"

	"factbus/shared/agents/blame"
)

// poster follows no redirect, which would turn the POST into a GET and lose the task.
var poster = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// post sends JSON, and returns a 2xx answer, whose body the caller closes.
// Its errors name only the host, since a webhook's path is its secret.
func post(ctx context.Context, to *url.URL, header http.Header, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	maps.Copy(request.Header, header)
	response, err := blame.Do(poster, request)
	if err != nil {
		return nil, fmt.Errorf("%s did not answer: %w", to.Host, err)
	}
	if response.StatusCode >= http.StatusMultipleChoices || response.StatusCode == http.StatusPartialContent {
		defer response.Body.Close()
		said, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // the status is cause enough
		return nil, blame.Response(explained(fmt.Errorf("%s answered %s", to.Host, response.Status), said), response, said)
	}
	return response, nil
}
