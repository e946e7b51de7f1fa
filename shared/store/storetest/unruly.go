package storetest

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"factbus/shared/store"
)

// ErrInjected is the failure that an Unruly store makes up.
var ErrInjected = fmt.Errorf("storetest: injected failure: %w", store.ErrUnavailable)

// Unruly behaves as DynamoDB may and moto never does: its indexes lag, calls fail, and answers are lost.
type Unruly struct {
	store.Store
	Lag  time.Duration
	Now  func() time.Time
	Left store.Room

	mu      sync.Mutex
	chance  float64
	random  *rand.Rand
	entered map[store.Entry]time.Time
}

// Misbehave sets the share of calls that go wrong from now on.
func (u *Unruly) Misbehave(chance float64, seed uint64) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.chance, u.random = chance, rand.New(rand.NewPCG(seed, 0))
}

func (u *Unruly) fails() bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.chance > 0 && u.random.Float64() < u.chance
}

// Traits implements store.Store. A store that lags is like DynamoDB in the other ways too.
func (u *Unruly) Traits() store.Traits {
	return store.Traits{IndexLag: u.Lag, OptionalIndexes: u.Lag == 0, Remote: u.Lag > 0, Billed: u.Lag > 0}
}

// Stage implements store.Store.
func (u *Unruly) Stage(ctx context.Context, writes ...store.Write) error {
	return u.Commit(ctx, writes...)
}

// Room implements store.Store.
func (u *Unruly) Room() store.Room { return u.Left }

// Get implements store.Store.
func (u *Unruly) Get(ctx context.Context, keys ...store.Key) ([]store.Record, error) {
	if u.fails() {
		return nil, ErrInjected
	}
	return u.Store.Get(ctx, keys...)
}

// Commit implements store.Store. It may fail before it writes, or after, or write and then report a conflict.
func (u *Unruly) Commit(ctx context.Context, writes ...store.Write) error {
	if u.fails() {
		return ErrInjected
	}
	switch err := u.Store.Commit(ctx, writes...); {
	case err != nil:
		return err
	case u.note(writes) && u.fails():
		return store.ErrConflict
	case u.fails():
		return ErrInjected
	}
	return nil
}

// note remembers when each entry first appeared, and reports whether there were any writes.
func (u *Unruly) note(writes []store.Write) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.entered == nil {
		u.entered = map[store.Entry]time.Time{}
	}
	for _, w := range writes {
		for _, e := range w.Entries {
			if _, known := u.entered[e]; !known && u.Lag > 0 {
				u.entered[e] = u.Now()
			}
		}
	}
	return len(writes) > 0
}

// Scan implements store.Store. It hides the entries that are younger than Lag.
func (u *Unruly) Scan(ctx context.Context, r store.Range, limit int) ([]store.Hit, error) {
	if u.fails() {
		return nil, ErrInjected
	}
	if u.Lag == 0 {
		return u.Store.Scan(ctx, r, limit)
	}
	if r.Index.Optional() {
		return nil, errors.New("storetest: this store keeps no optional index")
	}
	hits, err := u.Store.Scan(ctx, r, 1<<30)
	u.mu.Lock()
	defer u.mu.Unlock()
	hits = slices.DeleteFunc(hits, func(hit store.Hit) bool {
		return u.Now().Sub(u.entered[store.Entry{Index: r.Index, Partition: r.Partition, Sort: hit.Sort}]) < u.Lag
	})
	return hits[:min(limit, len(hits))], err
}
