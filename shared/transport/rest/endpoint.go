package rest

import (
	"context"
	"net/http"
	"net/url"
	"reflect"
	"time"

	"factbus/shared/core/bus"
	"factbus/shared/support/jsonio"
)

// Endpoint is what a route does. It has a call, or else Stream.
type Endpoint struct {
	call func(ctx context.Context, b *bus.Bus, r request) (answer, error)
	// Stream takes over the response, once the key has been let in. It returns an error only if it has written nothing.
	Stream func(w http.ResponseWriter, r *http.Request) error
	Shape
	// Large says that a small request may take megabytes to answer.
	Large bool
	// Answered, if set, is told the outcome of each call.
	Answered func(status int, took time.Duration)
}

// request is what an endpoint needs of an HTTP request, or of one item of a batch.
type request struct {
	id    string // the path's {id}
	query url.Values
	body  []byte
}

type answer struct {
	status int
	body   any    // nil for none
	next   string // the cursor of the next page
}

func large(e Endpoint) Endpoint {
	e.Large = true
	return e
}

func ok[T any](body T, err error) (answer, error) {
	return answer{status: http.StatusOK, body: body}, err
}

func paged[T any](page bus.Page[T], err error) (answer, error) {
	return answer{status: http.StatusOK, body: page.Items, next: page.Next}, err
}

// The functions below make an endpoint of an operation that needs no more than its shape says.

func plain[Out any](operation func(*bus.Bus, context.Context) (Out, error)) Endpoint {
	return giving[Out](Endpoint{call: func(ctx context.Context, b *bus.Bus, _ request) (answer, error) { return ok(operation(b, ctx)) }})
}

func withID[Out any](operation func(*bus.Bus, context.Context, string) (Out, error)) Endpoint {
	return giving[Out](Endpoint{call: func(ctx context.Context, b *bus.Bus, r request) (answer, error) { return ok(operation(b, ctx, r.id)) }})
}

func withBody[In, Out any](operation func(*bus.Bus, context.Context, In) (Out, error)) Endpoint {
	return giving[Out](decoding(func(ctx context.Context, b *bus.Bus, _ request, in In) (answer, error) {
		return ok(operation(b, ctx, in))
	}))
}

func withIDAndBody[In, Out any](operation func(*bus.Bus, context.Context, string, In) (Out, error)) Endpoint {
	return giving[Out](decoding(func(ctx context.Context, b *bus.Bus, r request, in In) (answer, error) {
		return ok(operation(b, ctx, r.id, in))
	}))
}

func decoding[In any](call func(context.Context, *bus.Bus, request, In) (answer, error)) Endpoint {
	return Endpoint{Shape: Shape{In: reflect.TypeFor[In]()}, call: func(ctx context.Context, b *bus.Bus, r request) (answer, error) {
		var in In
		if err := jsonio.DecodeRequest(r.body, &in); err != nil {
			return answer{}, err
		}
		return call(ctx, b, r, in)
	}}
}
