package report

import (
	"context"
	"errors"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// Why explains what a fact waits for, and what keeps each claw from it.
func (rp Basic) Why(ctx context.Context, id string) (protocol.Why, error) {
	f, err := rp.guest.Settled(ctx, id)
	if err != nil {
		return protocol.Why{}, err
	}
	var fleet []rules.Member
	var limited *rules.Limited
	t := rp.db.BeginList(ctx)
	if len(f.WaitsFor()) > 0 {
		why := f.Why(nil, nil, t.Clock)
		if why.Questions, err = rp.guest.Questions(ctx, id); len(why.Questions) > 0 {
			why.Cause = protocol.AwaitsAnswer
		}
		return why, err
	}
	if f.IsWaiting() {
		fleet, _, err = rp.fleet(ctx, protocol.ClawStates...)
		limited = t.Limited(f.Head, t.Now)
	}
	return rp.guest.Key().NarrowWhy(f.Why(fleet, limited, t.Clock)), errors.Join(err, t.Err)
}
