package rest

import (
	"context"
	"strings"

	"factbus/shared/core/bus"
	"factbus/shared/refusal"
)

var writeEndpoints = func() map[string]Endpoint {
	endpoints := map[string]Endpoint{}
	for _, route := range writes() {
		endpoints[strings.TrimPrefix(route.Pattern, "POST ")] = route.Endpoint
	}
	return endpoints
}()

// Write answers a write on a fact that came in a batch or on a socket, as a POST to its path would be.
func Write(ctx context.Context, b *bus.Bus, who bus.Principal, path string, body []byte) (status int, answer any) {
	pattern, r := path, request{bus: b, body: body}
	if rest, ok := strings.CutPrefix(path, "/facts/"); ok {
		var verb string
		r.id, verb, _ = strings.Cut(rest, "/")
		pattern = "/facts/{id}/" + verb
	}
	endpoint, ok := writeEndpoints[pattern]
	if !ok {
		why := refusal.New(refusal.NotFound, "a batch or a socket cannot carry the path %.100q; it takes /facts and /facts/{id}/<verb>", path)
		return why.Code.Status(), why
	}
	out := endpoint.run(ctx, who, r)
	return out.status, out.body
}
