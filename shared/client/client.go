// Package client talks to a bus through its public API. An error from the bus is a *refusal.Error.
//
// A request that is safe to repeat is repeated, with backoff, while the bus is away or busy. The others say so.
// Package worker builds the worker loop on this one.
package client

import (
	"cmp"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"factbus/shared/protocol"
)

// Client reaches one bus. It is safe for concurrent use. Set its fields before the first request, or on a copy.
type Client struct {
	// Patience is how long a request is repeated for. FirstPatience stands in for it until the bus
	// has answered once, so that a program can tell at once of a wrong URL.
	Patience, FirstPatience time.Duration
	// Log hears of each retry and each lost socket.
	Log *slog.Logger
	// HTTP sends every request, and opens every socket. A Timeout of its own also bounds the transfer of a file.
	HTTP *http.Client

	base     string // without the key, so that no error shows it
	key      string
	task     string
	attempt  int
	askers   *askers
	answered *atomic.Bool
}

// transport keeps enough idle connections for a worker's parallel tasks; the default is two.
var transport = func() *http.Transport {
	t := http.DefaultTransport.(*http.Transport).Clone()
	t.MaxIdleConnsPerHost = 64
	t.ResponseHeaderTimeout = 45 * time.Second
	return t
}()

// New returns a client of the bus at a URL. The key may be given apart, or stand in the URL as /k/<key>.
func New(busURL, key string) (*Client, error) {
	base, keyInURL, _ := strings.Cut(strings.TrimRight(strings.TrimSpace(busURL), "/"), "/k/")
	if parsed, err := url.Parse(base); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, fmt.Errorf("the bus's URL must look like http://127.0.0.1:28080, not %q", base)
	}
	if key = strings.TrimSpace(key); key == "" {
		key = keyInURL
	}
	return &Client{
		Patience:      30 * time.Second,
		FirstPatience: 30 * time.Second,
		Log:           slog.New(slog.DiscardHandler),
		base:          base,
		key:           key,
		HTTP:          &http.Client{Transport: transport},
		askers:        new(askers),
		answered:      new(atomic.Bool),
	}, nil
}

// DefaultAddress is where `factbus serve` listens, unless it is told otherwise.
const DefaultAddress = "127.0.0.1:28080"

// FromEnv is New for FACTBUS_URL and FACTBUS_KEY, and for a bus on this machine if they are unset.
func FromEnv() (*Client, error) {
	return New(cmp.Or(os.Getenv("FACTBUS_URL"), "http://"+DefaultAddress), os.Getenv("FACTBUS_KEY"))
}

// For returns a copy whose requests are made for a task that its key holds. A worker's key can read that task's inputs and history only so.
func (c *Client) For(taskID string) *Client {
	if c.task == taskID {
		return c.AsHolderOf(taskID, c.attempt)
	}
	return c.AsHolderOf(taskID, 0)
}

// AsHolderOf is For, within an attempt. The children that the copy publishes are then replayed, and its waits are free.
func (c *Client) AsHolderOf(taskID string, attempt int) *Client {
	within := *c
	within.task, within.attempt = taskID, attempt
	return &within
}

// URL is the bus's URL, without the key.
func (c *Client) URL() string { return c.base }

// Key is the key that requests carry, or "".
func (c *Client) Key() string { return c.key }

func (c *Client) header() http.Header {
	header := http.Header{}
	if c.key != "" {
		header.Set("Authorization", "Bearer "+c.key)
	}
	if protocol.IsID(c.task) {
		header.Set(protocol.TaskHeader, c.task)
	}
	return header
}
