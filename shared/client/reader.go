package client

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"

	"factbus/shared/payload"
	"factbus/shared/protocol"
)

// The limits of a Reader. They leave room for the largest plan: 500 results, each as large as a payload may be.
const (
	MaxReadFacts = 10_000
	MaxReadBytes = 48 << 20
)

// Reader fetches what one task refers to, and fails once that passes its limits. It is safe for concurrent use.
type Reader struct {
	client       *Client
	facts, bytes atomic.Int64
}

// NewReader returns a reader that has read nothing yet.
func (c *Client) NewReader() *Reader { return &Reader{client: c} }

// Input reads a fact's results, or the fact itself if it has none.
func (r *Reader) Input(ctx context.Context, id string) ([]*protocol.Fact, error) {
	f, err := r.client.Fact(ctx, id)
	switch {
	case err != nil:
		return nil, err
	case len(f.ResultIDs) > 0:
		return r.results(ctx, f)
	}
	return []*protocol.Fact{f}, r.count(f)
}

func (r *Reader) results(ctx context.Context, f *protocol.Fact) ([]*protocol.Fact, error) {
	results, err := r.client.Results(ctx, f)
	if err != nil {
		return nil, err
	}
	return results, r.count(results...)
}

func (r *Reader) count(facts ...*protocol.Fact) error {
	for _, f := range facts {
		if r.facts.Add(1) > MaxReadFacts || r.bytes.Add(int64(len(f.Payload))) > MaxReadBytes {
			return fmt.Errorf("a task's inputs and history are limited to %d facts and %d MiB; split the task", MaxReadFacts, MaxReadBytes>>20)
		}
	}
	return nil
}

// Joined is several results as one payload: the only one as it is, or else the text of them all.
func Joined(results []*protocol.Fact) protocol.JSON {
	if len(results) == 1 {
		return results[0].Payload
	}
	texts := make([]string, len(results))
	for i, f := range results {
		texts[i] = payload.Text(f.Payload)
	}
	return payload.OfText(strings.Join(texts, "\n\n"))
}
