package bus

import (
	"context"
	"log/slog"

	"factbus/shared/refusal"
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
	if refusal.CodeOf(err) == "" {
		b.Report(ctx, what+" failed at the store", err, attributes...)
	}
	return refusal.From(err)
}
