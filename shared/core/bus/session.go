package bus

import (
	"cmp"
	"context"

	"factbus/shared/core/audience"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/jsonio"
)

// Session is an open socket. Its home keeps it from one frame to the next.
type Session struct {
	Socket string `cbor:"1,keyasint"`
	Claw   string `cbor:"2,keyasint"`
	Key    string `cbor:"3,keyasint,omitempty"` // the id of the key that opened it
	// Onlooker is set for a watcher and for a reader's key, whose socket is no sign that the claw is alive.
	Onlooker bool `cbor:"4,keyasint,omitempty"`
}

// OpenSession checks that a socket may be opened for a claw, or for a watcher.
func (b *Bus) OpenSession(ctx context.Context, socket, claw string) (Session, error) {
	return transact(ctx, b, func(t *tx) (Session, error) {
		_, err := t.owner(claw)
		keyID, role := Bearer(ctx)
		return Session{Socket: socket, Claw: claw, Key: keyID, Onlooker: role == protocol.Reader || claw == protocol.Watcher}, err
	})
}

// Hear answers one frame from a claw. An error is the store's or the socket's: hang up, so that the claw reconnects and catches up.
// After a subscribe it returns the subscriber, for CatchUp.
func (b *Bus) Hear(ctx context.Context, s Session, frame []byte) (*audience.Subscriber, error) {
	subscriber, err := b.obey(ctx, s, frame)
	code := refusal.CodeOf(err)
	if err == nil || code == "" || code == refusal.Unavailable || code == refusal.Internal {
		return subscriber, err
	}
	err = b.sockets.Send(ctx, s.Socket, jsonio.Encode(refusal.From(err)))
	if code == refusal.NotFound || code == refusal.BadKey {
		err = cmp.Or(err, b.sockets.Close(ctx, s.Socket))
	}
	return nil, err
}

func (b *Bus) obey(ctx context.Context, s Session, frame []byte) (*audience.Subscriber, error) {
	var command protocol.Command
	if err := jsonio.DecodeRequest(frame, &command); err != nil {
		return nil, err
	}
	var reply protocol.Reply
	switch command.Action {
	case protocol.Heartbeat:
		if _, err := b.present(ctx, s); err != nil {
			return nil, err
		}
		return nil, b.sockets.Send(ctx, s.Socket, jsonio.Encode(protocol.Reply{Type: "pong"}))
	case protocol.Subscribe:
		reply = protocol.Reply{Status: "subscribed", ClawID: s.Claw}
	case protocol.UpdateFilter:
		reply = protocol.Reply{Status: "filter_updated"}
	default:
		return nil, refusal.New(refusal.Invalid, "action must be subscribe, heartbeat or update_filter, not %.40q", command.Action)
	}
	subscriber, err := b.subscriber(ctx, s, command.Filter)
	if err == nil {
		err = b.sockets.Subscribe(ctx, subscriber, jsonio.Encode(reply))
	}
	if err == nil { // a key or claw that went just before the socket joined the audience has not closed it
		_, err = b.present(ctx, s)
	}
	if err != nil || command.Action != protocol.Subscribe || s.Claw == protocol.Watcher {
		return nil, err
	}
	return subscriber, nil
}

func (b *Bus) subscriber(ctx context.Context, s Session, asked *protocol.Filter) (*audience.Subscriber, error) {
	claw, err := b.present(ctx, s)
	if err != nil {
		return nil, err
	}
	filter := claw.Filter
	if asked != nil {
		filter, err = rules.CheckNewFilter(*asked)
	}
	return &audience.Subscriber{Socket: s.Socket, Claw: s.Claw, Key: s.Key, Filter: filter, Since: b.clock().Now}, err
}

// present returns the session's claw, and notes that it is alive and has a socket.
func (b *Bus) present(ctx context.Context, s Session) (*rules.Claw, error) {
	return transact(ctx, b, func(t *tx) (*rules.Claw, error) {
		if t.isRevoked(s) {
			return nil, refusal.New(refusal.BadKey, "this socket's key was revoked, or the bus now needs one")
		}
		c, err := t.owner(s.Claw)
		if err != nil || s.Onlooker {
			return c, err
		}
		if !c.HadSocket {
			c.HadSocket, c.Fresh = true, 0
		}
		t.touch(c)
		return c, nil
	})
}

// isRevoked catches a socket that was not in the audience when its key went.
func (t *tx) isRevoked(s Session) bool {
	if s.Key == "" {
		return t.config.Keyless && load[rules.Keyring](t, keyringKey) != nil
	}
	t.fetch(keys.key(s.Key), claws.key(s.Claw))
	return load[rules.Key](t, keys.key(s.Key)) == nil
}
