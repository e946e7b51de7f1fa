package rest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"factbus/shared/core/bus"
	"factbus/shared/core/plugin"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/jsonio"
)

// Handler serves the routes, each also under /k/{key}, because the plugin can send no header.
func Handler(b *bus.Bus, routes []Route) http.Handler {
	mux, memory := http.NewServeMux(), new(budget)
	for _, route := range routes {
		method, path, _ := strings.Cut(route.Pattern, " ")
		serve := func(w http.ResponseWriter, r *http.Request) {
			transfer, r := memory.begin(w, r)
			defer transfer.end()
			route.serve(b, transfer, r)
		}
		mux.HandleFunc(route.Pattern, serve)
		mux.HandleFunc(method+" "+plugin.KeyInPath+path, serve)
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		transfer, r := memory.begin(w, r)
		defer transfer.end()
		// The path is not repeated, since it may hold a key.
		write(transfer, r, refused(refusal.New(refusal.NotFound, "there is no %.20s route at this path; check the method and the bus's URL", r.Method)))
	})
	return mux
}

// serve checks the key before anything else, so that a stranger's request costs nothing and learns nothing.
func (route Route) serve(b *bus.Bus, w *transfer, r *http.Request) {
	start, in := time.Now(), request{id: r.PathValue("id"), bus: b}
	ctx := r.Context()
	who, err := b.Authorize(ctx, ProofOf(r), route.Needs)
	if err == nil && route.large {
		err = w.reserve(protocol.MaxPageBytes)
	}
	var out answer
	switch {
	case err != nil:
	case route.stream != nil:
		if err = route.stream(who, w, r); err == nil {
			return
		}
	default:
		if err = in.read(w, r); err == nil {
			out = route.run(ctx, who, in)
		}
	}
	if err != nil {
		out = in.failure(ctx, err)
	}
	status := out.status // so that out is not kept while a slow client reads
	write(w, r, out)
	if route.Answered != nil {
		route.Answered(status, time.Since(start))
	}
}

func (in *request) read(w http.ResponseWriter, r *http.Request) (err error) {
	if r.URL.RawQuery != "" {
		if in.query, err = url.ParseQuery(r.URL.RawQuery); err != nil {
			return refusal.New(refusal.Invalid, "the query string cannot be read (%.100v); percent-encode its values", err)
		}
	}
	in.body, err = ReadBody(w, r, protocol.MaxRequestBytes)
	return err
}

// ReadBody reads a request's body, up to a limit of some MiB.
func ReadBody(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	limited := http.MaxBytesReader(w, r.Body, limit)
	// The length is only the client's word, so it is believed only once the body is well under way.
	length := int(min(max(r.ContentLength, 0), limit))
	body := bytes.NewBuffer(make([]byte, 0, min(length, 2*step)+bytes.MinRead))
	read, err := body.ReadFrom(io.LimitReader(limited, 2*step))
	if read == 2*step && err == nil {
		body.Grow(max(length-body.Len(), 0) + bytes.MinRead)
		_, err = body.ReadFrom(limited)
	}
	switch _, tooLarge := errors.AsType[*http.MaxBytesError](err); {
	case tooLarge:
		return nil, refusal.New(refusal.TooLarge, "the request is over the limit of %d MiB; send less at once, or upload the data as a file", limit>>20)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, refusal.New(refusal.Unavailable, "the request's body came too slowly; send it again").After(time.Second)
	case err != nil:
		return nil, refusal.New(refusal.NotJSON, "the request's body was cut short; send it again")
	}
	return body.Bytes(), nil
}

// run calls the endpoint, and makes an answer of whatever comes of it.
func (e Endpoint) run(ctx context.Context, who bus.Principal, r request) (out answer) {
	defer func() {
		if cause := recover(); cause != nil {
			r.bus.Log().ErrorContext(ctx, "a request panicked", "error", fmt.Sprint(cause), "stack", string(debug.Stack()))
			out = refused(refusal.New(refusal.Internal, "the bus met a fault of its own, and has logged it"))
		}
	}()
	out, err := e.call(ctx, who, r)
	if err != nil {
		return r.failure(ctx, err)
	}
	return out
}

func (in *request) failure(ctx context.Context, err error) answer {
	return refused(in.bus.Refuse(ctx, "a request", err, in.subject()...))
}

// subject names the request's fact or claw for a log. Text that is no id may be a misplaced key.
func (in *request) subject() []any {
	if !protocol.IsID(in.id) {
		return nil
	}
	return []any{"id", in.id}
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
