package api

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"factbus/shared/bus"
	"factbus/shared/jsonio"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/rules"
)

// Handler serves the routes, each also under /k/{key}, because the plugin can send no header.
func Handler(b *bus.Bus, routes []Route) http.Handler {
	mux := http.NewServeMux()
	for _, route := range routes {
		method, path, _ := strings.Cut(route.Pattern, " ")
		serve := func(w http.ResponseWriter, r *http.Request) { route.serve(b, w, r) }
		mux.HandleFunc(route.Pattern, serve)
		mux.HandleFunc(method+" /k/{key}"+path, serve)
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		// The path is not repeated, since it may hold a key.
		write(w, r, refused(refusal.New(refusal.NotFound, "there is no %.20s route at this path; check the method and the bus's URL", r.Method)))
	})
	return mux
}

func (route Route) serve(b *bus.Bus, w http.ResponseWriter, r *http.Request) {
	ctx := bus.WithPass(r.Context(), PassOf(r, route.Needs))
	if route.Stream != nil {
		err := b.Admit(ctx)
		if err == nil {
			err = route.Stream(w, r.WithContext(ctx))
		}
		if err != nil {
			write(w, r, failure(ctx, b, request{id: r.PathValue("id")}, err))
		}
		return
	}
	start := time.Now()
	var out answer
	if in, err := read(w, r); err != nil {
		out = failure(ctx, b, in, err)
	} else {
		out = route.run(ctx, b, in)
	}
	write(w, r, out)
	if route.Answered != nil {
		route.Answered(out.status, time.Since(start))
	}
}

func read(w http.ResponseWriter, r *http.Request) (in request, err error) {
	in.id = r.PathValue("id")
	if r.URL.RawQuery != "" {
		if in.query, err = url.ParseQuery(r.URL.RawQuery); err != nil {
			return in, refusal.New(refusal.Invalid, "the query string cannot be read (%.100v); percent-encode its values", err)
		}
	}
	in.body, err = ReadBody(w, r)
	return in, err
}

// ReadBody reads a request's body, up to the limit.
func ReadBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	// The length is only the client's word, so it reserves no more than one fact needs.
	body := bytes.NewBuffer(make([]byte, 0, min(max(r.ContentLength, 0), protocol.MaxPayloadBytes)+bytes.MinRead))
	_, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, protocol.MaxRequestBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, refusal.New(refusal.TooLarge, "the request is over the limit of 2 MiB; send less at once, or store the data elsewhere and send its URL")
	}
	if err != nil {
		return nil, refusal.New(refusal.NotJSON, "the request's body was cut short; send it again")
	}
	return body.Bytes(), nil
}

// run calls the endpoint, and makes an answer of whatever comes of it.
func (e Endpoint) run(ctx context.Context, b *bus.Bus, r request) (out answer) {
	defer func() {
		if cause := recover(); cause != nil {
			b.Log().ErrorContext(ctx, "a request panicked", "error", fmt.Sprint(cause), "stack", string(debug.Stack()))
			out = refused(refusal.New(refusal.Internal, "the bus met a fault of its own, and has logged it"))
		}
	}()
	out, err := e.call(ctx, b, r)
	if err != nil || b.Admit(ctx) != nil {
		return failure(ctx, b, r, err)
	}
	return out
}

// failure answers an error. A bad key comes first, so that a stranger learns nothing else.
func failure(ctx context.Context, b *bus.Bus, r request, err error) answer {
	return refused(b.Refuse(ctx, "a request", cmp.Or(b.Admit(ctx), err), r.subject()...))
}

// subject names the request's fact or claw for a log. Text that is no id may be a misplaced key.
func (r request) subject() []any {
	if !rules.IsID(r.id) {
		return nil
	}
	return []any{"id", r.id}
}

func refused(why *refusal.Error) answer { return answer{status: why.Code.Status(), body: why} }

func write(w http.ResponseWriter, r *http.Request, a answer) {
	header := w.Header()
	if why, ok := a.body.(*refusal.Error); ok && why.RetryAfter > 0 {
		header.Set("Retry-After", strconv.Itoa(int(math.Ceil(why.RetryAfter.Seconds()))))
	}
	if a.status == http.StatusUnauthorized {
		header.Set("WWW-Authenticate", "Bearer")
	}
	if a.next != "" {
		query := r.URL.Query()
		query.Set("cursor", a.next)
		header.Set("Link", "<"+r.URL.EscapedPath()+"?"+query.Encode()+`>; rel="next"`)
	}
	if a.body == nil {
		w.WriteHeader(a.status)
		return
	}
	body := jsonio.Encode(a.body)
	header.Set("Content-Type", "application/json")
	header.Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(a.status)
	_, _ = w.Write(body) // a client that has gone needs no answer
}
