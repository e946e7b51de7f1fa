package api

import (
	"cmp"
	"context"
	"net/http"

	"factbus/shared/bus"
	"factbus/shared/jsonio"
	"factbus/shared/protocol"
)

// These are the endpoints that have parameters, or more than one status.

var publish = decoding(func(ctx context.Context, b *bus.Bus, r request, in protocol.PublishRequest) (answer, error) {
	in.Sent = r.body
	fact, isNew, err := b.Publish(ctx, in)
	if isNew {
		return answer{status: http.StatusCreated, body: fact}, err
	}
	return ok(fact, err)
})

var next = decoding(func(ctx context.Context, b *bus.Bus, _ request, in protocol.NextRequest) (answer, error) {
	fact, err := b.Next(ctx, in)
	if fact == nil {
		return answer{status: http.StatusNoContent}, err
	}
	return ok(protocol.Next{Fact: fact}, err)
})

var cancel = Endpoint{call: func(ctx context.Context, b *bus.Bus, r request) (answer, error) {
	var who protocol.Credentials
	if len(r.body) > 0 { // an admin need send none
		if err := jsonio.Decode(r.body, &who); err != nil {
			return answer{}, err
		}
	}
	return ok(b.Cancel(ctx, r.id, who))
}}

var fact = Endpoint{call: func(ctx context.Context, b *bus.Bus, r request) (answer, error) {
	wait, err := r.number("wait_seconds")
	if err != nil {
		return answer{}, err
	}
	return ok(b.Fact(ctx, r.id, wait))
}}

func list(operation func(*bus.Bus, context.Context, protocol.Query) (bus.Page[*protocol.Fact], error)) Endpoint {
	return Endpoint{call: func(ctx context.Context, b *bus.Bus, r request) (answer, error) {
		confidence, confidenceErr := r.number("min_confidence")
		exclude, excludeErr := r.boolean("exclude_superseded")
		limit, limitErr := r.limit()
		if err := cmp.Or(confidenceErr, excludeErr, limitErr); err != nil {
			return answer{}, err
		}
		return paged(operation(b, ctx, protocol.Query{
			Type:              r.query.Get("fact_type"),
			State:             protocol.State(r.query.Get("state")),
			SourceClawID:      r.query.Get("source_claw_id"),
			ClaimedBy:         r.query.Get("claimed_by"),
			ParentID:          r.query.Get("parent_fact_id"),
			MinConfidence:     confidence,
			ExcludeSuperseded: exclude,
			Limit:             limit,
			Cursor:            r.query.Get("cursor"),
		}))
	}}
}

var tree = Endpoint{call: func(ctx context.Context, b *bus.Bus, r request) (answer, error) {
	return paged(b.Tree(ctx, r.id, r.query.Get("cursor")))
}}

var claws = Endpoint{call: func(ctx context.Context, b *bus.Bus, r request) (answer, error) {
	return paged(b.Claws(ctx, r.query.Get("cursor")))
}}

var activity = Endpoint{call: func(ctx context.Context, b *bus.Bus, r request) (answer, error) {
	limit, err := r.limit()
	if err != nil {
		return answer{}, err
	}
	return ok(b.Activity(ctx, r.id, limit))
}}

var schema = Endpoint{call: func(ctx context.Context, b *bus.Bus, r request) (answer, error) {
	return ok(b.Schema(ctx, r.id, r.query.Get("version")))
}}

var validate = decoding(func(ctx context.Context, b *bus.Bus, r request, in protocol.ValidateRequest) (answer, error) {
	return ok(b.Validate(ctx, r.id, r.query.Get("version"), in))
})
