package client

import (
	"context"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"

	"factbus/shared/protocol"
)

// pipes is a network in memory, so that a test's clock can be synctest's.
type pipes chan net.Conn

func (p pipes) Accept() (net.Conn, error) {
	if conn, open := <-p; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}
func (p pipes) Close() error   { close(p); return nil }
func (p pipes) Addr() net.Addr { return &net.UnixAddr{} }

func (p pipes) dial(context.Context, string, string) (net.Conn, error) {
	near, far := net.Pipe()
	p <- far
	return near, nil
}

func TestASocketBeatsAndIsReplacedWhenItFallsSilent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, network, heard := time.Now(), make(pipes), make(chan string, 100)
		deaf := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			conn, err := websocket.Accept(w, r, nil)
			for err == nil {
				var frame []byte
				if _, frame, err = conn.Read(t.Context()); err != nil {
					return
				}
				action := strings.Split(string(frame), `"`)[3]
				heard <- action + " at " + time.Since(start).Round(time.Second).String()
				if action == protocol.Subscribe {
					err = conn.Write(t.Context(), websocket.MessageText, []byte(`{"status":"subscribed"}`))
				}
			}
		})}
		go deaf.Serve(network) //nolint:errcheck // it ends with Close
		defer deaf.Close()     //nolint:errcheck // nothing can fail in memory

		bus, _ := New("http://localhost", "")
		bus.http = &http.Client{Transport: &http.Transport{DialContext: network.dial}}
		events, err := bus.Resume("c", protocol.Credentials{ClawID: "c"}).Subscribe(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		defer events.Close()
		if event, err := events.Next(t.Context()); event.Type != Reconnected {
			t.Fatalf("got %v, %v", event, err)
		}
		got := []string{<-heard, <-heard, <-heard, <-heard}
		if want := []string{"subscribe at 0s", "heartbeat at 30s", "heartbeat at 1m0s", "subscribe at 1m15s"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
