package bus

import (
	"context"

	"factbus/shared/core/audience"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// Session is an open socket. Its home keeps it from one frame to the next.
type Session struct {
	Socket string `cbor:"1,keyasint"`
	Claw   string `cbor:"2,keyasint"`
	Key    string `cbor:"3,keyasint,omitempty"` // the id of the key that opened it
	// Onlooker is set for a watcher, for a reader's key, and for an admin's on another key's claw. Its socket is no sign that the claw is alive.
	Onlooker bool   `cbor:"4,keyasint,omitempty"`
	Space    string `cbor:"5,keyasint,omitempty"`
}

// OpenSession checks that a socket may be opened for a claw, or for a watcher.
func (g Guest) OpenSession(ctx context.Context, socket, claw string) (Session, error) {
	return transact(ctx, g.bus, func(t *tx) (Session, error) {
		c, err := t.owner(claw)
		if err != nil {
			return Session{}, err
		}
		otherKey := c.CheckKey(t.key.ID)
		if otherKey != nil && t.key.Role == protocol.Agent {
			return Session{}, otherKey
		}
		onlooker := otherKey != nil || t.key.Role == protocol.Reader || claw == protocol.Watcher
		return Session{Socket: socket, Claw: claw, Key: t.key.ID, Onlooker: onlooker, Space: t.Space()}, nil
	})
}

// KeepAlive notes that a socket's claw is alive.
func (g Guest) KeepAlive(ctx context.Context, s Session) error {
	_, err := g.bus.present(ctx, s)
	return err
}

// Subscribe adds a socket to the audience, with its claw's own filter if none is asked for, and sends it the reply.
func (g Guest) Subscribe(ctx context.Context, s Session, asked protocol.Command, reply []byte) (*audience.Subscriber, error) {
	claw, err := g.bus.present(ctx, s)
	if err != nil {
		return nil, err
	}
	subscriber := g.bus.subscriber(s, claw)
	if subscriber.OmitZero = asked.OmitZero; asked.Filter != nil {
		if subscriber.Filter, err = rules.CheckNewFilter(*asked.Filter, g.bus.key); err != nil {
			return nil, err
		}
	}
	return subscriber, g.bus.join(ctx, s, subscriber, reply)
}

func (b *Bus) subscriber(s Session, claw *rules.Claw) *audience.Subscriber {
	return &audience.Subscriber{Socket: s.Socket, Claw: s.Claw, Key: s.Key, Space: s.Space, Until: b.key.ExpiresAt, Filter: claw.Filter, Since: b.db.Clock().Now}
}

// join looks again afterwards, since a key or a claw that went just before the socket joined the audience has not closed it.
func (b *Bus) join(ctx context.Context, s Session, subscriber *audience.Subscriber, reply []byte) error {
	if err := b.sockets.Subscribe(ctx, subscriber, reply); err != nil {
		return err
	}
	if _, err := b.Reauthorize(ctx, s); err != nil {
		return err
	}
	_, err := b.present(ctx, s)
	return err
}

// present returns the session's claw, and notes that it is alive and has a socket.
func (b *Bus) present(ctx context.Context, s Session) (*rules.Claw, error) {
	return transact(ctx, b, func(t *tx) (*rules.Claw, error) {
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
