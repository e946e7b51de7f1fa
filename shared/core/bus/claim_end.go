package bus

import (
	"context"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// Release hands a claim back.
func (wk Worker) Release(ctx context.Context, id string, r protocol.Hold) (protocol.Receipt, error) {
	return wk.bus.work(ctx, r.Credentials, id, "release", ending(r, func(t *tx, _ *rules.Claw, h *rules.Head) error {
		return h.Release(r, t.Now)
	}))
}

// Renew extends a claim, and may report progress and add to the task's stream.
func (wk Worker) Renew(ctx context.Context, id string, r protocol.RenewRequest) (protocol.Receipt, error) {
	if err := rules.CheckRenew(r); err != nil {
		return protocol.Receipt{}, err
	}
	return wk.bus.work(ctx, r.Credentials, id, "", func(t *tx, _ *rules.Claw, h *rules.Head) error {
		piece, err := h.Renew(r, t.Now)
		if piece != nil {
			t.PutPiece(h, piece)
		}
		return err
	})
}

// Fail ends a claim with an error.
func (wk Worker) Fail(ctx context.Context, id string, r protocol.FailRequest) (protocol.Receipt, error) {
	if err := rules.CheckFail(r); err != nil {
		return protocol.Receipt{}, err
	}
	var rest float64
	receipt, err := wk.bus.work(ctx, r.Credentials, id, "fail", ending(r.Hold, func(t *tx, claw *rules.Claw, h *rules.Head) error {
		err := h.Fail(r, t.Slots(claw.ID), t.Now)
		rest = t.Slots(claw.ID).RestLeft(t.Now).Seconds()
		return err
	}))
	receipt.RestSeconds = rest
	return receipt, err
}
