package client

import (
	"context"
	"io"
	"net/http"
)

// Export copies a bus on one machine to w, as JSON Lines. It needs an admin key.
func (c *Client) Export(ctx context.Context, w io.Writer) error {
	response, err := c.send(ctx, http.MethodGet, "/admin/export", nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	_, err = io.Copy(w, response.Body)
	return err
}
