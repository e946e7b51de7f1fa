package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"
	"strconv"

	"factbus/shared/protocol"
)

// TreeUsage sums the usage of a fact and all below it.
func (c *Client) TreeUsage(ctx context.Context, id string) (protocol.Usage, error) {
	return callWithRetry[protocol.Usage](ctx, c, http.MethodGet, factPath(id)+"/usage", nil)
}

// Usage yields the sums of so many days up to today, oldest first.
func (c *Client) Usage(ctx context.Context, days int) iter.Seq2[protocol.DailyUsage, error] {
	return list[protocol.DailyUsage](ctx, c, "/usage", url.Values{"days": {strconv.Itoa(days)}})
}
