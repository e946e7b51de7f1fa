package bus

import (
	"context"

	"factbus/shared/core/records"
)

// A tx is one attempt at an operation, with the bus that it runs on.
type tx struct {
	*records.Tx
	*Bus
}

func (b *Bus) begin(ctx context.Context) *tx     { return &tx{b.db.Begin(ctx), b} }
func (b *Bus) beginList(ctx context.Context) *tx { return &tx{b.db.BeginList(ctx), b} }

// run decides and commits, again and again until no other commit comes between.
func (b *Bus) run(ctx context.Context, decide func(*tx) error) error {
	return b.db.Run(ctx, func(t *records.Tx) error { return decide(&tx{t, b}) })
}

// transact is run for an operation that has an answer.
func transact[T any](ctx context.Context, b *Bus, decide func(*tx) (T, error)) (T, error) {
	return records.Transact(ctx, b.db, func(t *records.Tx) (T, error) { return decide(&tx{t, b}) })
}

// unsynced and sharingScans are the bus over those views of its records.
func (b *Bus) unsynced() *Bus     { return b.on(b.db.Unsynced()) }
func (b *Bus) sharingScans() *Bus { return b.on(b.db.SharingScans()) }

func (b *Bus) on(db *records.DB) *Bus {
	view := *b
	view.db = db
	return &view
}
