package client

import (
	"context"
	"net/http"
	"net/url"

	"factbus/shared/protocol"
)

func schemaPath(factType string) string { return "/schemas/" + url.PathEscape(factType) }

// Schemas lists the versions of each type that has a schema.
func (c *Client) Schemas(ctx context.Context) (map[string][]string, error) {
	return callWithRetry[map[string][]string](ctx, c, http.MethodGet, "/schemas", nil)
}

// Schema reads a version of a type's schema, or the newest if version is "".
func (c *Client) Schema(ctx context.Context, factType, version string) (protocol.Schema, error) {
	return callWithRetry[protocol.Schema](ctx, c, http.MethodGet, schemaPath(factType)+"?version="+url.QueryEscape(version), nil)
}

// PutSchema registers a version of a type's schema. It needs an admin key.
func (c *Client) PutSchema(ctx context.Context, factType string, r protocol.SchemaRequest) (protocol.Schema, error) {
	return callWithRetry[protocol.Schema](ctx, c, http.MethodPut, schemaPath(factType), r)
}

// Validate says whether a payload fits a version of a type's schema, or the newest if version is "".
func (c *Client) Validate(ctx context.Context, factType, version string, payload protocol.JSON) (protocol.Validation, error) {
	path := schemaPath(factType) + "/validate?version=" + url.QueryEscape(version)
	return callWithRetry[protocol.Validation](ctx, c, http.MethodPost, path, protocol.ValidateRequest{Payload: payload})
}
