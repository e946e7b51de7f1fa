package bus_test

import (
	"context"
	"sync/atomic"

	"factbus/shared/store"
)

// counter counts what a world's bus reads.
type counter struct {
	store.Store
	records, queues atomic.Int64
}

func (c *counter) watch(w *world) { c.Store, w.config.Store = w.config.Store, c }

func (c *counter) Get(ctx context.Context, keys ...store.Key) ([]store.Record, error) {
	c.records.Add(int64(len(keys)))
	return c.Store.Get(ctx, keys...)
}

func (c *counter) Scan(ctx context.Context, r store.Range, limit int) ([]store.Hit, error) {
	if r.Index == store.Ready {
		c.queues.Add(1)
	}
	return c.Store.Scan(ctx, r, limit)
}
