package bus

import (
	"context"

	"factbus/shared/core/plugin"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

const tokenLength = 32

// Connect registers a claw.
func (a Agent) Connect(ctx context.Context, r protocol.ConnectRequest) (protocol.Connection, error) {
	if r.Lasting {
		return a.lasting(ctx, r, nil)
	}
	id, token := rules.NewID(), rules.RandomText(tokenLength)
	var ofPlugin *plugin.Claw
	if plugin.Sent(r) {
		id, ofPlugin = plugin.MarkID(id), plugin.NewClaw(a.identity.KeyID, r)
	}
	return transact(ctx, a.bus, func(t *tx) (protocol.Connection, error) {
		c, err := rules.NewClaw(r, id, token, t.Now)
		if err != nil {
			return protocol.Connection{}, err
		}
		if t.Claw(id) == nil { // else an earlier attempt got through, and its answer was lost
			c.KeyID, c.Plugin = a.identity.KeyID, ofPlugin
			c.Touch(t.config.SeenEvery, t.Now)
			t.Register(c)
		}
		return t.connection(c, token), nil
	})
}

func (t *tx) connection(c *rules.Claw, token string) protocol.Connection {
	return protocol.Connection{ClawID: c.ID, Name: c.Name, State: c.Status(t.Clock).State, Reliability: c.Reliability(t.Now), Token: token}
}

// Heartbeat notes that a claw is alive. The plugin sends no token with it.
func (a Agent) Heartbeat(ctx context.Context, id string) (protocol.ClawStatus, error) {
	return a.bus.changeClaw(ctx, id, func(t *tx, c *rules.Claw) error {
		c.Fresh = 0 // a claw that asks expects to see last_heartbeat move
		c.Touch(t.config.SeenEvery, t.Now)
		return c.CheckKey(a.identity.KeyID)
	})
}

func (b *Bus) changeClaw(ctx context.Context, id string, change func(*tx, *rules.Claw) error) (protocol.ClawStatus, error) {
	return transact(ctx, b, func(t *tx) (protocol.ClawStatus, error) {
		c, err := t.Registered(id)
		if err != nil {
			return protocol.ClawStatus{}, err
		}
		if err := change(t, c); err != nil {
			return protocol.ClawStatus{}, err
		}
		t.SaveClaw(c)
		return c.Status(t.Clock), nil
	})
}
