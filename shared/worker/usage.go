package worker

import (
	"sync"

	"factbus/shared/protocol"
)

// Price is what a million tokens cost.
type Price struct{ Input, Output float64 }

// A tally sums an attempt's usage. It is safe for concurrent use.
type tally struct {
	mu    sync.Mutex
	price Price
	sum   protocol.Usage
}

// Spend adds to what the attempt reports when it ends, however it ends. Usage with no cost is priced by Config.Price.
func (t *Task) Spend(u protocol.Usage) {
	t.tally.mu.Lock()
	defer t.tally.mu.Unlock()
	if u.Cost == 0 {
		u.Cost = (float64(u.InputTokens)*t.tally.price.Input + float64(u.OutputTokens)*t.tally.price.Output) / 1e6
	}
	t.tally.sum = t.tally.sum.Plus(u.Bounded())
}

// Spent is the sum of what Spend was given.
func (t *Task) Spent() protocol.Usage {
	t.tally.mu.Lock()
	defer t.tally.mu.Unlock()
	return t.tally.sum.Bounded()
}
