package audience

import "sync"

// Spaces keeps an Audience for each space. It is safe for concurrent use, and its zero value is empty.
type Spaces struct {
	mu      sync.RWMutex
	of      map[string]*Audience
	spaceOf map[string]string // by socket
}

// Add subscribes a socket in its space, or replaces its filter.
func (s *Spaces) Add(subscriber *Subscriber) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.of == nil {
		s.of, s.spaceOf = map[string]*Audience{}, map[string]string{}
	}
	if s.of[subscriber.Space] == nil {
		s.of[subscriber.Space] = new(Audience)
	}
	s.spaceOf[subscriber.Socket] = subscriber.Space
	s.of[subscriber.Space].Add(subscriber)
}

// Remove forgets a socket.
func (s *Spaces) Remove(socket string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if space, known := s.spaceOf[socket]; known {
		delete(s.spaceOf, socket)
		if s.of[space].Remove(socket); s.of[space].Len() == 0 {
			delete(s.of, space)
		}
	}
}

var nobody Audience

// In returns a space's subscribers, for the caller to read.
func (s *Spaces) In(space string) *Audience {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if a := s.of[space]; a != nil {
		return a
	}
	return &nobody
}
