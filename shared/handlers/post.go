package handlers

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
)

// poster follows no redirect, which would turn the POST into a GET and lose the task.
var poster = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// post sends JSON, and returns the body of a 2xx answer. Its errors name only the host, since a webhook's path is its secret.
func post(ctx context.Context, to *url.URL, header http.Header, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	maps.Copy(request.Header, header)
	response, err := poster.Do(request)
	if err != nil {
		return nil, fmt.Errorf("%s did not answer: %w", to.Host, errors.Unwrap(err))
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, mostOutput+1))
	switch {
	case response.StatusCode >= http.StatusMultipleChoices:
		return nil, explained(fmt.Errorf("%s answered %s", to.Host, response.Status), answer)
	case err != nil:
		return nil, fmt.Errorf("the answer of %s was cut short: %w", to.Host, err)
	case len(answer) > mostOutput:
		return nil, errTooMuchOutput
	}
	return answer, nil
}
