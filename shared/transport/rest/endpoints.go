package rest

import (
	"cmp"
	"context"
	"net/http"
	"reflect"

	"factbus/shared/core/bus"
	"factbus/shared/core/report"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
)

// These are the endpoints that have parameters, or more than one status.

var publish = giving[protocol.Fact](decoding(AsCaller, func(ctx context.Context, b bus.Caller, r request, in protocol.PublishRequest) (answer, error) {
	in.Sent = r.body
	fact, isNew, err := b.Publish(ctx, in)
	if isNew {
		return answer{status: http.StatusCreated, body: fact}, err
	}
	return ok(fact, err)
})).orStatus(http.StatusCreated)

var next = giving[protocol.Next](decoding(asWorker, func(ctx context.Context, b bus.Worker, _ request, in protocol.NextRequest) (answer, error) {
	fact, err := b.Next(ctx, in)
	if fact == nil {
		return answer{status: http.StatusNoContent}, err
	}
	return ok(protocol.Next{Fact: fact}, err)
})).orStatus(http.StatusNoContent)

var cancel = giving[protocol.Receipt](calling(AsCaller, func(ctx context.Context, b bus.Caller, r request) (answer, error) {
	var who protocol.Credentials
	if len(r.body) > 0 { // an admin need send none
		if err := jsonio.DecodeRequest(r.body, &who); err != nil {
			return answer{}, err
		}
	}
	return ok(b.Cancel(ctx, r.id, who))
})).mayTake(reflect.TypeFor[protocol.Credentials]())

var fact = giving[protocol.Fact](calling(AsGuest, func(ctx context.Context, b bus.Guest, r request) (answer, error) {
	wait, err := r.number("wait_seconds")
	if err != nil {
		return answer{}, err
	}
	return ok(b.Fact(ctx, r.id, wait))
}), Parameter{"wait_seconds", "number", "Answer when the fact has ended, or after this long; at most 20"})

var tree = giving[[]protocol.Fact](Large(calling(AsReporter, func(ctx context.Context, b report.Reporter, r request) (answer, error) {
	return paged(b.Tree(ctx, r.id, r.query.Get("cursor")))
})), Cursor)

var claws = giving[[]protocol.Claw](Large(calling(AsReporter, func(ctx context.Context, b report.Reporter, r request) (answer, error) {
	return paged(b.Claws(ctx, r.query.Get("cursor")))
})), Cursor)

var audit = giving[[]protocol.Act](calling(asAdminReporter, func(ctx context.Context, b report.Reporter, r request) (answer, error) {
	return paged(b.Audit(ctx, r.query.Get("cursor")))
}), Cursor)

var activity = giving[protocol.Activity](calling(AsReporter, func(ctx context.Context, b report.Reporter, r request) (answer, error) {
	limit, err := r.whole("limit")
	if err != nil {
		return answer{}, err
	}
	return ok(b.Activity(ctx, r.id, limit))
}), Parameter{"limit", "integer", "1 to 1000; 50 by default"})

var schemaVersion = Parameter{"version", "string", "The newest by default"}

var schema = giving[protocol.Schema](calling(AsReader, func(ctx context.Context, b bus.Reader, r request) (answer, error) {
	return ok(b.Schema(ctx, r.id, r.query.Get("version")))
}), schemaVersion)

var validate = giving[protocol.Validation](decoding(AsReader, func(ctx context.Context, b bus.Reader, r request, in protocol.ValidateRequest) (answer, error) {
	return ok(b.Validate(ctx, r.id, r.query.Get("version"), in))
}), schemaVersion)

var history = giving[protocol.History](Large(calling(AsReporter, func(ctx context.Context, b report.Reporter, r request) (answer, error) {
	seconds, secondsErr := r.whole("step_seconds")
	steps, stepsErr := r.whole("steps")
	if err := cmp.Or(secondsErr, stepsErr); err != nil {
		return answer{}, err
	}
	return ok(b.History(ctx, seconds, steps))
})), Parameter{"step_seconds", "integer", "1 to 86400; 60 by default"}, Parameter{"steps", "integer", "1 to 240; 60 by default"})
