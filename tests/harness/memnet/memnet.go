// Package memnet serves HTTP and WebSockets in memory, so that a test's clock can be testing/synctest's.
// Its connections have no buffer: a write waits until the other end reads.
package memnet

import (
	"context"
	"net"
	"net/http"
	"testing"
)

// Serve runs a handler until the test ends, and returns a client that reaches it by any URL.
func Serve(t *testing.T, handler http.Handler) *http.Client {
	network := &pipes{accepted: make(chan net.Conn), closed: make(chan struct{})}
	server := &http.Server{Handler: handler}
	go server.Serve(network) //nolint:errcheck // it ends with Close
	t.Cleanup(func() { _ = server.Close() })
	return &http.Client{Transport: &http.Transport{DialContext: network.dial}}
}

// pipes is a net.Listener.
type pipes struct {
	accepted chan net.Conn
	closed   chan struct{}
}

func (p *pipes) Accept() (net.Conn, error) {
	select {
	case conn := <-p.accepted:
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p *pipes) Close() error {
	close(p.closed)
	return nil
}

func (p *pipes) Addr() net.Addr { return &net.UnixAddr{} }

func (p *pipes) dial(context.Context, string, string) (net.Conn, error) {
	near, far := net.Pipe()
	select {
	case p.accepted <- far:
		return near, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}
