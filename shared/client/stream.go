package client

import (
	"context"
	"fmt"
	"iter"
	"net/http"

	"factbus/shared/protocol"
)

// Stream yields the chunks of a task that was published with Stream, from the beginning and until it ends.
// An error is the last thing yielded.
func (c *Client) Stream(ctx context.Context, id string) iter.Seq2[protocol.Chunk, error] {
	return func(yield func(protocol.Chunk, error) bool) {
		defer c.WaitFor(ctx, id)()
		for page := (protocol.StreamPage{}); !page.Ended; {
			var err error
			path := fmt.Sprintf("%s/stream?from=%d&wait_seconds=%d", factPath(id), page.Next, protocol.MaxWaitSeconds)
			if page, err = callWithRetry[protocol.StreamPage](ctx, c, http.MethodGet, path, nil); err != nil {
				yield(protocol.Chunk{}, err)
				return
			}
			for _, chunk := range page.Chunks {
				if !yield(chunk, nil) {
					return
				}
			}
		}
	}
}
