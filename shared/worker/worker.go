// Package worker is the loop that makes a Handler a worker. It waits on a socket for the tasks that the bus assigns to it,
// keeps each claim while the handler runs, and reports the outcome. It knows nothing of what handlers do.
package worker

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"time"

	"factbus/shared/client"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/crew"
)

// DefaultLease is how long, at most, the task of a worker that was killed waits for another.
const DefaultLease = 30 * time.Second

// Config says what a worker takes, and how. Name and one interest of the Filter are required.
type Config struct {
	Name, Description string
	// Filter picks among exclusive facts. Unless it names kinds it takes tasks, and so no results.
	Filter      protocol.Filter
	Concurrency int           // 1 if zero
	Timeout     time.Duration // for one task, less the time in which it waits; zero for none
	Lease       time.Duration // DefaultLease if zero. It is renewed three times within its length.

	Price Price // of the usage that a handler reports without a cost
	// Grace is how long running tasks may go on once the worker is told to stop. Closing Hurry cuts it short.
	Grace time.Duration
	Hurry <-chan struct{}

	Log *slog.Logger // slog.Default() if nil
}

type worker struct {
	Config
	bus     *client.Client
	handler Handler

	claw        *client.Claw
	assignments *client.Assignments
	jobs        *jobs
	running     crew.Crew
	stopping    <-chan struct{}
}

// Run works until ctx ends, and then finishes or hands back its tasks. It waits out a bus that is away,
// and returns an error only if the bus refuses the worker.
func Run(ctx context.Context, bus *client.Client, config Config, handler Handler) (err error) {
	serving, stopServing := context.WithCancel(ctx)
	defer stopServing()
	w := newWorker(*bus, config, handler, serving.Done())
	w.claw, err = w.bus.Connect(ctx, protocol.ConnectRequest{Name: w.Name, Description: w.Description, MaxClaims: &w.Concurrency, Filter: w.Filter})
	if err != nil {
		return unlessStopped(ctx, err)
	}
	defer w.leave(ctx)

	// The socket and the reports outlast ctx, so that the tasks that are finishing hear of a cancel, and are resolved.
	lasting, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	subscribed := context.AfterFunc(ctx, giveUp)
	w.assignments, err = w.claw.Work(lasting, w.Lease)
	if subscribed(); err != nil {
		return unlessStopped(ctx, err)
	}
	w.Log.Info("ready for work", "claw", w.claw.ClawID, "name", w.Name, "bus", w.bus.URL())
	if w.claw.Isolated {
		w.Log.Warn("this worker was isolated before it started, so it gets no tasks until it is restored", "claw", w.claw.ClawID)
	}
	err = w.serve(lasting)
	stopServing()
	w.finish(lasting, giveUp)
	return unlessStopped(ctx, err)
}

func newWorker(bus client.Client, config Config, handler Handler, stopping <-chan struct{}) *worker {
	config.Concurrency = cmp.Or(config.Concurrency, 1)
	config.Lease = cmp.Or(config.Lease, DefaultLease)
	config.Log = cmp.Or(config.Log, slog.Default())
	config.Filter.Modes = []protocol.Mode{protocol.Exclusive}
	if len(config.Filter.Kinds) == 0 {
		config.Filter.Kinds = []protocol.Kind{protocol.Request, protocol.Observation}
	}
	bus.Patience, bus.FirstPatience, bus.Log = client.Forever, client.Forever, config.Log
	return &worker{Config: config, bus: &bus, handler: handler, jobs: newJobs(), stopping: stopping}
}

func (w *worker) isStopping() bool {
	select {
	case <-w.stopping:
		return true
	default:
		return false
	}
}

// serve starts what is assigned, until the worker is stopped or the bus refuses it.
func (w *worker) serve(ctx context.Context) error {
	for {
		select {
		case event, open := <-w.assignments.C:
			if !open {
				return w.assignments.Err()
			}
			if event.Type == protocol.FactAssigned {
				w.start(ctx, &protocol.Assignment{Fact: event.Fact, StartAfterSeconds: event.StartAfterSeconds, Borrowed: event.Borrowed})
			} else if event.Fact != nil {
				w.jobs.stopLost(event.Fact)
			}
		case <-w.stopping:
			return nil
		}
	}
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
func (w *worker) finish(ctx context.Context, giveUp func()) {
	const lastChance = 5 * time.Second // for a report, when the bus is not there to take it
	w.assignments.Stop()
	tasks := 0
	if w.jobs.each(func(*job) { tasks++ }); tasks > 0 {
		w.Log.Info("stopping: tasks that do not finish in time are handed back", "tasks", tasks, "within", w.Grace)
	}
	finished := w.running.Stop()
	for incoming, graceOver, hurry := w.assignments.C, time.After(w.Grace), w.Hurry; ; {
		select {
		case <-finished:
			return
		case event, open := <-incoming:
			switch {
			case !open:
				incoming = nil
			case event.Type == protocol.FactAssigned:
				if handBack := w.accept(ctx, &protocol.Assignment{Fact: event.Fact}); handBack != nil {
					go handBack()
				}
			case event.Fact != nil:
				w.jobs.stopLost(event.Fact)
			}
		case <-hurry:
			graceOver, hurry = time.After(0), nil
		case <-graceOver:
			w.jobs.each(func(j *job) { j.stop(ErrHandedBack) })
			time.AfterFunc(lastChance, giveUp)
		}
	}
}

// leave retires the worker's claw, which hands back whatever it still holds.
func (w *worker) leave(ctx context.Context) {
	if err := w.claw.Disconnect(ctx); err != nil {
		w.Log.Warn("could not sign off, so any claims will lapse", "error", err)
	}
}
