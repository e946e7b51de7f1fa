package client

import (
	"context"
	"iter"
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

// Identity describes the client's own key.
func (c *Client) Identity(ctx context.Context) (protocol.Identity, error) {
	return callWithRetry[protocol.Identity](ctx, c, http.MethodGet, "/whoami", nil)
}

// Spaces lists the spaces. It needs an admin key of the bus itself, as does DeleteSpace.
func (c *Client) Spaces(ctx context.Context) ([]protocol.Space, error) {
	return callWithRetry[[]protocol.Space](ctx, c, http.MethodGet, "/admin/spaces", nil)
}

// DeleteSpace revokes a space's keys, and has all its data removed. It is sent once.
func (c *Client) DeleteSpace(ctx context.Context, name string) (protocol.Space, error) {
	return call[protocol.Space](ctx, c, http.MethodDelete, "/admin/spaces/"+url.PathEscape(name), nil)
}

// Audit yields what admins have done, newest first. It needs an admin key.
func (c *Client) Audit(ctx context.Context) iter.Seq2[protocol.Act, error] {
	return list[protocol.Act](ctx, c, "/admin/audit", nil)
}

// Webhook tells how the notifications of the key's space stand. It needs an admin key.
func (c *Client) Webhook(ctx context.Context) (protocol.Webhook, error) {
	return callWithRetry[protocol.Webhook](ctx, c, http.MethodGet, "/admin/webhook", nil)
}
