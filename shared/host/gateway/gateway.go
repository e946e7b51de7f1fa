// Package gateway reaches the claws whose WebSockets API Gateway holds. It keeps their
// subscriptions in the store and posts them frames, and does not know what the frames say.
package gateway

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/errgroup"

	"factbus/shared/core/audience"
	"factbus/shared/core/bus"
	"factbus/shared/store"
)

const (
	parallelSockets = 128
	// timeForAFrame is several times what a post takes. A socket that is slower would hold up the stream's next batch.
	timeForAFrame = 100 * time.Millisecond
)

// Sockets implements bus.Sockets.
type Sockets struct {
	store       store.Store
	connections *connections
	sessions    *lru.Cache[string, bus.Session] // they never change, so a heartbeat need not read its own
	subscribed  *lru.Cache[string, bool]
	known       knownAudience
}

// New returns the sockets of the WebSocket API whose stage is at a URL. It makes no call.
func New(config aws.Config, stageURL string, s store.Store) *Sockets {
	sessions, _ := lru.New[string, bus.Session](20_000) // it fails only on a size under 1
	subscribed, _ := lru.New[string, bool](20_000)
	return &Sockets{store: s, connections: newConnections(config, stageURL), sessions: sessions, subscribed: subscribed}
}

// Subscribe implements bus.Sockets.
func (s *Sockets) Subscribe(ctx context.Context, subscriber *audience.Subscriber, reply []byte) error {
	if err := s.enlist(ctx, subscriber); err != nil {
		return err
	}
	s.subscribed.Add(subscriber.Socket, true)
	return s.Send(ctx, subscriber.Socket, reply)
}

// Send implements bus.Sockets.
func (s *Sockets) Send(ctx context.Context, socket string, frame []byte) error {
	return s.send(ctx, socket, []bus.Delivery{{Frame: frame}})
}

// Post implements bus.Sockets.
func (s *Sockets) Post(ctx context.Context, deliveries []bus.Delivery) error {
	frames := map[string][]bus.Delivery{}
	for _, delivery := range deliveries {
		for _, socket := range delivery.Sockets {
			frames[socket] = append(frames[socket], delivery)
		}
	}
	var group errgroup.Group
	group.SetLimit(parallelSockets)
	for socket, queue := range frames {
		group.Go(func() error { return s.send(ctx, socket, queue) })
	}
	return group.Wait()
}

// send closes a socket that will not take its frames, so that its claw reconnects and catches up.
// It fails only if it cannot do that either, which means that the gateway is away.
func (s *Sockets) send(ctx context.Context, socket string, frames []bus.Delivery) error {
	inTime, cancel := context.WithTimeout(ctx, longestCall+time.Duration(len(frames))*timeForAFrame)
	defer cancel()
	for i, delivery := range frames {
		err := s.connections.post(inTime, socket, delivery.Frame)
		if err == nil {
			continue
		}
		for j, unsent := range frames[i:] {
			if unsent.Undelivered != nil && (j > 0 || errors.Is(err, errWasGone)) {
				unsent.Undelivered(ctx)
			}
		}
		if errors.Is(err, errGone) {
			return s.Forget(ctx, socket)
		}
		slog.WarnContext(ctx, "closing a socket that did not take a frame", "socket", socket, "error", err)
		return s.Close(ctx, socket)
	}
	return nil
}

// Close implements bus.Sockets.
func (s *Sockets) Close(ctx context.Context, socket string) error {
	if err := s.connections.hangUp(ctx, socket); err != nil && !errors.Is(err, errGone) {
		return err
	}
	return s.Forget(ctx, socket)
}
