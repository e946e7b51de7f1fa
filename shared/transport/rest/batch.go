package rest

import (
	"context"
	"slices"
	"strings"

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
func batch(routes []Route) Endpoint {
	endpoints := map[string]Endpoint{}
	for _, route := range routes {
		endpoints[strings.TrimPrefix(route.Pattern, "POST ")] = route.Endpoint
	}
	run := func(ctx context.Context, b *bus.Bus, who bus.Principal, item protocol.BatchItem) itemAnswer {
		path, r := item.Path, request{bus: b, body: item.Body}
		if rest, ok := strings.CutPrefix(path, "/facts/"); ok {
			var verb string
			r.id, verb, _ = strings.Cut(rest, "/")
			path = "/facts/{id}/" + verb
		}
		endpoint, ok := endpoints[path]
		if !ok {
			endpoint = notBatchable(item.Path)
		}
		answer := endpoint.run(ctx, who, r)
		return itemAnswer{answer.status, answer.body}
	}
	return giving[protocol.BatchResponse](decoding(AsAgent, func(ctx context.Context, agent bus.Agent, r request, in protocol.BatchRequest) (answer, error) {
		if in.Requests == nil {
			return answer{}, refusal.New(refusal.Invalid, "requests must be a list of at most %d, each {path, body}", protocol.MaxBatch)
		}
		responses := make([]itemAnswer, len(in.Requests))
		shareSlots := slices.ContainsFunc(in.Requests, func(item protocol.BatchItem) bool { return item.Path != "/facts" })
		err := agent.RunBatch(ctx, len(responses), shareSlots, func(who bus.Principal, i int) { responses[i] = run(ctx, r.bus, who, in.Requests[i]) })
		return ok(map[string]any{"responses": responses}, err)
	}))
}

func notBatchable(path string) Endpoint {
	return Endpoint{call: func(context.Context, bus.Principal, request) (answer, error) {
		return answer{}, refusal.New(refusal.NotFound, "a batch cannot hold the path %.100q; it takes /facts and /facts/{id}/<verb>", path)
	}}
}
