package bus

import (
	"context"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// Isolate stops a claw from taking part until Restore, and with it each later one that shares its isolation.
func (a Admin) Isolate(ctx context.Context, id string) (protocol.ClawStatus, error) {
	return a.bus.changeClaw(ctx, id, func(t *tx, c *rules.Claw) error {
		c.Isolate()
		t.SaveIsolation(c.Isolation(nil, t.Now))
		t.audit("isolate", id, map[string]string{"name": c.Name})
		return nil
	})
}

// Restore lifts a claw's isolation and forgives its errors.
func (a Admin) Restore(ctx context.Context, id string) (protocol.ClawStatus, error) {
	return a.bus.changeClaw(ctx, id, func(t *tx, c *rules.Claw) error {
		c.Restore()
		t.Remove(records.Isolations.Key(c.IsolationID()))
		t.audit("restore", id, map[string]string{"name": c.Name})
		return nil
	})
}
