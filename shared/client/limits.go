package client

import (
	"context"
	"net/http"
	"net/url"

	"factbus/shared/protocol"
)

// SetLimit changes what holds back the tasks that need a capability. It needs an admin key.
func (c *Client) SetLimit(ctx context.Context, capability string, r protocol.LimitRequest) (protocol.Limit, error) {
	return callWithRetry[protocol.Limit](ctx, c, http.MethodPut, "/admin/limits/"+url.PathEscape(capability), r)
}

// Limits lists the limits, by capability.
func (c *Client) Limits(ctx context.Context) ([]protocol.Limit, error) {
	return callWithRetry[[]protocol.Limit](ctx, c, http.MethodGet, "/limits", nil)
}
