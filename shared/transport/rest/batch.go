package rest

import (
	"context"
	"slices"

	"factbus/shared/core/bus"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// itemAnswer is a protocol.BatchAnswer whose body is not yet encoded, so that it is not written and then read again.
type itemAnswer struct {
	Status int `json:"status"`
	Body   any `json:"body"`
}

// batch runs each item through the endpoint that would serve it alone.
func batch() Endpoint {
	return giving[protocol.BatchResponse](decoding(AsCaller, func(ctx context.Context, caller bus.Caller, r request, in protocol.BatchRequest) (answer, error) {
		if in.Requests == nil {
			return answer{}, refusal.New(refusal.Invalid, "requests must be a list of at most %d, each {path, body}", protocol.MaxBatch)
		}
		responses := make([]itemAnswer, len(in.Requests))
		shareSlots := slices.ContainsFunc(in.Requests, func(item protocol.BatchItem) bool { return item.Path != "/facts" })
		err := caller.RunBatch(ctx, len(responses), shareSlots, func(who bus.Principal, i int) {
			responses[i].Status, responses[i].Body = Write(ctx, r.bus, who, in.Requests[i].Path, in.Requests[i].Body)
		})
		return ok(map[string]any{"responses": responses}, err)
	}))
}
