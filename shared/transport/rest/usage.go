package rest

import (
	"context"

	"factbus/shared/core/report"
	"factbus/shared/protocol"
)

var usage = giving[[]protocol.DailyUsage](Large(calling(AsReporter, func(ctx context.Context, b report.Reporter, r request) (answer, error) {
	days, err := r.whole("days")
	if err != nil {
		return answer{}, err
	}
	return paged(b.Usage(ctx, days, r.query.Get("cursor")))
})), Parameter{"days", "integer", "Up to today, in UTC; 30 by default"}, Cursor)
