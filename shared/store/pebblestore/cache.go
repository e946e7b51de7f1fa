package pebblestore

import "factbus/shared/store"

const (
	generationBytes = 8 << 20
	entryOverhead   = 400 // roughly, with its index entries
)

// cache holds the records used lately. Above all it holds every one that is committed and
// not yet in Pebble, so the next commit can build on one that is still being synced.
type cache struct {
	young, old map[store.Key]*stored
	youngBytes int
	generation int
}

func (c *cache) get(key store.Key) *stored {
	if r := c.young[key]; r != nil {
		return r
	}
	return c.old[key]
}

func (c *cache) put(key store.Key, r *stored) {
	if c.young == nil {
		c.young = make(map[store.Key]*stored, len(c.old))
	}
	c.young[key] = r
	c.youngBytes += len(r.Value) + entryOverhead
}

func (c *cache) isFull() bool { return c.youngBytes > generationBytes }

// age forgets the old generation. It is called only between syncs, when all of that is in Pebble.
func (c *cache) age() {
	if c.isFull() {
		c.young, c.old, c.youngBytes = nil, c.young, 0
		c.generation++
	}
}
