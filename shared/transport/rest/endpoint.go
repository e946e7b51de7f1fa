package rest

import (
	"context"
	"net/http"
	"net/url"
	"reflect"
	"time"

	"factbus/shared/core/bus"
	"factbus/shared/core/report"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
)

// Endpoint is what a route does. It has a call, or else a stream.
type Endpoint struct {
	Needs  protocol.Role // "" if it needs no key
	call   func(ctx context.Context, who bus.Principal, r request) (answer, error)
	stream func(who bus.Principal, w http.ResponseWriter, r *http.Request) error
	large  bool
	Shape
	// Answered, if set, is told the outcome of each call.
	Answered func(status int, took time.Duration)
}

// request is what an endpoint needs of an HTTP request, or of one item of a batch.
type request struct {
	bus   *bus.Bus // for its clock and its log; it has no operations
	id    string   // the path's {id}
	query url.Values
	body  []byte
}

type answer struct {
	status int
	body   any    // nil for none
	next   string // the cursor of the next page
}

func ok[T any](body T, err error) (answer, error) {
	return answer{status: http.StatusOK, body: body}, err
}

func paged[T any](page report.Page[T], err error) (answer, error) {
	return answer{status: http.StatusOK, body: page.Items, next: page.Next}, err
}

// Large marks an endpoint whose answer to a small request may take megabytes.
func Large(e Endpoint) Endpoint {
	e.large = true
	return e
}

// Streaming makes an endpoint that takes over the response. serve returns an error only if it has written nothing.
func Streaming[As any](role Role[As], serve func(As, http.ResponseWriter, *http.Request) error) Endpoint {
	return Endpoint{Needs: role.needs, stream: func(who bus.Principal, w http.ResponseWriter, r *http.Request) error {
		as, err := role.of(who)
		if err != nil {
			return err
		}
		return serve(as, w, r)
	}}
}

// Public is Streaming for a route that needs no key.
func Public(serve func(http.ResponseWriter, *http.Request) error) Endpoint {
	return Endpoint{stream: func(_ bus.Principal, w http.ResponseWriter, r *http.Request) error { return serve(w, r) }}
}

func calling[As any](role Role[As], call func(context.Context, As, request) (answer, error)) Endpoint {
	return Endpoint{Needs: role.needs, call: func(ctx context.Context, who bus.Principal, r request) (answer, error) {
		as, err := role.of(who)
		if err != nil {
			return answer{}, err
		}
		return call(ctx, as, r)
	}}
}

func decoding[As, In any](role Role[As], call func(context.Context, As, request, In) (answer, error)) Endpoint {
	e := calling(role, func(ctx context.Context, as As, r request) (answer, error) {
		var in In
		if err := jsonio.DecodeRequest(r.body, &in); err != nil {
			return answer{}, err
		}
		return call(ctx, as, r, in)
	})
	e.In = reflect.TypeFor[In]()
	return e
}

// The functions below make an endpoint of an operation that needs no more than its shape says.

func plain[As, Out any](role Role[As], operation func(As, context.Context) (Out, error)) Endpoint {
	return giving[Out](calling(role, func(ctx context.Context, as As, _ request) (answer, error) { return ok(operation(as, ctx)) }))
}

func withID[As, Out any](role Role[As], operation func(As, context.Context, string) (Out, error)) Endpoint {
	return giving[Out](calling(role, func(ctx context.Context, as As, r request) (answer, error) { return ok(operation(as, ctx, r.id)) }))
}

func withBody[As, In, Out any](role Role[As], operation func(As, context.Context, In) (Out, error)) Endpoint {
	return giving[Out](decoding(role, func(ctx context.Context, as As, _ request, in In) (answer, error) { return ok(operation(as, ctx, in)) }))
}

func withIDAndBody[As, In, Out any](role Role[As], operation func(As, context.Context, string, In) (Out, error)) Endpoint {
	return giving[Out](decoding(role, func(ctx context.Context, as As, r request, in In) (answer, error) {
		return ok(operation(as, ctx, r.id, in))
	}))
}
