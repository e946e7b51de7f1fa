package client

import (
	"context"
	"strings"
	"sync/atomic"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// The limits of a Reader. They leave room for the largest plan: 500 results, each as large as a payload may be.
const (
	MaxReadFacts = 10_000
	MaxReadBytes = payload.MaxWholeBytes
)

// BulkBytes is the longest payload that a reader of bulk holds in memory.
const BulkBytes = 4 << 20

// Reader fetches what one task refers to, and fails once that passes its limits. It is safe for concurrent use.
type Reader struct {
	// Bulk, if it is set before the first read, leaves each payload over BulkBytes in its PayloadFile.
	Bulk bool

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
	f, err = r.Whole(ctx, f)
	return []*protocol.Fact{f}, err
}

func (r *Reader) results(ctx context.Context, f *protocol.Fact) ([]*protocol.Fact, error) {
	results, err := r.client.BulkResults(ctx, f)
	for i := 0; i < len(results) && err == nil; i++ {
		results[i], err = r.Whole(ctx, results[i])
	}
	return results, err
}

// Whole is Client.Whole, within the reader's limits.
func (r *Reader) Whole(ctx context.Context, f *protocol.Fact) (*protocol.Fact, error) {
	size, long := int64(len(f.Payload)), f.PayloadFile
	loads := long != nil && long.IsText() && (!r.Bulk || long.Size <= BulkBytes)
	if loads {
		size = long.Size
	}
	switch {
	case r.facts.Add(1) > MaxReadFacts || r.bytes.Add(size) > MaxReadBytes:
		return nil, refusal.New(refusal.TooLarge, "a task's payload, inputs and history are limited to %d facts and %d MiB in memory; split the task, or send the bulk as files",
			MaxReadFacts, MaxReadBytes>>20)
	case loads:
		return r.client.Whole(ctx, f)
	}
	return f, nil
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
