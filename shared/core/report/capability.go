package report

import (
	"cmp"
	"context"
	"strings"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// Offering returns a live claw that offers a capability. If there is none, the refusal names some that are on offer.
func (rp Reporter) Offering(ctx context.Context, capability string) (protocol.Claw, error) {
	for c, err := range rp.db.Offerers(ctx, capability) {
		if err != nil {
			return protocol.Claw{}, err
		}
		detail, err := rp.Claw(ctx, c.Claw.ID)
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
func (rp Reporter) Skills(ctx context.Context) ([]protocol.Skill, error) {
	return rp.skills(ctx, protocol.MaxQueryLimit)
}

func (rp Reporter) skills(ctx context.Context, most int) (skills []protocol.Skill, err error) {
	for capability := ""; len(skills) < most; {
		if capability, err = rp.db.OfferedAfter(ctx, capability); err != nil {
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

// Skill describes a capability by the first of a few claws that has a description, and reports whether any claw offers it.
func (rp Reporter) Skill(ctx context.Context, capability string) (skill protocol.Skill, live bool, _ error) {
	const few = 8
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
