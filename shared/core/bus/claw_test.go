package bus_test

import (
	"factbus/shared/core/audience"
	"factbus/shared/core/bus"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// A claw acts in a world.
type claw struct {
	protocol.Credentials
	w       *world
	session bus.Session
	beating bool
}

func (w *world) connect(slots int, types ...string) *claw {
	return w.connectWith(slots, protocol.Filter{TypePatterns: types})
}

func (w *world) connectWith(slots int, filter protocol.Filter) *claw {
	connection := must(w.Connect(w.ctx, protocol.ConnectRequest{Name: "claw", MaxClaims: &slots, Filter: filter}))
	c := &claw{Credentials: protocol.Credentials{ClawID: connection.ClawID, Token: connection.Token}, w: w}
	w.claws = append(w.claws, c)
	return c
}

// subscribe opens a socket, and leaves the catch-up to the caller.
func (c *claw) subscribe() *audience.Subscriber {
	c.session, c.beating = must(c.w.OpenSession(c.w.ctx, rules.NewID(), c.ClawID)), true
	return must(c.w.Hear(c.w.ctx, c.session, []byte(`{"action":"subscribe"}`)))
}

func (c *claw) listening() *claw {
	c.subscribe()
	return c
}

func (c *claw) events(eventType protocol.EventType) []protocol.Event {
	c.w.settle()
	return c.w.inbox.take(c.session.Socket, eventType)
}

// heard returns the facts of the events of one type that came since it was last asked.
func (c *claw) heard(eventType protocol.EventType) (ids []string) {
	for _, event := range c.events(eventType) {
		ids = append(ids, event.Fact.ID)
	}
	return ids
}

func (c *claw) tryPublish(d protocol.Draft) (*protocol.Fact, error) {
	fact, _, err := c.w.Publish(c.w.ctx, protocol.PublishRequest{Draft: d, SourceClawID: c.ClawID, Token: c.Token})
	return fact, err
}

func (c *claw) publish(d protocol.Draft) string { return must(c.tryPublish(d)).ID }

func (c *claw) task() string { return c.publish(protocol.Draft{Type: "task", Kind: protocol.Request}) }

func errorOf[T any](_ T, err error) error { return err }

func (c *claw) hold() protocol.Hold { return protocol.Hold{Credentials: c.Credentials} }

func (c *claw) claim(id string) error {
	return errorOf(c.w.Claim(c.w.ctx, id, protocol.ClaimRequest{Credentials: c.Credentials}))
}

func (c *claw) claimFor(id string, seconds float64) error {
	return errorOf(c.w.Claim(c.w.ctx, id, protocol.ClaimRequest{Credentials: c.Credentials, LeaseSeconds: &seconds}))
}

func (c *claw) release(id string) error { return errorOf(c.w.Release(c.w.ctx, id, c.hold())) }

func (c *claw) renew(id, progress string) error {
	return errorOf(c.w.Renew(c.w.ctx, id, protocol.RenewRequest{Hold: c.hold(), Progress: progress}))
}

func (c *claw) fail(id string) error {
	return errorOf(c.w.Fail(c.w.ctx, id, protocol.FailRequest{Hold: c.hold(), Error: "it broke"}))
}

func (c *claw) resolve(id string, results ...protocol.Draft) error {
	return errorOf(c.w.Resolve(c.w.ctx, id, protocol.ResolveRequest{Hold: c.hold(), Results: results}))
}

func (c *claw) finish(id string, results ...protocol.Draft) {
	c.w.t.Helper()
	c.w.ok(c.claim(id))
	c.w.ok(c.resolve(id, results...))
}

func (c *claw) cancel(id string) error { return errorOf(c.w.Cancel(c.w.ctx, id, c.Credentials)) }

func (c *claw) contradict(id string) error {
	return errorOf(c.w.Contradict(c.w.ctx, id, c.Credentials))
}

func (c *claw) shown() protocol.Claw {
	return must(c.w.Claw(c.w.ctx, c.ClawID)).Claw
}
