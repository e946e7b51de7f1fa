package rest

import (
	"cmp"
	"context"

	"factbus/shared/core/bus"
	"factbus/shared/protocol"
)

var stream = giving[protocol.StreamPage](calling(AsGuest, func(ctx context.Context, b bus.Guest, r request) (answer, error) {
	from, fromErr := r.whole("from")
	wait, waitErr := r.number("wait_seconds")
	if err := cmp.Or(fromErr, waitErr); err != nil {
		return answer{}, err
	}
	return ok(b.Stream(ctx, r.id, *cmp.Or(from, new(0)), wait))
}),
	Parameter{"from", "integer", "The next of the page before; 0 by default"},
	Parameter{"wait_seconds", "number", "Answer when there are chunks or the fact has ended, or after this long; at most 20"},
)
