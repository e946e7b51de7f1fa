package hub

import (
	"context"
	"net/http"

	"github.com/coder/websocket"

	"factbus/shared/core/audience"
	"factbus/shared/core/bus"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/wsread"
	"factbus/shared/transport/frames"
)

// mostCalls is how many of one socket's calls are under way at once. Its further frames wait unread.
const mostCalls = 64

// Serve returns the handler of GET /ws/{id}.
func (h *Hub) Serve(b *bus.Bus) func(bus.Guest, http.ResponseWriter, *http.Request) error {
	return func(guest bus.Guest, w http.ResponseWriter, r *http.Request) error {
		session, err := guest.OpenSession(r.Context(), rules.NewID(), r.PathValue("id"))
		if err != nil {
			return err
		}
		if r.Header.Get("Upgrade") == "" {
			return refusal.New(refusal.Invalid, "this route is a WebSocket; open it with ws:// or wss://")
		}
		// Authorize has checked the origin. Accept answers a bad handshake itself.
		s := new(socket)
		if s.conn, err = websocket.Accept(lightUpgrade{w, &s.gatherer}, r, &websocket.AcceptOptions{InsecureSkipVerify: true}); err == nil {
			s.conn.SetReadLimit(protocol.MaxFrameBytes)
			go h.listen(b, session, s) // so that the request, and its buffers, can go
		}
		return nil
	}
}

func (h *Hub) listen(b *bus.Bus, session bus.Session, s *socket) {
	defer s.drop()
	if !h.add(session.Socket, s) {
		return
	}
	ctx := context.Background()
	defer func() {
		if stopped := h.remove(session.Socket); !stopped { // a bus that stops has not lost its workers
			b.Report(ctx, "a worker whose socket closed still counts as live", b.SocketClosed(ctx, session))
		}
	}()
	catchUp := func() {} // stops the one under way
	defer func() { catchUp() }()
	handle := func(frame frames.Frame) *audience.Subscriber {
		subscriber, err := frames.Handler{Bus: b, Sockets: h}.Handle(ctx, session, frame)
		if err != nil {
			b.Report(ctx, "a socket was closed, as its frame could not be answered", err)
			s.drop()
		}
		return subscriber
	}
	calls := make(chan struct{}, mostCalls)
	for {
		var frame frames.Frame
		if err := wsread.Next(s.conn, func(text []byte) { frame = frames.Read(text) }); err != nil {
			return
		}
		if frame.IsCall() {
			calls <- struct{}{}
			if h.crew.Go(func() { handle(frame); <-calls }) {
				continue
			}
			return
		}
		// An operation needs a deep stack, which this goroutine would keep for as long as the socket lies idle.
		handled := make(chan *audience.Subscriber)
		if !h.crew.Go(func() { handled <- handle(frame) }) {
			return
		}
		if subscriber := <-handled; subscriber != nil {
			catchUp()
			catchUp = s.catchUp(ctx, b, subscriber)
		}
	}
}
