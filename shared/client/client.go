// Package client talks to a bus through its public API. An error from the bus is a *refusal.Error.
package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"factbus/shared/jsonio"
	"factbus/shared/refusal"
)

// Client reaches one bus. It is safe for concurrent use.
type Client struct {
	base string // without the key, so that no error shows it
	key  string
	http *http.Client
}

// New returns a client of the bus at a URL. The key may be given apart, or stand in the URL as /k/<key>.
func New(busURL, key string) (*Client, error) {
	base, keyInURL, _ := strings.Cut(strings.TrimRight(strings.TrimSpace(busURL), "/"), "/k/")
	if parsed, err := url.Parse(base); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, fmt.Errorf("the bus's URL must look like http://127.0.0.1:28080, not %q", base)
	}
	if key = strings.TrimSpace(key); key == "" {
		key = keyInURL
	}
	return &Client{base: base, key: key, http: http.DefaultClient}, nil
}

func (c *Client) header() http.Header {
	header := http.Header{}
	if c.key != "" {
		header.Set("Authorization", "Bearer "+c.key)
	}
	return header
}

// send returns the response to a request that was not refused. The caller closes its body.
func (c *Client) send(ctx context.Context, method, path string, in any) (*http.Response, error) {
	var body []byte
	if in != nil {
		body = jsonio.Encode(in)
	}
	request, err := http.NewRequestWithContext(ctx, method, c.base+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = c.header()
	request.Header.Set("Content-Type", "application/json")
	response, err := c.http.Do(request)
	if err != nil {
		return nil, fmt.Errorf("no bus answers at %s: %w", c.base, errors.Unwrap(err))
	}
	if response.StatusCode < http.StatusBadRequest {
		return response, nil
	}
	defer response.Body.Close()
	refused := new(refusal.Error)
	if text, _ := io.ReadAll(response.Body); jsonio.Decode(text, refused) != nil || refused.Message == "" {
		return nil, fmt.Errorf("%s answered %s, and not as a bus would", c.base, response.Status)
	}
	return nil, refused
}

func call[Out any](ctx context.Context, c *Client, method, path string, in any) (out Out, err error) {
	response, err := c.send(ctx, method, path, in)
	if err != nil {
		return out, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err == nil {
		err = jsonio.Decode(text, &out)
	}
	return out, err
}
