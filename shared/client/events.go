package client

import (
	"context"
	"sync/atomic"
	"time"

	"factbus/shared/protocol"
)

// Reconnected is an event of the client's own: the socket was lost and is back.
// The catch-up follows it, but what else happened meanwhile has to be read from the facts.
const Reconnected protocol.EventType = "reconnected"

// eventsAhead is how many events are read before the program takes them, so that they do not hold up the answers behind them.
const eventsAhead = 128

// Events is a claw's socket. It sends heartbeats, carries the claw's writes, and reconnects for as long as it takes.
type Events struct {
	// C closes when the bus refuses the claw or its key, or the subscription ends. Err then says why.
	C <-chan protocol.Event

	client *Client
	claw   string
	stop   context.CancelFunc
	err    error
}

// Subscribe opens the claw's socket with the filter that it connected with. It lasts until ctx ends or Close.
// Once it has returned, no later fact is missed.
func (c *Claw) Subscribe(ctx context.Context) (*Events, error) {
	return c.subscription(func() protocol.Command { return protocol.Command{Action: protocol.Subscribe, OmitZero: true} }).open(ctx)
}

// Watch is Subscribe for a reader that is no claw. It hears of every change that passes the filter, and gets no catch-up.
func (c *Client) Watch(ctx context.Context, filter protocol.Filter) (*Events, error) {
	first := func() protocol.Command { return protocol.Command{Action: protocol.Subscribe, Filter: &filter} }
	return subscription{client: c, claw: protocol.Watcher, first: first, newest: new(atomic.Pointer[socket])}.open(ctx)
}

// subscription is what a socket is opened for.
type subscription struct {
	client *Client
	claw   string
	first  func() protocol.Command // on each connection
	newest *atomic.Pointer[socket]
}

func (c *Claw) subscription(first func() protocol.Command) subscription {
	return subscription{client: c.client, claw: c.ClawID, first: first, newest: &c.socket}
}

func (c subscription) dial(ctx context.Context) (*socket, error) {
	s, err := c.client.dial(ctx, c.claw, c.first())
	if err == nil {
		c.newest.Store(s)
	}
	return s, err
}

func (c subscription) open(ctx context.Context) (*Events, error) {
	first, err := retry(ctx, c.client, func() (*socket, error) { return c.dial(ctx) })
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(ctx)
	events := make(chan protocol.Event, eventsAhead)
	e := &Events{C: events, client: c.client, claw: c.claw, stop: stop}
	go func() {
		defer close(events)
		e.err = c.stayConnected(ctx, first, events)
	}()
	return e, nil
}

func (c subscription) stayConnected(ctx context.Context, s *socket, events chan<- protocol.Event) error {
	tireless := *c.client
	tireless.Patience, tireless.FirstPatience = Forever, Forever
	for {
		err := s.relay(ctx, events)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		c.client.Log.WarnContext(ctx, "the socket was lost", "error", err)
		time.Sleep(backoff.First / 2) // so that a bus which hangs up at once is not hammered
		if s, err = retry(ctx, &tireless, func() (*socket, error) { return c.dial(ctx) }); err != nil {
			return err
		}
		c.client.Log.InfoContext(ctx, "the socket is back")
		s.early = append([]protocol.Event{{Type: Reconnected}}, s.early...)
	}
}

// Next waits for an event.
func (e *Events) Next(ctx context.Context) (protocol.Event, error) {
	select {
	case event, open := <-e.C:
		if !open {
			return event, e.err
		}
		return event, nil
	case <-ctx.Done():
		return protocol.Event{}, ctx.Err()
	}
}

// Await returns a fact of the claw's own once it is resolved or dead, and shows each state before that to seen,
// which may be nil. Subscribe before publishing it. Events about other facts are dropped.
func (e *Events) Await(ctx context.Context, f *protocol.Fact, seen func(*protocol.Fact)) (*protocol.Fact, error) {
	return e.await(ctx, e.client, f, seen)
}

func (e *Events) await(ctx context.Context, as *Client, f *protocol.Fact, seen func(*protocol.Fact)) (*protocol.Fact, error) {
	if !f.State.Ended() && e.claw != protocol.Watcher && e.claw != f.SourceClawID && e.claw != f.ReplayedBy { // another claw had its idempotency key first
		return as.Ended(ctx, f.ID)
	}
	defer as.WaitFor(ctx, f.ID)()
	children := map[string]*protocol.Fact{}
	for !f.State.Ended() {
		event, err := e.Next(ctx)
		if event.Type == Reconnected {
			event.Fact, err = as.Fact(ctx, f.ID)
		}
		if err != nil {
			return nil, err
		}
		if child := event.Fact; event.Type == protocol.FactAvailable && child.ParentID == f.ID && len(children) < protocol.MaxResults {
			children[child.ID] = child
		}
		if event.Fact == nil || event.Fact.ID != f.ID || event.Fact.Version <= f.Version {
			continue
		}
		if f = event.Fact; seen != nil && !f.State.Ended() {
			seen(f)
		}
	}
	return withResults(f, children), nil
}

// withResults attaches a fact's results if all of them were heard, and are whole.
func withResults(f *protocol.Fact, heard map[string]*protocol.Fact) *protocol.Fact {
	var results []*protocol.Fact
	for _, id := range f.ResultIDs {
		if heard[id] == nil || heard[id].PayloadFile != nil {
			return f
		}
		results = append(results, heard[id])
	}
	f.Results = results
	return f
}

// Err says why C was closed. Call it only after that.
func (e *Events) Err() error { return e.err }

// Close ends the subscription.
func (e *Events) Close() { e.stop() }
