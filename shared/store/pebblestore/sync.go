package pebblestore

import (
	"runtime"
)

// syncGroups writes one group after another. The next fills while this one syncs.
func (s *Store) syncGroups() {
	for stopping := false; !stopping; {
		select {
		case <-s.wanted:
		case <-s.stopping:
			stopping = true
		}
		runtime.Gosched() // a sync costs as much as several operations, so those that are ready to run join this one
		s.mu.Lock()
		if s.filling == nil {
			s.mu.Unlock()
			continue
		}
		g, feeds := s.filling, s.feeds
		s.filling = nil
		s.recent.age()
		tallies := s.tallies.takeChanged()
		s.mu.Unlock()

		if err := s.write(g.updates, tallies); err != nil {
			s.fail(err)
			return
		}
		updates := g.updates
		g.updates = nil
		close(g.synced)
		s.publish(feeds, updates)
	}
}
