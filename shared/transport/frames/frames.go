// Package frames is the bus over a WebSocket. It turns a claw's frame into a call of one operation, and holds no rule.
// It does not know how frames travel, so both homes use it.
package frames

import (
	"context"
	"strings"

	"factbus/shared/core/audience"
	"factbus/shared/core/bus"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/jsonio"
	"factbus/shared/transport/rest"
)

// Frame is what a claw has sent.
type Frame struct {
	command protocol.Command
	invalid error
}

// Read decodes a frame. One that is not valid is refused by Handle.
func Read(text []byte) (f Frame) {
	f.invalid = jsonio.DecodeRequest(text, &f.command)
	return f
}

// IsCall reports whether the frame is a write on a fact. Those may be handled several at once, and the others in order.
func (f Frame) IsCall() bool { return f.command.Action == protocol.Call }

// IsHeartbeat reports whether the frame is only a sign of life.
func (f Frame) IsHeartbeat() bool { return f.command.Action == protocol.Heartbeat }

// Handler answers the frames of a bus's sockets.
type Handler struct {
	Bus     *bus.Bus
	Sockets bus.Sockets
}

// Handle answers one frame. An error is the store's or the socket's: hang up, so that the claw reconnects and catches up.
// After a subscribe it returns the subscriber, for bus.CatchUp.
func (h Handler) Handle(ctx context.Context, s bus.Session, f Frame) (*audience.Subscriber, error) {
	subscriber, err := h.obey(ctx, s, f)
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

func (h Handler) obey(ctx context.Context, s bus.Session, f Frame) (*audience.Subscriber, error) {
	who, err := h.Bus.Reauthorize(ctx, s)
	if err != nil {
		return nil, err
	}
	if f.invalid != nil {
		return nil, f.invalid
	}
	switch f.command.Action {
	case protocol.Call:
		return nil, h.call(ctx, s, who, f.command)
	case protocol.Heartbeat, protocol.Subscribe, protocol.UpdateFilter:
		return h.listen(ctx, s, who, f.command)
	case protocol.Work, protocol.Ready, protocol.StopWork:
		return work(ctx, s, who, f.command)
	}
	return nil, refusal.New(refusal.Invalid, "action must be one of %s, not %.40q", strings.Join(protocol.Actions, ", "), f.command.Action)
}

func (h Handler) call(ctx context.Context, s bus.Session, who bus.Principal, command protocol.Command) error {
	answer := protocol.CallAnswer{ID: command.ID}
	answer.Status, answer.Body = rest.Write(ctx, h.Bus, who, command.Path, command.Body)
	if why, ok := answer.Body.(*refusal.Error); ok {
		answer.RetryAfterSeconds = why.RetryAfter.Seconds()
	}
	return h.Sockets.Post(ctx, []bus.Delivery{{Frame: jsonio.EncodeOmitting(command.OmitZero, &answer), Sockets: []string{s.Socket}}})
}

func (h Handler) listen(ctx context.Context, s bus.Session, who bus.Principal, command protocol.Command) (*audience.Subscriber, error) {
	guest, err := who.Guest()
	if err != nil {
		return nil, err
	}
	switch command.Action {
	case protocol.Heartbeat:
		if err := guest.KeepAlive(ctx, s); err != nil {
			return nil, err
		}
		return nil, h.Sockets.Send(ctx, s.Socket, jsonio.Encode(protocol.Reply{Type: "pong"}))
	case protocol.UpdateFilter:
		_, err := guest.Subscribe(ctx, s, command, jsonio.Encode(protocol.Reply{Status: "filter_updated"}))
		return nil, err
	}
	subscriber, err := guest.Subscribe(ctx, s, command, jsonio.Encode(protocol.Reply{Status: "subscribed", ClawID: s.Claw, TakesCalls: true}))
	if err != nil || s.Claw == protocol.Watcher { // a watcher gets no catch-up
		return nil, err
	}
	return subscriber, nil
}

func work(ctx context.Context, s bus.Session, who bus.Principal, command protocol.Command) (*audience.Subscriber, error) {
	worker, err := who.Worker()
	switch {
	case err != nil:
		return nil, err
	case command.Action == protocol.Ready:
		return nil, worker.Ready(ctx, s, command.Token)
	case command.Action == protocol.StopWork:
		return nil, worker.StopWork(ctx, s, command.Token)
	}
	return worker.Work(ctx, s, command.Token, command.LeaseSeconds, jsonio.Encode(protocol.Reply{Status: "working", ClawID: s.Claw, TakesCalls: true}))
}
