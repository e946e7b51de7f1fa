package client

import (
	"context"
	"net/http"
	"net/url"

	"factbus/shared/protocol"
)

// CreateKey makes a key. It needs an admin key, as do Keys and RevokeKey.
func (c *Client) CreateKey(ctx context.Context, r protocol.KeyRequest) (protocol.Key, error) {
	return call[protocol.Key](ctx, c, http.MethodPost, "/admin/keys", r)
}

// Keys lists the keys, without their secrets.
func (c *Client) Keys(ctx context.Context) ([]protocol.Key, error) {
	return call[[]protocol.Key](ctx, c, http.MethodGet, "/admin/keys", nil)
}

// RevokeKey deletes a key by its id.
func (c *Client) RevokeKey(ctx context.Context, id string) (protocol.Key, error) {
	return call[protocol.Key](ctx, c, http.MethodDelete, "/admin/keys/"+url.PathEscape(id), nil)
}
