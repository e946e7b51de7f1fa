package api

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"factbus/shared/bus"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// batch runs each item through the endpoint that would serve it alone. They run side by side, and so share syncs.
func batch(routes []Route) Endpoint {
	endpoints := map[string]Endpoint{}
	for _, route := range routes {
		endpoints[strings.TrimPrefix(route.Pattern, "POST ")] = route.Endpoint
	}
	run := func(ctx context.Context, b *bus.Bus, item protocol.BatchItem) protocol.BatchAnswer {
		path, r := item.Path, request{body: item.Body}
		if rest, ok := strings.CutPrefix(path, "/facts/"); ok {
			var verb string
			r.id, verb, _ = strings.Cut(rest, "/")
			path = "/facts/{id}/" + verb
		}
		endpoint, ok := endpoints[path]
		if !ok {
			endpoint = notBatchable(item.Path)
		}
		answer := endpoint.run(ctx, b, r)
		return protocol.BatchAnswer{Status: answer.status, Body: answer.encoded()}
	}
	return giving[protocol.BatchResponse](decoding(func(ctx context.Context, b *bus.Bus, _ request, in protocol.BatchRequest) (answer, error) {
		if in.Requests == nil || len(in.Requests) > protocol.MaxBatch {
			return answer{}, refusal.New(refusal.Invalid, "requests must be a list of at most %d, each {path, body}", protocol.MaxBatch)
		}
		if err := b.Admit(ctx); err != nil {
			return answer{}, err
		}
		responses := make([]protocol.BatchAnswer, len(in.Requests))
		var workers sync.WaitGroup
		var taken atomic.Int64
		shareSlots := slices.ContainsFunc(in.Requests, func(item protocol.BatchItem) bool { return item.Path != "/facts" })
		for range min(len(responses), b.Parallelism(shareSlots)) {
			workers.Go(func() {
				for i := taken.Add(1) - 1; i < int64(len(responses)); i = taken.Add(1) - 1 {
					responses[i] = run(ctx, b, in.Requests[i])
				}
			})
		}
		workers.Wait()
		return answer{status: http.StatusOK, body: protocol.BatchResponse{Responses: responses}}, nil
	}))
}

func notBatchable(path string) Endpoint {
	return Endpoint{call: func(context.Context, *bus.Bus, request) (answer, error) {
		return answer{}, refusal.New(refusal.NotFound, "a batch cannot hold the path %.100q; it takes /facts and /facts/{id}/<verb>", path)
	}}
}
