package hub

import (
	"context"
	"sync"
	"time"

	"github.com/coder/websocket"

	"factbus/shared/core/audience"
	"factbus/shared/core/bus"
)

// A socket that passes either limit is closed, so that its claw reconnects and catches up.
const (
	mostQueuedBytes = 8 << 20
	longestWrite    = 10 * time.Second
)

// socket queues frames for one connection. An idle one has no goroutine to write them.
type socket struct {
	conn *websocket.Conn

	writing sync.Mutex
	stalled *time.Timer

	mu       sync.Mutex
	queue    [][]byte // shared with other sockets
	size     int
	draining bool
	dropped  bool
}

func (s *socket) enqueue(frame []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch s.size += len(frame); {
	case s.dropped:
	case s.size > mostQueuedBytes:
		s.dropped, s.queue = true, nil
		go s.drop()
	default:
		if s.queue = append(s.queue, frame); !s.draining {
			s.draining = true
			go s.drain()
		}
	}
}

func (s *socket) dequeue() (frame []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.draining = len(s.queue) > 0; !s.draining {
		s.queue = nil
		return nil
	}
	frame, s.queue[0] = s.queue[0], nil
	s.queue, s.size = s.queue[1:], s.size-len(frame)
	return frame
}

func (s *socket) drain() {
	for frame := s.dequeue(); frame != nil; frame = s.dequeue() {
		s.writing.Lock()
		s.write(frame)
		s.writing.Unlock()
	}
}

// write needs s.writing. A failure ends the connection, which its reader then notices.
func (s *socket) write(frame []byte) {
	if s.stalled == nil {
		s.stalled = time.AfterFunc(longestWrite, s.drop)
	}
	s.stalled.Reset(longestWrite)
	defer s.stalled.Stop()
	if s.conn.Write(context.Background(), websocket.MessageText, frame) != nil {
		s.drop()
	}
}

// catchUp runs aside, so that heartbeats are answered meanwhile. A claw that cannot be caught up must reconnect.
func (s *socket) catchUp(ctx context.Context, b *bus.Bus, subscriber *audience.Subscriber) (stop func()) {
	ctx, stop = context.WithCancel(ctx)
	go func() {
		if err := b.CatchUp(ctx, subscriber); err != nil && ctx.Err() == nil {
			b.Report(ctx, "a socket was closed, as its catch-up failed", err)
			s.drop()
		}
	}()
	return stop
}

func (s *socket) drop() { _ = s.conn.CloseNow() }

func (s *socket) hangUp(code websocket.StatusCode, reason string) { _ = s.conn.Close(code, reason) }
