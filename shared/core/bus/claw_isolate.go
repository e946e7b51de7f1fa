package bus

import (
	"context"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// Isolate stops a claw from taking part until Restore.
func (a Admin) Isolate(ctx context.Context, id string) (protocol.ClawStatus, error) {
	return a.bus.changeClaw(ctx, id, func(_ *tx, c *rules.Claw) error { c.Isolate(); return nil })
}

// Restore lifts a claw's isolation and forgives its errors.
func (a Admin) Restore(ctx context.Context, id string) (protocol.ClawStatus, error) {
	return a.bus.changeClaw(ctx, id, func(_ *tx, c *rules.Claw) error { c.Restore(); return nil })
}
