package bus_test

import (
	"context"
	"strings"
	"sync"

	"factbus/shared/store"
)

// counter counts what a world's bus reads: records by their family, scans of a queue as "queue scan", and what any scan finds as "entry".
type counter struct {
	store.Store
	mu    sync.Mutex
	reads map[string]int
}

func (c *counter) watch(w *world) {
	c.Store, w.config.Store, c.reads = w.config.Store, c, map[string]int{}
}

func (c *counter) add(what string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.reads[what]++
}

func (c *counter) Get(ctx context.Context, keys ...store.Key) ([]store.Record, error) {
	for _, key := range keys {
		family, _, _ := strings.Cut(string(key), "/")
		c.add(family)
	}
	return c.Store.Get(ctx, keys...)
}

func (c *counter) Scan(ctx context.Context, r store.Range, limit int) ([]store.Hit, error) {
	if r.Index == store.Ready {
		c.add("queue scan")
	}
	hits, err := c.Store.Scan(ctx, r, limit)
	for range hits {
		c.add("entry")
	}
	return hits, err
}

func (c *counter) total() (reads int) {
	for _, n := range c.reads {
		reads += n
	}
	return reads
}
