package bus

import (
	"context"
	"slices"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// Offering returns a live claw that offers a capability. Every task that is asked for by its capability
// comes through here, so it first tries the claw that it found last, and reads the fleet only if that has gone.
func (rd Reader) Offering(ctx context.Context, capability string) (protocol.Claw, error) {
	if id, ok := rd.bus.offerers.Get(capability); ok {
		if claw, found, err := rd.bus.firstOffering(ctx, capability, []string{id}); found || err != nil {
			return claw, err
		}
	}
	for ids, err := range rd.bus.listedAsLive(ctx) {
		if err != nil {
			return protocol.Claw{}, err
		}
		if claw, found, err := rd.bus.firstOffering(ctx, capability, ids); found || err != nil {
			return claw, err
		}
	}
	return protocol.Claw{}, refusal.New(refusal.NotFound, "no live claw offers the capability %.60q; GET /claws lists what they offer", capability)
}

func (b *Bus) firstOffering(ctx context.Context, capability string, ids []string) (claw protocol.Claw, found bool, err error) {
	members, err := b.members(ctx, ids)
	clock := b.clock()
	for _, m := range members {
		if m.Claw.CanWork(clock) && slices.Contains(m.Claw.Filter.CapabilityOffer, capability) {
			b.offerers.Add(capability, m.Claw.ID)
			return m.Show(clock), true, nil
		}
	}
	return claw, false, err
}
