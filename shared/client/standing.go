package client

import (
	"context"
	"net/http"
	"net/url"

	"factbus/shared/protocol"
)

// Heartbeat keeps a claw that has no socket, and nothing to write, from going offline.
func (c *Claw) Heartbeat(ctx context.Context) (protocol.ClawStatus, error) {
	return callWithRetry[protocol.ClawStatus](ctx, c.client, http.MethodPost, "/claws/"+c.ClawID+"/heartbeat", nil)
}

// Isolate stops a claw from taking part until it is restored. It needs an admin key.
func (c *Client) Isolate(ctx context.Context, clawID string) (protocol.ClawStatus, error) {
	return callWithRetry[protocol.ClawStatus](ctx, c, http.MethodPost, "/admin/claws/"+url.PathEscape(clawID)+"/isolate", nil)
}
