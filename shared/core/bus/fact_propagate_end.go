package bus

import (
	"context"
	"errors"

	"factbus/shared/core/rules"
)

// propagateEnd passes a fact's end on to the joins that await it and, if it was cancelled, to its descendants.
// The head says that this is pending until all is done, and each step is safe to run twice.
func (b *Bus) propagateEnd(ctx context.Context, ended *rules.Head) error {
	// A lagging index may not list the newest descendants yet, so an early walk is not the last.
	finalWalk := b.db.Clock().Now.Sub(ended.Since) >= b.db.SettlingTime()
	if err := errors.Join(b.wakeJoins(ctx, ended), b.cancelDescendants(ctx, ended)); err != nil {
		return err
	}
	return b.run(ctx, func(t *tx) error {
		h := t.Head(ended.ID)
		if h == nil || h.Since != ended.Since || !h.NeedsPropagation() || h.JoinsWoken >= ended.Joins && !finalWalk {
			return nil
		}
		if h.JoinsWoken = max(h.JoinsWoken, ended.Joins); finalWalk {
			h.CancellingSince = 0
		}
		t.SaveHead(h)
		return nil
	})
}
