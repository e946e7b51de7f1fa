package bus

import (
	"cmp"
	"context"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// Disconnect retires a claw and hands back its claims.
func (c Caller) Disconnect(ctx context.Context, who protocol.Credentials) (protocol.ClawStatus, error) {
	status, err := transact(ctx, c.bus, func(t *tx) (protocol.ClawStatus, error) {
		claw, err := t.authenticate(who)
		if err != nil {
			return protocol.ClawStatus{}, err
		}
		claw.Retired = true
		t.SaveClaw(claw)
		return claw.Status(t.Clock), nil
	})
	if err != nil {
		return status, err
	}
	return status, c.bus.removeClaw(ctx, who.ClawID)
}

// removeClaw releases what a retired claw holds, which may be more than one commit takes, and then deletes it.
// If it is cut short, the sweeper finishes.
func (b *Bus) removeClaw(ctx context.Context, id string) error {
	const releasesAtOnce = 20
	b.lineup.Remove(id)
	for {
		gone, err := transact(ctx, b, func(t *tx) (bool, error) {
			s := t.Slots(id)
			if s == nil {
				return true, nil
			}
			if s.Held.Len() == 0 {
				t.RemoveClaw(cmp.Or(t.Claw(id), &rules.Claw{ID: id}))
				return true, nil
			}
			for _, h := range t.Heads(s.Held.First(releasesAtOnce)) {
				// A head read after another commit may have moved on. The slots have then too, and the next round sees it.
				if h != nil && h.Release(protocol.Hold{Credentials: protocol.Credentials{ClawID: id}}, t.Now) == nil {
					t.SaveHead(h)
				}
			}
			return false, nil
		})
		if gone || err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
}
