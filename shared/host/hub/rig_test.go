package hub_test

import (
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/coder/websocket"

	"factbus/shared/core/bus"
	"factbus/shared/core/rules"
	"factbus/shared/host/hub"
	"factbus/shared/protocol"
	"factbus/shared/store/pebblestore"
	"factbus/shared/transport/rest"
	"factbus/tests/harness/memnet"
)

// A rig is a hub before a real bus, on a fake clock and a network without buffers.
type rig struct {
	hub.Hub
	t      *testing.T
	agent  bus.Agent
	client *http.Client
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func withRig(t *testing.T, test func(*testing.T, *rig)) {
	synctest.Test(t, func(t *testing.T) {
		r, records := &rig{t: t}, must(pebblestore.OpenOn(vfs.NewMem(), ""))
		defer records.Close()
		defer r.Stop()
		b := must(bus.Open(t.Context(), bus.Config{Keyless: true, Store: records, Policy: rules.DefaultPolicy(), Sockets: &r.Hub, Log: slog.New(slog.DiscardHandler)}))
		r.agent = must(b.Operator().Agent())
		r.client = memnet.Serve(t, rest.Handler(b, []rest.Route{{Pattern: "GET /ws/{id}", Endpoint: rest.Streaming(rest.AsGuest, r.Serve(b))}}))
		test(t, r)
		synctest.Wait()
	})
}

// A peer is a claw's end of a socket.
type peer struct {
	*websocket.Conn
	t            *testing.T
	claw, socket string
}

func (r *rig) dial() *peer {
	claw := must(r.agent.Connect(r.t.Context(), protocol.ConnectRequest{Name: "claw"})).ClawID
	conn, _, err := websocket.Dial(r.t.Context(), "ws://localhost/ws/"+claw, &websocket.DialOptions{HTTPClient: r.client})
	must(0, err)
	conn.SetReadLimit(-1)
	r.t.Cleanup(func() { _ = conn.CloseNow() })
	return &peer{Conn: conn, t: r.t, claw: claw}
}

func (r *rig) subscribed() *peer {
	p := r.dial()
	p.say(`{"action":"subscribe"}`)
	p.expect(`"subscribed"`)
	p.socket = r.sockets(p)[0]
	return p
}

// sockets returns those of a peer that are in the audience, once all is quiet.
func (r *rig) sockets(p *peer) (ids []string) {
	synctest.Wait()
	for _, s := range must(r.Audience(r.t.Context())).In("").Of(p.claw) {
		ids = append(ids, s.Socket)
	}
	return ids
}

func (r *rig) post(frame string, sockets ...string) {
	must(0, r.Post(r.t.Context(), []bus.Delivery{{Frame: []byte(frame), Sockets: sockets}}))
}

func (p *peer) say(frame string) {
	must(0, p.Write(p.t.Context(), websocket.MessageText, []byte(frame)))
}

func (p *peer) expect(text string) {
	p.t.Helper()
	if _, frame, err := p.Read(p.t.Context()); !strings.Contains(string(frame), text) {
		p.t.Fatalf("got %.40q and %v, want %.40q", frame, err, text)
	}
}

// dropped is the status of a socket that ended without a close frame.
const dropped websocket.StatusCode = -1

func (p *peer) expectEnd(want websocket.StatusCode) {
	p.t.Helper()
	if _, frame, err := p.Read(p.t.Context()); err == nil || websocket.CloseStatus(err) != want {
		p.t.Errorf("got %.40q and %v, want the end with %v", frame, err, want)
	}
}
