package report

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// Offering returns a live claw that offers a capability. If there is none, the refusal names some that are on offer.
func (rp Basic) Offering(ctx context.Context, capability string) (protocol.Claw, error) {
	if err := rp.guest.Key().CheckAsk(capability); err != nil {
		return protocol.Claw{}, err
	}
	for c, err := range rp.db.Offerers(ctx, capability) {
		switch {
		case err != nil:
			return protocol.Claw{}, err
		case !rp.guest.Key().HasClaw(c.Claw):
			return protocol.Claw{State: protocol.Active, Capabilities: []string{capability}}, nil
		}
		detail, err := Reporter{rp}.Claw(ctx, c.Claw.ID)
		return detail.Claw, err
	}
	const named = 20
	skills, err := rp.skills(ctx, named+1)
	if err != nil {
		return protocol.Claw{}, err
	}
	names := protocol.CapabilitiesOf(skills)
	if len(names) > named {
		names[named] = "…"
	}
	return protocol.Claw{}, refusal.New(refusal.NotFound, "no live claw offers %.60q (on offer: %s)", capability, cmp.Or(strings.Join(names, ", "), "nothing"))
}

// Skills lists what the live claws offer, sorted.
func (rp Basic) Skills(ctx context.Context) ([]protocol.Skill, error) {
	return rp.skills(ctx, protocol.MaxQueryLimit)
}

func (rp Basic) skills(ctx context.Context, most int) (skills []protocol.Skill, err error) {
	for capability := ""; len(skills) < most; {
		if capability, err = rp.offeredAfter(ctx, capability); err != nil {
			return nil, err
		}
		if capability == "" {
			break
		}
		skill, live, err := rp.Skill(ctx, capability)
		if err != nil {
			return nil, err
		}
		if live {
			skills = append(skills, skill)
		}
	}
	return skills, rp.db.Durable(ctx)
}

// offeredAfter returns the next capability that may be on offer, of those that the key may ask for, or "" if there is none.
func (rp Basic) offeredAfter(ctx context.Context, capability string) (string, error) {
	if !rp.guest.Key().IsNarrow() {
		return rp.db.OfferedAfter(ctx, capability)
	}
	for _, next := range slices.Sorted(slices.Values(rp.guest.Key().Askable())) {
		if next > capability {
			return next, nil
		}
	}
	return "", nil
}

// Skill describes a capability by the first of a few claws that has a description, and reports whether any claw offers it.
func (rp Basic) Skill(ctx context.Context, capability string) (skill protocol.Skill, live bool, _ error) {
	const few = 8
	if err := rp.guest.Key().CheckAsk(capability); err != nil {
		return skill, false, err
	}
	asked := 0
	for c, err := range rp.db.Offerers(ctx, capability) {
		if err != nil {
			return skill, false, err
		}
		skill = protocol.Skill{Capability: capability, Description: c.Claw.Description}
		if asked++; asked == few || skill.Description != "" {
			break
		}
	}
	return skill, asked > 0, nil
}
