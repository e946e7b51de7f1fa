package hub

import (
	"context"
	"runtime"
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
	conn     *websocket.Conn
	gatherer gatherer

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

// dequeue returns the frames of the next write.
func (s *socket) dequeue() (frames [][]byte) {
	const enoughBytes = 64 << 10
	s.mu.Lock()
	defer s.mu.Unlock()
	count, size := 0, 0
	for ; count < len(s.queue) && size < enoughBytes; count++ {
		size += len(s.queue[count])
	}
	frames, s.queue, s.size = s.queue[:count:count], s.queue[count:], s.size-size
	if s.draining = count > 0; len(s.queue) == 0 {
		s.queue = nil
	}
	return frames
}

func (s *socket) drain() {
	runtime.Gosched() // one sync wakes many operations, and their frames can then share a write
	s.flush()
}

// flush writes all that is queued.
func (s *socket) flush() {
	for more := true; more; {
		s.writing.Lock()
		frames := s.dequeue()
		if more = len(frames) > 0; more {
			s.write(frames...)
			clear(frames)
		}
		s.writing.Unlock()
	}
}

// write needs s.writing. A failure ends the connection, which its reader then notices.
func (s *socket) write(frames ...[]byte) {
	if s.stalled == nil {
		s.stalled = time.AfterFunc(longestWrite, s.drop)
	}
	s.stalled.Reset(longestWrite)
	defer s.stalled.Stop()
	if s.gatherer.gather(func() (err error) {
		for i := 0; i < len(frames) && err == nil; i++ {
			err = s.conn.Write(context.Background(), websocket.MessageText, frames[i])
		}
		return err
	}) != nil {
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
