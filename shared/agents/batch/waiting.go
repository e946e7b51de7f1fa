package batch

import (
	"context"
	"slices"
	"sync"

	"factbus/shared/client"
)

// waiting tells the bus that the task which runs the batch waits, so that it keeps no slot and spends none of its time.
// It names one unfinished task at a time: the newest, which should last longest and so take the fewest requests.
type waiting struct {
	bus *client.Client

	mu         sync.Mutex
	unfinished []string // oldest first
	named      string
	done       func()
}

// on notes a wait for a task. Call the result when that is over.
func (w *waiting) on(ctx context.Context, id string) (over func()) {
	if w == nil {
		return func() {}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.unfinished = append(w.unfinished, id); w.named == "" {
		w.named, w.done = id, w.bus.WaitFor(ctx, id)
	}
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.unfinished = slices.DeleteFunc(w.unfinished, func(other string) bool { return other == id }); w.named != id {
			return
		}
		w.done()
		if w.named = ""; len(w.unfinished) > 0 && ctx.Err() == nil {
			w.named = w.unfinished[len(w.unfinished)-1]
			w.done = w.bus.WaitFor(ctx, w.named)
		}
	}
}
