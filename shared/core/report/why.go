package report

import (
	"context"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// Why explains what a fact waits for, and what keeps each claw from it.
func (rp Reporter) Why(ctx context.Context, id string) (protocol.Why, error) {
	f, err := rp.reader.Settled(ctx, id)
	if err != nil {
		return protocol.Why{}, err
	}
	var fleet []rules.Member
	if f.IsWaiting() {
		fleet, _, err = rp.fleet(ctx, protocol.ClawStates...)
	}
	return f.Why(fleet, rp.db.Clock()), err
}
