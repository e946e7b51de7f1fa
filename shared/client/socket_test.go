package client

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"

	"factbus/shared/protocol"
	"factbus/tests/harness/memnet"
)

// servedBy returns a client whose every request goes to the handler.
func servedBy(t *testing.T, handler http.HandlerFunc) *Client {
	bus, _ := New("http://localhost", "")
	bus.HTTP = memnet.Serve(t, handler)
	return bus
}

func TestASocketBeatsAndIsReplacedWhenItFallsSilent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, heard := time.Now(), make(chan string, 100)
		bus := servedBy(t, func(w http.ResponseWriter, r *http.Request) {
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
		})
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
