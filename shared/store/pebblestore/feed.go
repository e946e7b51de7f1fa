package pebblestore

import (
	"context"
	"slices"
	"sync"

	"factbus/shared/store"
)

// feedDepth is how many groups a reader may fall behind before commits wait for it.
const feedDepth = 64

type feed struct {
	ended <-chan struct{}

	mu      sync.Mutex // keeps a send and the close apart
	changes chan []store.Change
}

// Changes implements store.Store. A change is fed once, after its sync, in the order of the commits.
func (s *Store) Changes(ctx context.Context) (<-chan []store.Change, error) {
	changes := make(chan []store.Change, feedDepth)
	f := &feed{ended: ctx.Done(), changes: changes}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.feeds = append(slices.Clip(s.feeds), f)
	context.AfterFunc(ctx, func() {
		s.mu.Lock()
		s.feeds = slices.DeleteFunc(slices.Clone(s.feeds), func(other *feed) bool { return other == f })
		s.mu.Unlock()
		f.mu.Lock()
		defer f.mu.Unlock()
		close(f.changes)
		f.changes = nil
	})
	return changes, nil
}

func (s *Store) publish(feeds []*feed, updates []update) {
	changes := make([]store.Change, len(updates))
	for i, u := range updates {
		changes[i] = store.Change{Key: u.key, Old: u.before.Value, New: u.after.Value, Note: u.note}
	}
	for _, f := range feeds {
		f.mu.Lock()
		select {
		case f.changes <- changes:
		case <-f.ended:
		case <-s.stopping:
		}
		f.mu.Unlock()
	}
}
