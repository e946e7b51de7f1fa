package a2aagent

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strings"
)

// This file keeps a key to the origin that the user named, wherever a card or a redirect points.

const mostRedirects = 10

func newClient(named *url.URL, header http.Header) *http.Client {
	return &http.Client{Transport: keyed{origin(named), header}, CheckRedirect: checkRedirect}
}

type keyed struct {
	origin string
	header http.Header
}

func (k keyed) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Del("Referer") // the path that redirected may hold a key
	if origin(r.URL) == k.origin {
		maps.Copy(r.Header, k.header)
	}
	return http.DefaultTransport.RoundTrip(r)
}

func checkRedirect(r *http.Request, earlier []*http.Request) error {
	switch {
	case len(earlier) >= mostRedirects:
		return errors.New("it redirects without end")
	case r.Method != earlier[0].Method:
		return fmt.Errorf("it answered %s, which would lose the message, and points to %s", r.Response.Status, origin(r.URL))
	}
	return nil
}

func origin(u *url.URL) string {
	return u.Scheme + "://" + net.JoinHostPort(strings.ToLower(u.Hostname()), portOf(u))
}

func portOf(u *url.URL) string {
	return cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
}

// isInnerAddress reports whether a card gives the address that its agent has behind a proxy or in a container,
// and so means the server that the user named.
func isInnerAddress(given, named *url.URL) bool {
	switch {
	case net.ParseIP(given.Hostname()).IsUnspecified():
		return true
	case isLoopback(given):
		return !isLoopback(named) || portOf(given) == portOf(named)
	}
	return given.Scheme == "http" && named.Scheme == "https" && strings.EqualFold(given.Host, named.Host)
}

func isLoopback(u *url.URL) bool {
	return strings.EqualFold(u.Hostname(), "localhost") || net.ParseIP(u.Hostname()).IsLoopback()
}
