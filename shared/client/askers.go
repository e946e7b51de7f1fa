package client

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"factbus/shared/protocol"
)

// keepAskerFor is how long an idle asker stays for the next call, which then costs no claw and no socket.
const keepAskerFor = 5 * time.Second

// An asker is a claw and its socket, which one call of Ask has to itself.
type asker struct {
	claw   *Claw
	events *Events
	end    context.CancelFunc
	idle   *time.Timer
}

type askers struct {
	mu   sync.Mutex
	idle []*asker
}

// withAsker keeps the asker only if do succeeds. The claw that do gets makes its requests as c does.
func (c *Client) withAsker(ctx context.Context, do func(*Claw, *Events) error) (err error) {
	a := c.askers.take()
	if a == nil {
		if a, err = c.newAsker(ctx); err != nil {
			return err
		}
	}
	claw := c.Resume(a.claw.Name, a.claw.Credentials)
	claw.socket.Store(a.claw.socket.Load())
	if err = do(claw, a.events); err != nil {
		a.close()
		return err
	}
	c.askers.keep(a)
	return nil
}

func (c *Client) newAsker(ctx context.Context) (a *asker, err error) {
	a = new(asker)
	// It waits for each task before it asks for the next, so it needs no rate limit.
	if a.claw, err = c.For("").Connect(ctx, protocol.ConnectRequest{Name: "asker " + rand.Text()[:8], Filter: OwnFactsOnly(), SelfPaced: true}); err != nil {
		return nil, err
	}
	life, end := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, end)()
	a.end = end
	if a.events, err = a.claw.Subscribe(life); err != nil {
		a.close()
	}
	return a, err
}

func (a *asker) close() {
	a.end()
	_ = a.claw.Disconnect(context.Background()) // a claw that is left behind retires by itself
}

func (all *askers) take() *asker {
	all.mu.Lock()
	defer all.mu.Unlock()
	for len(all.idle) > 0 {
		a := all.idle[len(all.idle)-1]
		if all.idle = all.idle[:len(all.idle)-1]; a.idle.Stop() {
			return a
		}
	}
	return nil
}

func (all *askers) keep(a *asker) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.idle = append(all.idle, a)
	a.idle = time.AfterFunc(keepAskerFor, func() {
		a.close()
		all.mu.Lock()
		defer all.mu.Unlock()
		all.idle = slices.DeleteFunc(all.idle, func(other *asker) bool { return other == a })
	})
}
