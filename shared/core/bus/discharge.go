package bus

import (
	"cmp"
	"context"

	"factbus/shared/core/rules"
)

// propagateEnd passes a fact's end on to the joins that await it and, if it was cancelled, to its descendants.
// The debt stays on the head until all is done, and each step is safe to run twice.
func (b *Bus) propagateEnd(ctx context.Context, ended *rules.Head) error {
	// A lagging index may not list the newest descendants yet, so an early walk is not the last.
	finalWalk := b.clock().Now.Sub(ended.Since) >= b.settlingTime()
	if err := cmp.Or(b.wakeJoins(ctx, ended), b.cancelDescendants(ctx, ended)); err != nil {
		return err
	}
	return b.run(ctx, func(t *tx) error {
		h := t.head(ended.ID)
		if h == nil || h.Since != ended.Since || !h.NeedsPropagation() || h.JoinsWoken >= ended.Joins && !finalWalk {
			return nil
		}
		if h.JoinsWoken = max(h.JoinsWoken, ended.Joins); finalWalk {
			h.CancellingSince = 0
		}
		t.saveHead(h)
		return nil
	})
}
