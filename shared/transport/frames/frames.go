// Package frames is the bus over a WebSocket. It turns a claw's frame into a call of one operation, and holds no rule.
// It does not know how frames travel, so both homes use it.
package frames

import (
	"context"

	"factbus/shared/core/audience"
	"factbus/shared/core/bus"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/jsonio"
)

// Handler answers the frames of a bus's sockets.
type Handler struct {
	Bus     *bus.Bus
	Sockets bus.Sockets
}

// Handle answers one frame. An error is the store's or the socket's: hang up, so that the claw reconnects and catches up.
// After a subscribe it returns the subscriber, for bus.CatchUp.
func (h Handler) Handle(ctx context.Context, s bus.Session, frame []byte) (*audience.Subscriber, error) {
	subscriber, err := h.obey(ctx, s, frame)
	code := refusal.CodeOf(err)
	if err == nil || code == "" || code == refusal.Unavailable || code == refusal.Internal {
		return subscriber, err
	}
	if err := h.Sockets.Send(ctx, s.Socket, jsonio.Encode(refusal.From(err))); err != nil {
		return nil, err
	}
	if code == refusal.NotFound || code == refusal.BadKey {
		return nil, h.Sockets.Close(ctx, s.Socket)
	}
	return nil, nil
}

func (h Handler) obey(ctx context.Context, s bus.Session, frame []byte) (*audience.Subscriber, error) {
	who, err := h.Bus.Reauthorize(ctx, s)
	if err != nil {
		return nil, err
	}
	reader, err := who.Reader()
	if err != nil {
		return nil, err
	}
	var command protocol.Command
	if err := jsonio.DecodeRequest(frame, &command); err != nil {
		return nil, err
	}
	switch command.Action {
	case protocol.Heartbeat:
		if err := reader.KeepAlive(ctx, s); err != nil {
			return nil, err
		}
		return nil, h.Sockets.Send(ctx, s.Socket, jsonio.Encode(protocol.Reply{Type: "pong"}))
	case protocol.Subscribe:
		subscriber, err := reader.Subscribe(ctx, s, command.Filter, jsonio.Encode(protocol.Reply{Status: "subscribed", ClawID: s.Claw}))
		if err != nil || s.Claw == protocol.Watcher { // a watcher gets no catch-up
			return nil, err
		}
		return subscriber, nil
	case protocol.UpdateFilter:
		_, err := reader.Subscribe(ctx, s, command.Filter, jsonio.Encode(protocol.Reply{Status: "filter_updated"}))
		return nil, err
	}
	return nil, refusal.New(refusal.Invalid, "action must be subscribe, heartbeat or update_filter, not %.40q", command.Action)
}
