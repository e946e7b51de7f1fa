package bus

import (
	"context"

	"factbus/shared/core/plugin"
	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

const tokenLength = 32

// Connect registers a claw.
func (c Caller) Connect(ctx context.Context, r protocol.ConnectRequest) (protocol.Connection, error) {
	if r.Lasting {
		return c.lasting(ctx, r, nil)
	}
	id, token := rules.NewID(), rules.RandomText(tokenLength)
	var ofPlugin *plugin.Claw
	if plugin.Sent(r) {
		id, ofPlugin = plugin.MarkID(id), plugin.NewClaw(c.bus.key.ID, r)
	}
	return transact(ctx, c.bus, func(t *tx) (protocol.Connection, error) {
		claw, err := rules.NewClaw(r, t.key, id, token, t.Now)
		if err != nil {
			return protocol.Connection{}, err
		}
		t.Fetch(records.Claws.Key(id), records.Isolations.Key(claw.IsolationID()))
		if t.Claw(id) == nil { // else an earlier attempt got through, and its answer was lost
			claw.Plugin = ofPlugin
			t.register(claw)
		}
		return t.connection(claw, token), nil
	})
}

func (t *tx) register(claw *rules.Claw) {
	claw.Inherit(t.Isolation(claw))
	claw.Touch(t.config.SeenEvery, t.Now)
	t.Register(claw)
}

func (t *tx) connection(claw *rules.Claw, token string) protocol.Connection {
	return protocol.Connection{ClawID: claw.ID, Name: claw.Name, State: claw.Status(t.Clock).State, Reliability: claw.Reliability(t.Now), Token: token}
}

// Heartbeat notes that a claw is alive. The plugin sends no token with it.
func (c Caller) Heartbeat(ctx context.Context, id string) (protocol.ClawStatus, error) {
	return c.bus.changeClaw(ctx, id, func(t *tx, claw *rules.Claw) error {
		claw.Fresh = 0 // a claw that asks expects to see last_heartbeat move
		claw.Touch(t.config.SeenEvery, t.Now)
		return claw.CheckKey(t.key.ID)
	})
}

func (b *Bus) changeClaw(ctx context.Context, id string, change func(*tx, *rules.Claw) error) (protocol.ClawStatus, error) {
	return transact(ctx, b, func(t *tx) (protocol.ClawStatus, error) {
		claw, err := t.registered(id)
		if err != nil {
			return protocol.ClawStatus{}, err
		}
		if err := change(t, claw); err != nil {
			return protocol.ClawStatus{}, err
		}
		t.SaveClaw(claw)
		return claw.Status(t.Clock), nil
	})
}
