package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"factbus/shared/refusal"
	"factbus/shared/support/jsonio"
)

// ErrAway is in an error when no answer came from the bus. A write may or may not have happened.
var ErrAway = errors.New("no bus answers")

func (c *Client) away(cause error) error {
	if failed, ok := errors.AsType[*url.Error](cause); ok {
		cause = failed.Err
	}
	return fmt.Errorf("%w at %s: %w", ErrAway, c.base, cause)
}

// send makes one try, and returns the response to a request that was not refused. The caller closes its body.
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
	response, err := c.HTTP.Do(request)
	if err != nil {
		return nil, c.away(err)
	}
	c.answered.Store(true)
	if response.StatusCode >= http.StatusBadRequest {
		defer response.Body.Close()
		return nil, c.refusalIn(response)
	}
	return response, nil
}

func (c *Client) refusalIn(response *http.Response) error {
	refused := new(refusal.Error)
	text, _ := io.ReadAll(response.Body) // what was cut short does not decode
	switch {
	case jsonio.Decode(text, refused) == nil && refused.Code != "":
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		return refused.After(time.Duration(seconds) * time.Second)
	case response.StatusCode >= http.StatusInternalServerError || response.StatusCode == http.StatusTooManyRequests:
		return c.away(errors.New("a gateway before it answered " + response.Status))
	}
	return fmt.Errorf("%s answered %s, and not as a bus would; check the URL and the key", c.base, response.Status)
}

// page is an answer, and the cursor of the rest if it is part of a list.
type page[Out any] struct {
	out  Out
	next string
}

func exchange[Out any](ctx context.Context, c *Client, method, path string, in any) (p page[Out], err error) {
	response, err := c.send(ctx, method, path, in)
	if err != nil {
		return p, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return p, c.away(err)
	}
	if response.StatusCode != http.StatusNoContent && jsonio.Decode(text, &p.out) != nil {
		return p, fmt.Errorf("%s answered, and not as a bus would; check the URL", c.base)
	}
	target, _, _ := strings.Cut(strings.TrimPrefix(response.Header.Get("Link"), "<"), ">")
	if link, err := url.Parse(target); err == nil {
		p.next = link.Query().Get("cursor")
	}
	return p, nil
}

// call is for a request that must not be sent twice.
func call[Out any](ctx context.Context, c *Client, method, path string, in any) (Out, error) {
	p, err := exchange[Out](ctx, c, method, path, in)
	return p.out, err
}

// callWithRetry is for a request that is safe to repeat.
func callWithRetry[Out any](ctx context.Context, c *Client, method, path string, in any) (Out, error) {
	return retry(ctx, c, func() (Out, error) { return call[Out](ctx, c, method, path, in) })
}

// list yields the items of every page, fetching each page when it is reached. An error is the last thing yielded.
func list[Item any](ctx context.Context, c *Client, path string, query url.Values) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		rest := url.Values{}
		maps.Copy(rest, query)
		for {
			p, err := retry(ctx, c, func() (page[[]Item], error) {
				return exchange[[]Item](ctx, c, http.MethodGet, path+"?"+rest.Encode(), nil)
			})
			if err != nil {
				yield(*new(Item), err)
				return
			}
			for _, item := range p.out {
				if !yield(item, nil) {
					return
				}
			}
			if p.next == "" {
				return
			}
			rest.Set("cursor", p.next)
		}
	}
}

// Collect gathers a list, up to a number of items. A negative number takes all.
func Collect[Item any](items iter.Seq2[Item, error], most int) (all []Item, err error) {
	for item, err := range items {
		if err != nil {
			return nil, err
		}
		if all = append(all, item); len(all) == most {
			break
		}
	}
	return all, nil
}
