package bus

import (
	"context"

	"factbus/shared/core/audience"
)

// Sockets is how a home reaches its claws: its own WebSockets, or API Gateway's.
// A socket that has gone is no error, and is dropped from the audience.
type Sockets interface {
	// Subscribe adds a socket to the audience, or replaces its filter, and sends it the reply.
	Subscribe(ctx context.Context, s *audience.Subscriber, reply []byte) error
	// Audience returns every subscriber whose Subscribe has returned.
	Audience(ctx context.Context) (*audience.Spaces, error)
	// Send gives one socket a frame, and may wait for as long as it is slow.
	Send(ctx context.Context, socket string, frame []byte) error
	// Post gives each socket its frames in order. It lets no slow socket hold up another.
	Post(ctx context.Context, deliveries []Delivery) error
	// Close hangs up.
	Close(ctx context.Context, socket string) error
}

// Delivery is a frame for some sockets. It is encoded once for them all.
type Delivery struct {
	Frame   []byte
	Sockets []string
	// Undelivered, if set, is called if the frame's one socket had closed before any of it was sent.
	Undelivered func(context.Context)
}

// audience returns the subscribers of the bus's space.
func (b *Bus) audience(ctx context.Context) (*audience.Audience, error) {
	all, err := b.sockets.Audience(ctx)
	if err != nil {
		return nil, err
	}
	return all.In(b.db.Space()), nil
}

// noSockets stands in where a process has none.
type noSockets struct{ Sockets }

func (noSockets) Audience(context.Context) (*audience.Spaces, error) {
	return new(audience.Spaces), nil
}
func (noSockets) Post(context.Context, []Delivery) error { return nil }
