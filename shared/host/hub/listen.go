package hub

import (
	"context"
	"net/http"
	"sync"

	"github.com/coder/websocket"

	"factbus/shared/core/audience"
	"factbus/shared/core/bus"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/transport/frames"
)

// Serve returns the handler of GET /ws/{id}.
func (h *Hub) Serve(b *bus.Bus) func(bus.Reader, http.ResponseWriter, *http.Request) error {
	return func(reader bus.Reader, w http.ResponseWriter, r *http.Request) error {
		session, err := reader.OpenSession(r.Context(), rules.NewID(), r.PathValue("id"))
		if err != nil {
			return err
		}
		if r.Header.Get("Upgrade") == "" {
			return refusal.New(refusal.Invalid, "this route is a WebSocket; open it with ws:// or wss://")
		}
		// Authorize has checked the origin. Accept answers a bad handshake itself.
		if conn, err := websocket.Accept(lightUpgrade{w}, r, &websocket.AcceptOptions{InsecureSkipVerify: true}); err == nil {
			conn.SetReadLimit(protocol.MaxFrameBytes)
			go h.listen(b, session, conn) // so that the request, and its buffers, can go
		}
		return nil
	}
}

func (h *Hub) listen(b *bus.Bus, session bus.Session, conn *websocket.Conn) {
	s := &socket{conn: conn}
	defer s.drop()
	if !h.add(session.Socket, s) {
		return
	}
	defer h.remove(session.Socket)
	ctx := context.Background()
	catchUp := func() {} // stops the one under way
	defer func() { catchUp() }()
	for {
		_, frame, err := conn.Read(ctx)
		if err != nil {
			return
		}
		// An operation needs a deep stack, which this goroutine would keep for as long as the socket lies idle.
		var subscriber *audience.Subscriber
		var aside sync.WaitGroup
		aside.Go(func() { subscriber, err = frames.Handler{Bus: b, Sockets: h}.Handle(ctx, session, frame) })
		aside.Wait()
		if err != nil {
			b.Report(ctx, "a socket was closed, as its frame could not be answered", err)
			return
		}
		if subscriber != nil {
			catchUp()
			catchUp = s.catchUp(ctx, b, subscriber)
		}
	}
}
