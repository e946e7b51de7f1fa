// Package hub holds one machine's WebSockets. It moves frames, and does not know what they say.
package hub

import (
	"context"
	"sync"
	"time"

	"github.com/coder/websocket"

	"factbus/shared/core/audience"
	"factbus/shared/core/bus"
	"factbus/shared/support/crew"
)

// Hub implements bus.Sockets. Its zero value is ready for use.
type Hub struct {
	audience audience.Spaces
	crew     crew.Crew

	mu      sync.RWMutex
	sockets map[string]*socket
	stopped bool
}

func (h *Hub) add(id string, s *socket) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.sockets == nil {
		h.sockets = map[string]*socket{}
	}
	h.sockets[id] = s
	return !h.stopped
}

func (h *Hub) remove(id string) (stopped bool) {
	h.audience.Remove(id)
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.sockets, id)
	return h.stopped
}

// find returns nil for a socket that has gone.
func (h *Hub) find(id string) *socket {
	h.mu.RLock()
	defer h.mu.RUnlock()
	return h.sockets[id]
}

// Subscribe implements bus.Sockets. The reply goes before any event, and yet no event after it can be missed.
func (h *Hub) Subscribe(_ context.Context, subscriber *audience.Subscriber, reply []byte) error {
	if s := h.find(subscriber.Socket); s != nil {
		s.writing.Lock()
		defer s.writing.Unlock()
		h.audience.Add(subscriber)
		s.write(reply)
	}
	return nil
}

// Audience implements bus.Sockets.
func (h *Hub) Audience(context.Context) (*audience.Spaces, error) { return &h.audience, nil }

// Send implements bus.Sockets.
func (h *Hub) Send(ctx context.Context, id string, frame []byte) error {
	if s := h.find(id); s != nil {
		s.writing.Lock()
		defer s.writing.Unlock()
		s.write(frame)
	}
	return ctx.Err()
}

// Post implements bus.Sockets. It only queues.
func (h *Hub) Post(ctx context.Context, deliveries []bus.Delivery) error {
	var undelivered []func(context.Context)
	h.mu.RLock()
	for _, delivery := range deliveries {
		for _, id := range delivery.Sockets {
			if s := h.sockets[id]; s != nil {
				s.enqueue(delivery.Frame)
			} else if delivery.Undelivered != nil {
				undelivered = append(undelivered, delivery.Undelivered)
			}
		}
	}
	h.mu.RUnlock()
	for _, takeBack := range undelivered {
		takeBack(ctx)
	}
	return nil
}

// Close implements bus.Sockets.
func (h *Hub) Close(_ context.Context, id string) error {
	if s := h.find(id); s != nil {
		h.audience.Remove(id)
		go s.hangUp(websocket.StatusPolicyViolation, "the claw or its key is gone, or events were lost")
	}
	return nil
}

// Stop answers the calls under way, closes every socket, and waits a moment for their claws to hear of it.
func (h *Hub) Stop() {
	h.mu.Lock()
	h.stopped = true
	h.mu.Unlock()
	waitBriefly(h.crew.Stop())
	h.mu.Lock()
	var closing crew.Crew
	for _, s := range h.sockets {
		closing.Go(func() {
			s.flush()
			s.hangUp(websocket.StatusGoingAway, "the bus is stopping")
		})
	}
	h.mu.Unlock()
	waitBriefly(closing.Stop())
}

func waitBriefly(done <-chan struct{}) {
	select {
	case <-done:
	case <-time.After(time.Second):
	}
}
