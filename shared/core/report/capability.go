package report

import (
	"context"
	"slices"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// Offering returns a live claw that offers a capability.
func (rp Reporter) Offering(ctx context.Context, capability string) (protocol.Claw, error) {
	for ids, err := range rp.listedAsLive(ctx) {
		if err != nil {
			return protocol.Claw{}, err
		}
		if claw, found, err := rp.firstOffering(ctx, capability, ids); found || err != nil {
			return claw, err
		}
	}
	return protocol.Claw{}, refusal.New(refusal.NotFound, "no live claw offers the capability %.60q; GET /claws lists what they offer", capability)
}

func (rp Reporter) firstOffering(ctx context.Context, capability string, ids []string) (claw protocol.Claw, found bool, err error) {
	members, err := rp.members(ctx, ids)
	clock := rp.db.Clock()
	for _, m := range members {
		if m.Claw.CanWork(clock) && slices.Contains(m.Claw.Filter.CapabilityOffer, capability) {

			return m.Show(clock), true, nil
		}
	}
	return claw, false, err
}
