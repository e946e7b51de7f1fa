package bus

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"factbus/shared/core/rules"
	"factbus/shared/store"
	"factbus/shared/support/pause"
)

// cachingStore spares the few records that every request reads: a fleet's key, and a task's type and queue.
// DynamoDB serves one item only 3,000 times a second.
//
// A commit that changes a key or a schema returns only when every process's copy has run out.
// So whoever is told that a key is revoked can count on it, just as without the cache.
type cachingStore struct {
	store.Store
	life    time.Duration
	now     func() time.Time
	records *lru.Cache[store.Key, cachedRecord]
}

type cachedRecord struct {
	store.Record
	until rules.Time
}

func newCachingStore(config Config) *cachingStore {
	return &cachingStore{Store: config.Store, life: config.CacheFor, now: config.Now, records: newCache[store.Key, cachedRecord](10_000)}
}

func (s *cachingStore) Get(ctx context.Context, wanted ...store.Key) ([]store.Record, error) {
	now := rules.At(s.now()) // from before the read, or a slow one would outlast the writer's wait
	records := make([]store.Record, len(wanted))
	var missing []store.Key
	var places []int
	for i, key := range wanted {
		if cached, ok := s.records.Get(key); ok && now < cached.until {
			records[i] = cached.Record
		} else {
			missing, places = append(missing, key), append(places, i)
		}
	}
	read, err := s.Store.Get(ctx, missing...)
	if err != nil {
		return nil, err
	}
	for i, record := range read {
		records[places[i]] = record
		if until := s.goodUntil(missing[i], record, now); until > now {
			s.records.Add(missing[i], cachedRecord{record, until})
		}
	}
	return records, nil
}

// goodUntil keeps no absent record, so a new key works at once. A queue is good for as long as its tenure can be relied on.
func (s *cachingStore) goodUntil(key store.Key, record store.Record, now rules.Time) rules.Time {
	switch {
	case record.Version == 0:
	case keys.has(key) || types.has(key):
		return now.Add(s.life)
	case queues.has(key):
		if l, err := decode[queueRecord](key, record.Value); err == nil {
			return l.Until.Add(-tenureMargin)
		}
	}
	return 0
}

func (s *cachingStore) Commit(ctx context.Context, writes ...store.Write) error {
	err := s.Store.Commit(ctx, writes...)
	binding := false
	for _, w := range writes {
		s.records.Remove(w.Key)
		binding = binding || schemas.has(w.Key) || keys.has(w.Key) && w.Expect != 0
	}
	if binding && !errors.Is(err, store.ErrConflict) {
		return errors.Join(err, pause.For(ctx, s.life))
	}
	return err
}

type scansKey struct{}

type scan struct {
	store.Range
	limit int
}

// sharingScans lets the offers made under a context read each queue once, where they would read it once for each claw.
func sharingScans(ctx context.Context) context.Context {
	return context.WithValue(ctx, scansKey{}, new(sync.Map))
}

func (s *cachingStore) Scan(ctx context.Context, r store.Range, limit int) ([]store.Hit, error) {
	read := func() ([]store.Hit, error) { return s.Store.Scan(ctx, r, limit) }
	scans, ok := ctx.Value(scansKey{}).(*sync.Map)
	if !ok || r.Index != store.Ready && r.Index != store.Catalog {
		return read()
	}
	shared, _ := scans.LoadOrStore(scan{r, limit}, sync.OnceValues(read))
	hits, err := shared.(func() ([]store.Hit, error))()
	return slices.Clone(hits), err
}

func (f family) has(key store.Key) bool {
	_, ok := f.id(key)
	return ok
}

// A bodyID has the sequence number because a fact's id may come again, with another body, once it has been removed.
type bodyID struct {
	fact     string
	sequence int64
}

// recallBody spares the fan-out reading a task's body again for its claim and for its end.
func (t *tx) recallBody(h *rules.Head) {
	if t.announced != nil {
		if body, ok := t.announced.Get(bodyID{h.ID, h.Sequence}); ok {
			t.cells[bodies.key(h.ID)] = &cell{value: body}
		}
	}
}

func (t *tx) rememberBody(f rules.Fact) {
	if t.announced != nil && f.IsTask() {
		t.announced.Add(bodyID{f.ID, f.Sequence}, f.Body)
	}
}
