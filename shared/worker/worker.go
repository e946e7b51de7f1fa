// Package worker is the loop that makes a Handler a worker. It waits on a socket, claims a task before the handler
// sees it, keeps the claim while the handler runs, and reports the outcome. It knows nothing of what handlers do.
package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"factbus/shared/client"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// DefaultLease is how long, at most, the task of a worker that was killed waits for another.
const DefaultLease = 30 * time.Second

// Config says what a worker takes, and how. Name and one interest of the Filter are required.
type Config struct {
	Name, Description string
	// Filter picks among exclusive facts. Unless it names kinds it takes tasks, and so no results.
	Filter      protocol.Filter
	Concurrency int           // 1 if zero
	Timeout     time.Duration // for one task; zero for none
	Lease       time.Duration // DefaultLease if zero. It is renewed three times within its length.

	// Grace is how long running tasks may go on once the worker is told to stop. Closing Hurry cuts it short.
	Grace time.Duration
	Hurry <-chan struct{}

	Log *slog.Logger // slog.Default() if nil
}

type worker struct {
	Config
	bus     *client.Client
	handler Handler
	filter  rules.Filter

	claw *client.Claw
	jobs map[*job]struct{}
	done chan *job

	// These serve lend.
	spare      *client.Claw
	stallCheck <-chan time.Time
	stallPause time.Duration
}

// Run works until ctx ends, and then finishes or hands back its tasks. It waits out a bus that is away,
// and returns an error only if the bus refuses the worker.
func Run(ctx context.Context, bus *client.Client, config Config, handler Handler) error {
	w, err := newWorker(*bus, config, handler)
	if err != nil {
		return err
	}
	w.claw, err = w.bus.Connect(ctx, protocol.ConnectRequest{Name: w.Name, Description: w.Description, MaxClaims: &w.Concurrency, Filter: w.Filter})
	if err != nil {
		return unlessStopped(ctx, err)
	}
	defer w.leave(ctx)

	// The socket outlasts ctx, so that a cancel still reaches the tasks that are finishing.
	listening, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	defer hangUp()
	subscribed := context.AfterFunc(ctx, hangUp)
	events, err := w.claw.Subscribe(listening)
	if subscribed(); err != nil {
		return unlessStopped(ctx, err)
	}
	w.Log.Info("ready for work", "claw", w.claw.ClawID, "name", w.Name, "bus", w.bus.URL())
	err = w.serve(ctx, events)
	w.finish(events)
	return unlessStopped(ctx, err)
}

func newWorker(bus client.Client, config Config, handler Handler) (*worker, error) {
	config.Concurrency = cmp.Or(config.Concurrency, 1)
	config.Lease = cmp.Or(config.Lease, DefaultLease)
	config.Log = cmp.Or(config.Log, slog.Default())
	config.Filter.Modes = []protocol.Mode{protocol.Exclusive}
	if len(config.Filter.Kinds) == 0 {
		config.Filter.Kinds = []protocol.Kind{protocol.Request, protocol.Observation}
	}
	filter, err := rules.CheckFilter(config.Filter)
	if err == nil && filter.IsObserver() {
		err = errors.New("a worker needs a capability, a domain or a type pattern, or it would take everybody's tasks")
	}
	bus.Patience, bus.FirstPatience, bus.Log = client.Forever, client.Forever, config.Log
	w := &worker{Config: config, bus: &bus, handler: handler, filter: filter, jobs: map[*job]struct{}{}, done: make(chan *job)}
	return w, cmp.Or(err, rules.CheckLease(new(config.Lease.Seconds())))
}

func unlessStopped(ctx context.Context, err error) error {
	switch {
	case ctx.Err() != nil:
		return nil
	case refusal.CodeOf(err) == refusal.BadToken || refusal.CodeOf(err) == refusal.NotFound:
		return fmt.Errorf("the bus no longer knows this worker, so start it again: %w", err)
	}
	return err
}

// finish waits for the running tasks, and stops those that outlast the grace.
func (w *worker) finish(events *client.Events) {
	if len(w.jobs) > 0 {
		w.Log.Info("stopping: tasks that do not finish in time are handed back", "tasks", len(w.jobs), "within", w.Grace)
	}
	incoming, graceOver, hurry := events.C, time.After(w.Grace), w.Hurry
	for len(w.jobs) > 0 {
		select {
		case j := <-w.done:
			delete(w.jobs, j)
		case event, open := <-incoming:
			if w.stopLost(event.Fact); !open {
				incoming = nil
			}
		case <-hurry:
			graceOver, hurry = time.After(0), nil
		case <-graceOver:
			for j := range w.jobs {
				j.abandon()
			}
		}
	}
}

// leave retires the worker's claws, which hands back whatever they still hold.
func (w *worker) leave(ctx context.Context) {
	for _, claw := range []*client.Claw{w.claw, w.spare} {
		if claw == nil {
			continue
		}
		if err := claw.Disconnect(ctx); err != nil {
			w.Log.Warn("could not sign off, so any claims will lapse", "error", err)
		}
	}
}
