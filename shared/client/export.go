package client

import (
	"context"
	"io"
	"net/http"
	"net/url"
)

// Export copies a bus on one machine to w, as JSON Lines. It needs an admin key.
func (c *Client) Export(ctx context.Context, w io.Writer) error {
	return c.export(ctx, "/admin/export", w)
}

// ExportSpace copies one space, as if it were a bus of its own. It needs an admin key of the bus itself.
func (c *Client) ExportSpace(ctx context.Context, name string, w io.Writer) error {
	return c.export(ctx, "/admin/spaces/"+url.PathEscape(name)+"/export", w)
}

func (c *Client) export(ctx context.Context, path string, w io.Writer) error {
	response, err := c.send(ctx, http.MethodGet, path, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	_, err = io.Copy(w, response.Body)
	return err
}
