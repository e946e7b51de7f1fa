package pebblestore

import (
	"context"
	"sync/atomic"

	"factbus/shared/store"
)

// A group is the commits that share one sync. That begins only when somebody waits for it, so all that an operation stages is in one group.
type group struct {
	updates []update
	awaited atomic.Bool
	synced  chan struct{}
}

type update struct {
	key           store.Key
	before, after *stored
	note          any
}

// Commit implements store.Store. It does not give up when ctx ends, since a sync is short and its outcome matters.
func (s *Store) Commit(_ context.Context, writes ...store.Write) error {
	g, err := s.enqueue(writes)
	if err != nil {
		return err
	}
	return s.awaitSync(g)
}

// Stage implements store.Store.
func (s *Store) Stage(_ context.Context, writes ...store.Write) error {
	_, err := s.enqueue(writes)
	return err
}

func (s *Store) awaitSync(g *group) error {
	if g == nil {
		return nil
	}
	if g.awaited.CompareAndSwap(false, true) {
		s.wanted <- struct{}{}
	}
	select {
	case <-g.synced:
		return nil
	case <-s.failed:
		return s.failure
	}
}

// enqueue checks the versions, and returns the group to wait for. Groups are synced in order, so that covers all earlier ones.
func (s *Store) enqueue(writes []store.Write) (*group, error) {
	if err := s.disk.checkRoom(writes); err != nil {
		return nil, err
	}
	if err := s.use(); err != nil {
		return nil, err
	}
	defer s.inUse.RUnlock()
	keys, current := make([]store.Key, len(writes)), make([]*stored, len(writes))
	for i, w := range writes {
		if keys[i] = w.Key; w.Unseen {
			current[i] = absent
		}
	}
	if err := s.lockCurrent(keys, current); err != nil {
		return nil, err
	}
	defer s.mu.Unlock()
	for i, w := range writes {
		if have := current[i].Version; have != w.Expect && (w.Guard || w.Value != nil || have != 0 && w.Expect != store.AnyVersion) {
			return nil, store.ErrConflict
		}
	}
	version := store.NewVersion()
	for i, w := range writes {
		after := absent
		if w.Value != nil {
			after = &stored{store.Record{Version: version, Value: w.Value}, w.Entries, w.Tally}
		}
		if after != current[i] && !w.Guard {
			s.stage(update{w.Key, current[i], after, w.Note})
		}
	}
	return s.newest, nil
}

func (s *Store) stage(u update) {
	if s.filling == nil {
		s.filling = &group{synced: make(chan struct{})}
		s.newest = s.filling
	}
	s.filling.updates = append(s.filling.updates, u)
	s.recent.put(u.key, u.after)
	// Racing claimers would otherwise each read the heads of all the claims that are being synced.
	s.prefixCache.follow(u.appendMoves(make([]move, 0, 2), store.Ready))
	s.tallies.follow(u)
}
