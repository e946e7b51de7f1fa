package bus

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"factbus/shared/refusal"
	"factbus/shared/store"
)

// Log is where the bus and its interfaces report what went wrong.
func (b *Bus) Log() *slog.Logger { return b.log }

// Report logs an error that no caller will see, unless it comes of the context's end.
func (b *Bus) Report(ctx context.Context, what string, err error, attributes ...any) {
	if err != nil && ctx.Err() == nil {
		b.log.ErrorContext(ctx, what, append(attributes, "error", err)...)
	}
}

// Refuse returns what a caller is told of an error. The store's own words are kept from it, and go to the log.
func (b *Bus) Refuse(ctx context.Context, what string, err error, attributes ...any) *refusal.Error {
	if refusal.CodeOf(err) == "" && !errors.Is(err, store.ErrFull) {
		b.Report(ctx, what+" failed at the store", err, attributes...)
	}
	switch {
	case errors.Is(err, store.ErrFull):
		return diskFull("this was not stored")
	case errors.Is(err, store.ErrUnavailable), errors.Is(err, store.ErrConflict), errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return refusal.New(refusal.Unavailable, "the bus could not reach its store; try again shortly").After(time.Second)
	}
	return refusal.From(err)
}
