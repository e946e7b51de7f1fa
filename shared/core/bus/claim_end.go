package bus

import (
	"context"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// Release hands a claim back.
func (a Agent) Release(ctx context.Context, id string, r protocol.Hold) (protocol.Receipt, error) {
	return a.bus.work(ctx, r.Credentials, id, "release", func(t *tx, _ *rules.Claw, h *rules.Head) error {
		return h.Release(r, t.Now)
	})
}

// Renew extends a claim, and may report progress.
func (a Agent) Renew(ctx context.Context, id string, r protocol.RenewRequest) (protocol.Receipt, error) {
	if err := rules.CheckLease(r.LeaseSeconds); err != nil {
		return protocol.Receipt{}, err
	}
	return a.bus.work(ctx, r.Credentials, id, "", func(t *tx, _ *rules.Claw, h *rules.Head) error {
		return h.Renew(r, t.Now)
	})
}

// Fail ends a claim with an error.
func (a Agent) Fail(ctx context.Context, id string, r protocol.FailRequest) (protocol.Receipt, error) {
	if err := rules.CheckFail(r); err != nil {
		return protocol.Receipt{}, err
	}
	var rest float64
	receipt, err := a.bus.work(ctx, r.Credentials, id, "fail", func(t *tx, claw *rules.Claw, h *rules.Head) error {
		err := h.Fail(r, t.Slots(claw.ID), t.Now)
		rest = t.Slots(claw.ID).RestLeft(t.Now).Seconds()
		return err
	})
	receipt.RestSeconds = rest
	return receipt, err
}
