package client

import (
	"context"
	"sync/atomic"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
)

// Assignments is a worker's socket. Its events are the tasks that the bus has claimed for it, and the deaths of those that it holds.
type Assignments struct {
	*Events
	claw    *Claw
	stopped atomic.Bool
}

// Work is Subscribe for a worker. Each assignment comes with the lease; zero asks for the bus's default.
func (c *Claw) Work(ctx context.Context, lease time.Duration) (_ *Assignments, err error) {
	a := &Assignments{claw: c}
	a.Events, err = c.subscription(func() protocol.Command {
		if a.stopped.Load() {
			return protocol.Command{Action: protocol.Subscribe}
		}
		return protocol.Command{Action: protocol.Work, Token: c.Token, LeaseSeconds: c.claimRequest(lease).LeaseSeconds}
	}).open(ctx)
	return a, err
}

// Ready tells the bus that a rest is over.
func (a *Assignments) Ready() { a.tell(protocol.Ready) }

// Stop asks for no more assignments. One may still be on its way.
func (a *Assignments) Stop() {
	a.stopped.Store(true)
	a.tell(protocol.StopWork)
}

// tell needs no second try, since the next connection's first command does the same.
func (a *Assignments) tell(action string) {
	_ = a.claw.socket.Load().send(jsonio.Encode(protocol.Command{Action: action, Token: a.claw.Token}))
}
