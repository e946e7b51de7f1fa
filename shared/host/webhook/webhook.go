// Package webhook reads the setting that names the webhooks, and posts to them. No error of its holds a URL, which may be a secret.
package webhook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"factbus/shared/core/rules"
)

// Parse reads words that are each a URL for the default space, or SPACE=URL. It returns the URLs by the space's name.
func Parse(words ...string) (map[string]string, error) {
	urls := map[string]string{}
	for i, word := range strings.Fields(strings.Join(words, " ")) {
		space, address := "", word
		if before, after, ok := strings.Cut(word, "="); ok && !strings.ContainsAny(before, ":/?") {
			if _, err := rules.NewSpace(before, 0); err != nil {
				return nil, fmt.Errorf("webhook %d: what is before its = must be the name of a space; the default space's takes none", i+1)
			}
			space, address = before, after
		}
		if parsed, err := url.Parse(address); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
			return nil, fmt.Errorf("webhook %d must be a URL such as https://hooks.example.com/…, or SPACE=URL", i+1)
		}
		if urls[space] != "" {
			return nil, fmt.Errorf("webhook %d is a second one for its space, which can have one", i+1)
		}
		urls[space] = address
	}
	return urls, nil
}

// poster follows no redirect, which would turn the post into a GET, or hand it to somebody else.
var poster = http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// Post implements bus.Post.
func Post(ctx context.Context, address string, header map[string]string, body []byte) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return errors.New("the webhook's URL is not valid")
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "factbus")
	for name, value := range header {
		request.Header.Set(name, value)
	}
	response, err := poster.Do(request)
	if err != nil { // it wraps the cause in the URL, and the cause may name the host
		return errors.New("the webhook could not be reached: " + strings.ReplaceAll(errors.Unwrap(err).Error(), request.URL.Hostname(), "its host"))
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("the webhook answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return nil
}
