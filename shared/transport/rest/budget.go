package rest

import (
	"context"
	"sync"
	"time"
)

const (
	// budgetBytes bounds the large bodies and answers that are in memory at once.
	budgetBytes = 32 << 20
	// patience is how long a transfer may hold its share without moving on, while the budget is spent.
	patience = time.Second
)

// A budget shares out memory among requests. When it is spent, new ones wait and stalled ones are cut off.
type budget struct {
	mu     sync.Mutex
	spent  int
	shares map[*transfer]share
	freed  chan struct{} // closed when a share is given back
}

type share struct {
	size  int
	moved time.Time
}

// await gives a transfer a share once there is room.
func (b *budget) await(ctx context.Context, t *transfer, size int) error {
	for {
		b.mu.Lock()
		if b.makeRoom(size); b.spent+size <= budgetBytes {
			b.set(t, size)
			b.mu.Unlock()
			return nil
		}
		if b.freed == nil {
			b.freed = make(chan struct{})
		}
		freed := b.freed
		b.mu.Unlock()
		select {
		case <-freed:
		case <-time.After(patience / 4):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// hold sets a transfer's share to what it has in memory already, and notes that it has moved on.
func (b *budget) hold(t *transfer, size int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.set(t, size)
	b.makeRoom(0)
}

func (b *budget) set(t *transfer, size int) {
	before := b.shares[t].size
	b.spent += size - before
	switch {
	case size == 0:
		delete(b.shares, t)
	case b.shares == nil:
		b.shares = map[*transfer]share{t: {size, time.Now()}}
	default:
		b.shares[t] = share{size, time.Now()}
	}
	if size < before && b.freed != nil {
		close(b.freed)
		b.freed = nil
	}
}

// makeRoom takes back the shares of stalled transfers, if so many more bytes would not fit.
func (b *budget) makeRoom(size int) {
	if b.spent+size <= budgetBytes {
		return
	}
	for t, s := range b.shares {
		if time.Since(s.moved) > patience {
			t.cutOff()
			b.set(t, 0)
		}
	}
}
