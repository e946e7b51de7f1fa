package client

import (
	"context"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// MaxReadBytes is a Reader's limit. It leaves room for the largest plan: 500 results, each as large as a payload may be.
const MaxReadBytes = payload.MaxWholeBytes

// BulkBytes is the longest payload that a reader of bulk holds in memory.
const BulkBytes = 4 << 20

// Reader fetches what one task refers to, and fails once that passes its limits. It is safe for concurrent use.
type Reader struct {
	// Bulk, if it is set before the first read, leaves each payload over BulkBytes in its PayloadFile.
	Bulk bool

	client *Client
	bytes  atomic.Int64
}

// NewReader returns a reader that has read nothing yet.
func (c *Client) NewReader() *Reader { return &Reader{client: c} }

// Facts reads several facts at once, and makes each Whole.
func (r *Reader) Facts(ctx context.Context, ids []string) ([]*protocol.Fact, error) {
	facts := make([]*protocol.Fact, len(ids))
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(8)
	for i, id := range ids {
		reads.Go(func() (err error) {
			if facts[i], err = r.client.Fact(ctx, id); err == nil {
				facts[i], err = r.Whole(ctx, facts[i])
			}
			return err
		})
	}
	return facts, reads.Wait()
}

// Whole is Client.Whole, within the reader's limits.
func (r *Reader) Whole(ctx context.Context, f *protocol.Fact) (*protocol.Fact, error) {
	size, long := int64(len(f.Payload)), f.PayloadFile
	loads := long != nil && long.IsText() && (!r.Bulk || long.Size <= BulkBytes)
	if loads {
		size = long.Size
	}
	switch {
	case r.bytes.Add(size) > MaxReadBytes:
		return nil, refusal.New(refusal.TooLarge, "a task's payload, inputs and history are limited to %d MiB in memory; split the task, or send the bulk as files", MaxReadBytes>>20)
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
