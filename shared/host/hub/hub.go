// Package hub holds one machine's WebSockets. It moves frames, and does not know what they say.
package hub

import (
	"context"
	"sync"
	"time"

	"github.com/coder/websocket"

	"factbus/shared/core/audience"
	"factbus/shared/core/bus"
)

// Hub implements bus.Sockets. Its zero value is ready for use.
type Hub struct {
	audience audience.Audience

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

func (h *Hub) remove(id string) {
	h.audience.Remove(id)
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.sockets, id)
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
func (h *Hub) Audience(context.Context) (*audience.Audience, error) { return &h.audience, nil }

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
func (h *Hub) Post(_ context.Context, deliveries []bus.Delivery) error {
	h.mu.RLock()
	defer h.mu.RUnlock()
	for i := range deliveries {
		for _, id := range deliveries[i].Sockets {
			if s := h.sockets[id]; s != nil {
				s.enqueue(deliveries[i].Frame)
			}
		}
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

// Stop closes every socket, and waits a moment for their claws to hear of it.
func (h *Hub) Stop() {
	h.mu.Lock()
	h.stopped = true
	var closing sync.WaitGroup
	for _, s := range h.sockets {
		closing.Go(func() { s.hangUp(websocket.StatusGoingAway, "the bus is stopping") })
	}
	h.mu.Unlock()
	closed := make(chan struct{})
	go func() {
		closing.Wait()
		close(closed)
	}()
	select {
	case <-closed:
	case <-time.After(time.Second):
	}
}
