package batch

import (
	"context"
	"sync"
	"time"
)

// The tasks that wait for a worker are about a second's worth, within these bounds. So no worker runs dry,
// and yet a batch that is stopped leaves little behind, and other callers' tasks do not queue behind all of it.
const (
	fewestWaiting = 32
	mostWaiting   = 256
	mostUnderWay  = 4096
	mostBytes     = 32 << 20
)

// A window bounds the tasks that are under way. One goroutine enters it.
type window struct {
	mu                       sync.Mutex
	waiting, underWay, bytes int
	// lately and before count the tasks that ended in this second and in the one before it.
	second         int64
	lately, before int
	moved          chan struct{}
}

func newWindow() *window { return &window{moved: make(chan struct{}, 1)} }

// A seat is one task's place in the window.
type seat struct {
	*window
	size       int
	hasStarted bool
}

func (w *window) enter(ctx context.Context, size int) (*seat, error) {
	for ctx.Err() == nil {
		if w.admit(size) {
			return &seat{window: w, size: size}, nil
		}
		select {
		case <-w.moved:
		case <-ctx.Done():
		}
	}
	return nil, ctx.Err()
}

func (w *window) admit(size int) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.tick()
	if w.waiting >= min(fewestWaiting+max(w.lately, w.before), mostWaiting) || w.underWay >= mostUnderWay || w.bytes >= mostBytes {
		return false
	}
	w.waiting, w.underWay, w.bytes = w.waiting+1, w.underWay+1, w.bytes+size
	return true
}

func (w *window) tick() {
	switch now := time.Now().Unix(); now {
	case w.second:
	case w.second + 1:
		w.second, w.lately, w.before = now, 0, w.lately
	default:
		w.second, w.lately, w.before = now, 0, 0
	}
}

func (s *seat) started() { s.change(func() {}) }

func (s *seat) leave() {
	s.change(func() {
		s.tick()
		s.underWay, s.bytes, s.lately = s.underWay-1, s.bytes-s.size, s.lately+1
	})
}

func (s *seat) change(also func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if also(); !s.hasStarted {
		s.hasStarted, s.waiting = true, s.waiting-1
	}
	nudge(s.moved)
}

func nudge(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
