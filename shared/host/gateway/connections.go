package gateway

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"factbus/shared/support/pause"
)

const (
	longestCall = 3 * time.Second
	attempts    = 4
)

var (
	afterRefusal = pause.Backoff{First: 50 * time.Millisecond, Longest: time.Second}
	errGone      = errors.New("the socket has gone")
	errWasGone   = fmt.Errorf("%w, before the first try", errGone) // so nothing has reached it
)

// connections is API Gateway's @connections API.
type connections struct {
	url    string
	config aws.Config
	signer *v4.Signer
	client *http.Client
}

func newConnections(config aws.Config, stageURL string) *connections {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: parallelSockets, IdleConnTimeout: time.Minute}}
	return &connections{url: stageURL + "/@connections/", config: config, signer: v4.NewSigner(), client: client}
}

func (c *connections) post(ctx context.Context, socket string, frame []byte) error {
	return c.call(ctx, http.MethodPost, socket, frame)
}

func (c *connections) hangUp(ctx context.Context, socket string) error {
	return c.call(ctx, http.MethodDelete, socket, nil)
}

// call tries again after throttling, a fault of the gateway's, or a connection that broke while the function was frozen.
func (c *connections) call(ctx context.Context, method, socket string, body []byte) error {
	ctx, cancel := context.WithTimeout(ctx, longestCall)
	defer cancel()
	for attempt := 1; ; attempt++ {
		status, err := c.try(ctx, method, socket, body)
		switch {
		case status == http.StatusGone && attempt == 1:
			return errWasGone
		case status == http.StatusGone:
			return errGone
		case err == nil && status < http.StatusMultipleChoices:
			return nil
		case err == nil:
			err = fmt.Errorf("@connections answered %d to a %s", status, method)
			if status != http.StatusTooManyRequests && status < http.StatusInternalServerError {
				return err
			}
		}
		if attempt == attempts || afterRefusal.Wait(ctx, attempt) != nil {
			return err
		}
	}
}

func (c *connections) try(ctx context.Context, method, socket string, body []byte) (status int, err error) {
	request, err := http.NewRequestWithContext(ctx, method, c.url+url.QueryEscape(socket), bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	credentials, err := c.config.Credentials.Retrieve(ctx)
	if err != nil {
		return 0, err
	}
	hash := sha256.Sum256(body)
	if err := c.signer.SignHTTP(ctx, credentials, request, hex.EncodeToString(hash[:]), "execute-api", c.config.Region, time.Now()); err != nil {
		return 0, err
	}
	response, err := c.client.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body) // so that the connection is used again
	return response.StatusCode, nil
}
