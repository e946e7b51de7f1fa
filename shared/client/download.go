package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/content"
)

// Download writes a file, as a fact shows it, and goes on from where it was if the connection breaks.
// It fails if the bytes do not match their hash, which it can know only once they are all written.
func (c *Client) Download(ctx context.Context, file protocol.File, to io.Writer) error {
	from := &download{client: c, ctx: ctx, file: file}
	defer from.close()
	got, err := content.Copy(to, from)
	if err == nil && got != file.Digest {
		err = errDamaged
	}
	if err != nil {
		return fmt.Errorf("file %q of fact %s: %w", file.Name, file.FactID, err)
	}
	return nil
}

var errDamaged = errors.New("the bytes that came do not match its size and sha256, so the bus's copy is damaged")

// ReadFile is Download into memory. It refuses a file that is over payload.MaxWholeBytes.
func (c *Client) ReadFile(ctx context.Context, file protocol.File) ([]byte, error) {
	if file.Size > payload.MaxWholeBytes {
		return nil, refusal.New(refusal.TooLarge, "file %q is %d bytes, and no more than %d MiB are read into memory", file.Name, file.Size, payload.MaxWholeBytes>>20)
	}
	data := bytes.NewBuffer(make([]byte, 0, max(file.Size, 0)))
	err := c.Download(ctx, file, data)
	return data.Bytes(), err
}

// Whole returns a fact with all of its payload, where a read or an event shows only the start of a long one.
// A binary payload stays in PayloadFile. One that is over payload.MaxWholeBytes is refused; Download it.
func (c *Client) Whole(ctx context.Context, f *protocol.Fact) (*protocol.Fact, error) {
	return payload.Whole(f, func(file protocol.File) ([]byte, error) { return c.ReadFile(ctx, file) })
}

type download struct {
	client *Client
	ctx    context.Context
	file   protocol.File
	body   io.ReadCloser // nil between two connections
	read   int64
}

func (d *download) Read(into []byte) (int, error) {
	if d.read >= d.file.Size {
		return 0, io.EOF
	}
	return retry(d.ctx, d.client, func() (int, error) {
		if err := d.connect(); err != nil {
			return 0, err
		}
		n, err := d.body.Read(into)
		if d.read += int64(n); err == nil || errors.Is(err, io.EOF) {
			return n, err
		}
		if d.close(); n > 0 {
			return n, nil
		}
		return 0, d.client.away(err)
	})
}

func (d *download) connect() error {
	if d.body != nil {
		return nil
	}
	request, err := http.NewRequestWithContext(d.ctx, http.MethodGet, d.client.base+d.file.Path(), nil)
	if err != nil {
		return err
	}
	if request.Header = d.client.header(); d.read > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", d.read))
	}
	response, err := d.client.transfer(request)
	if err == nil {
		d.body = response.Body
	}
	return err
}

func (d *download) close() {
	if d.body != nil {
		d.body.Close()
		d.body = nil
	}
}
