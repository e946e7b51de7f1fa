// Package server is the bus on one machine: it wires a store, the operations, the routes and the sockets into one process.
package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"factbus/shared/core/bus"
	"factbus/shared/core/rules"
	"factbus/shared/host/hub"
	"factbus/shared/host/webhook"
	"factbus/shared/protocol"
	"factbus/shared/support/pause"
	"factbus/shared/transport/a2abus"
	"factbus/shared/transport/dashboard"
	"factbus/shared/transport/mcpbus"
	"factbus/shared/transport/metrics"
	"factbus/shared/transport/openapi"
	"factbus/shared/transport/rest"
)

const (
	noteEvery    = 200 * time.Millisecond
	pruneEvery   = 5 * time.Second
	notifyEvery  = 500 * time.Millisecond
	stopPatience = 10 * time.Second
)

// Config says where a server listens and what it keeps.
type Config struct {
	Listen string
	TLS    TLS
	Storage
	Policy   rules.Policy
	Webhooks map[string]string // as in bus.Config
}

// Server is a bus that has its port and its store, and is ready to Run.
type Server struct {
	URL      string
	HasKeys  bool
	FirstKey string // the admin key that this start made, if it did

	listeners []net.Listener
	store     *OpenStore
	bus       *bus.Bus
	hub       hub.Hub
	meter     *metrics.Meter
	webhooks  map[string]string
}

// Start takes the port and opens the store. On an address that is not loopback it makes sure that the bus has a key.
func Start(ctx context.Context, config Config) (_ *Server, err error) {
	s := &Server{meter: metrics.NewMeter(), webhooks: config.Webhooks}
	defer func() {
		if err != nil {
			_ = s.release() // the first error is the one to tell
		}
	}()
	secure, err := config.TLS.load()
	if err != nil {
		return nil, err
	}
	var loopback bool
	if s.listeners, loopback, err = listen(config.Listen); err != nil {
		return nil, err
	}
	if s.URL = urlOf(s.listeners[0].Addr().(*net.TCPAddr)); secure != nil {
		s.secure(secure)
	}
	if s.store, err = config.Open(ctx); err != nil {
		return nil, err
	}
	lag := s.store.Traits().IndexLag
	s.bus, err = bus.Open(ctx, bus.Config{
		Store:        s.store.Store,
		Blobs:        s.store.Blobs,
		Policy:       config.Policy,
		Webhooks:     config.Webhooks,
		Sockets:      &s.hub,
		Meter:        s.meter,
		Keyless:      loopback,
		HoldsSockets: true,
		StartAhead:   500*time.Millisecond + 2*lag,
		Restarted:    true,
		DownAfter:    5*noteEvery + 4*lag,
		SeenEvery:    2*time.Second + 4*lag,
		PollEvery:    lag,
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", config.Storage, err)
	}
	if s.HasKeys, err = s.bus.HasKeys(ctx); err != nil || s.HasKeys || loopback {
		return s, err
	}
	operator, err := s.bus.Operator().Admin()
	if err != nil {
		return nil, err
	}
	first, err := operator.CreateKey(ctx, protocol.KeyRequest{Name: "first", Role: protocol.Admin})
	s.HasKeys, s.FirstKey = true, first.Secret
	return s, err
}

// Routes describes all that a server answers. They cannot be served.
func Routes() []rest.Route { return (&Server{meter: metrics.NewMeter()}).routes() }

func (s *Server) routes() []rest.Route {
	timed := s.meter.Time(rest.Routes())
	return append(slices.Concat(timed, dashboard.Routes(), mcpbus.Routes(s.bus), a2abus.OneMachine.Routes(s.bus)),
		rest.Route{Pattern: "GET /ws/{id}", Endpoint: rest.Streaming(rest.AsGuest, s.hub.Serve(s.bus))},
		rest.Route{Pattern: "GET /admin/export", Summary: "Export all that the key manages as JSON Lines", Endpoint: rest.Streaming(rest.AsAdmin, s.export)},
		rest.Route{Pattern: "GET /admin/spaces/{id}/export", Summary: "Export one space as a bus of its own", Endpoint: rest.Streaming(rest.AsOwner, s.exportSpace)},
		openapi.Route(timed),
		metrics.Route(s.meter),
	)
}

// Run serves until ctx ends or the store fails. It then answers the requests under way, and closes the store.
func (s *Server) Run(ctx context.Context) error {
	background, stopBackground := context.WithCancel(context.WithoutCancel(ctx))
	defer stopBackground()
	feed, err := s.store.Changes(background)
	if err != nil {
		return errors.Join(err, s.release())
	}
	var followUps sync.WaitGroup
	followUps.Go(func() { s.bus.Follow(background, feed) })
	followUps.Go(func() { s.repeat(background, noteEvery, "the bus could not note that it runs", s.bus.NoteRunning) })
	followUps.Go(func() {
		s.repeat(background, 200*time.Millisecond+s.store.Traits().IndexLag/2, "a sweep failed", s.bus.Sweep)
	})
	followUps.Go(func() { s.repeat(background, pruneEvery, "old facts could not be removed", s.bus.Prune) })
	for space := range s.webhooks { // each apart, so that one which hangs holds up no other
		notify := func(ctx context.Context) error { return s.bus.Notify(ctx, space, webhook.Post) }
		followUps.Go(func() { s.repeat(background, notifyEvery, "notifications could not be read", notify) })
	}

	web := &http.Server{
		Handler:           rest.Handler(s.bus, s.routes()),
		ReadHeaderTimeout: 10 * time.Second,

		ReadTimeout:    time.Minute, // package rest sets its own for a body that it reads
		IdleTimeout:    2 * time.Minute,
		MaxHeaderBytes: 64 << 10,
		ErrorLog:       slog.NewLogLogger(s.bus.Log().Handler(), slog.LevelWarn),
	}
	broken := make(chan error, len(s.listeners))
	for _, listener := range s.listeners {
		go func() { broken <- web.Serve(listener) }()
	}
	select {
	case <-ctx.Done():
	case <-s.store.Failed: // work under way may be stuck in the store for good
		s.bus.EndWaits()
		briefly, cancel := context.WithTimeout(background, time.Second)
		defer cancel()
		_ = web.Shutdown(briefly) // the store's failure is the one to tell
		return s.release()
	case err = <-broken:
	}

	patience, cancel := context.WithTimeout(background, stopPatience)
	defer cancel()
	s.bus.EndWaits()
	if web.Shutdown(patience) != nil {
		err = errors.Join(err, web.Close())
	}
	s.hub.Stop()
	stopBackground()
	followUps.Wait()
	return errors.Join(err, s.release())
}

func (s *Server) repeat(ctx context.Context, every time.Duration, failure string, followUp func(context.Context) error) {
	for wait := every; pause.For(ctx, wait) == nil; {
		wait = every
		if err := followUp(ctx); err != nil {
			s.bus.Report(ctx, failure, err)
			wait += 2 * time.Second // so that a store which is away does not flood the log
		}
	}
}

func (s *Server) release() error {
	for _, listener := range s.listeners {
		_ = listener.Close() // Shutdown may have closed it already
	}
	if s.store == nil {
		return nil
	}
	return s.store.Close()
}
