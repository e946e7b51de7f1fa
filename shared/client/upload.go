package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/content"
)

// Upload stores all that a reader gives, and returns a file for a draft's Files. Unless a fact names it, it goes after a day.
// An *os.File is read where it lies, and any other long stream by way of a temporary file. The media type is worked out, and may be changed.
func (c *Client) Upload(ctx context.Context, name string, from io.Reader) (protocol.File, error) {
	if err := payload.CheckFileName(name); err != nil {
		return protocol.File{}, err
	}
	data, err := content.Read(from)
	if err != nil {
		return protocol.File{}, fmt.Errorf("%s: %w", name, err)
	}
	defer data.Close()
	file := data.AsFile(name)
	file.BlobID, err = c.upload(ctx, data)
	return file, err
}

// SetInput makes a draft's payload of bytes: small text as {"text": …}, and anything else as a file, byte for byte.
func (c *Client) SetInput(ctx context.Context, d *protocol.Draft, data *content.Content) error {
	return c.setPayload(ctx, d, data, false)
}

// SetOutput is SetInput for what a program gave. Small text becomes what payload.OfOutput makes of it, and a JSON object stays one.
func (c *Client) SetOutput(ctx context.Context, d *protocol.Draft, data *content.Content) error {
	return c.setPayload(ctx, d, data, true)
}

func (c *Client) setPayload(ctx context.Context, d *protocol.Draft, data *content.Content, isOutput bool) (err error) {
	if data.IsSmallText() {
		if d.PayloadFile = nil; isOutput {
			d.Payload = payload.OfOutput(data.First)
		} else {
			d.Payload = payload.OfText(strings.TrimPrefix(string(data.First), "\uFEFF"))
		}
		if len(d.Payload) <= payload.Room(d.Files) {
			return nil
		}
	}
	file := data.AsPayload(isOutput)
	file.BlobID, err = c.upload(ctx, data)
	d.Payload, d.PayloadFile = payload.Start(file, data.First), &file
	return err
}

// spill uploads a payload that is too long for its draft.
func (c *Client) spill(ctx context.Context, d protocol.Draft, taskID string) (protocol.Draft, error) {
	return payload.Spill(d, func(whole []byte) (blob protocol.Blob, err error) {
		data := content.Of(whole)
		blob.Digest = data.Digest
		blob.BlobID, err = c.For(taskID).upload(ctx, data)
		return blob, err
	})
}

// upload begins anew at each try, since a URL expires.
func (c *Client) upload(ctx context.Context, data *content.Content) (blobID string, _ error) {
	return retry(ctx, c, func() (string, error) {
		upload, err := call[protocol.Upload](ctx, c, http.MethodPost, "/blobs", protocol.UploadRequest{Digest: data.Digest})
		if err != nil {
			return "", err
		}
		if err := c.put(ctx, upload, data); err != nil {
			return "", err
		}
		_, err = callWithRetry[protocol.Blob](ctx, c, http.MethodPost, "/blobs/"+upload.BlobID+"/finish", nil)
		return upload.BlobID, err
	})
}

func (c *Client) put(ctx context.Context, upload protocol.Upload, data *content.Content) error {
	url, header := upload.URL, http.Header{}
	if strings.HasPrefix(url, "/") {
		url, header = c.base+url, c.header()
	}
	for name, value := range upload.Headers {
		header.Set(name, value)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPut, url, data.Reader())
	if err != nil {
		return err
	}
	request.Header, request.ContentLength = header, data.Size
	response, err := c.transfer(request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

// followWithoutKey keeps the key for the bus alone.
func followWithoutKey(next *http.Request, before []*http.Request) error {
	if next.URL.Host != before[0].URL.Host {
		next.Header.Del("Authorization")
	}
	if len(before) > 5 {
		return errors.New("too many redirects")
	}
	return nil
}

// transfer sends a request for a file's bytes, which the bus answers or else its bucket.
func (c *Client) transfer(request *http.Request) (*http.Response, error) {
	transfers := *c.HTTP
	transfers.CheckRedirect = followWithoutKey
	response, err := transfers.Do(request)
	if err != nil {
		return nil, c.away(err)
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return response, nil
	}
	defer response.Body.Close()
	if strings.HasPrefix(response.Request.URL.String(), c.base+"/") {
		return nil, c.refusalIn(response)
	}
	said, _ := io.ReadAll(io.LimitReader(response.Body, 4<<10))
	_, message, _ := strings.Cut(string(said), "<Message>")
	message, _, _ = strings.Cut(message, "</Message>")
	code := refusal.Invalid
	if response.StatusCode >= http.StatusInternalServerError || strings.Contains(string(said), "RequestTimeout") {
		code = refusal.Unavailable
	}
	return nil, refusal.New(code, "the bus's bucket answered %s: %s", response.Status, message)
}
