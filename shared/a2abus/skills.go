package a2abus

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// skills lists the live ones, or only the one that is named.
func (s server) skills(ctx context.Context, only string) ([]protocol.Skill, error) {
	if err := s.bus.Admit(ctx); err != nil {
		return nil, err
	}
	var claws []protocol.Claw
	for cursor, more := "", true; more; more = cursor != "" {
		page, err := s.bus.Claws(ctx, cursor)
		if err != nil {
			return nil, err
		}
		claws, cursor = append(claws, page.Items...), page.Next
	}
	live := protocol.SkillsOf(claws)
	if only == "" {
		return live, nil
	}
	if i := slices.IndexFunc(live, func(s protocol.Skill) bool { return s.Capability == only }); i >= 0 {
		return live[i : i+1], nil
	}
	return nil, refusal.New(refusal.NotFound, "no live worker offers the skill %.60q (on offer: %s); start one with `factbus work --capability`", only, named(live))
}

func named(skills []protocol.Skill) string {
	return cmp.Or(strings.Join(protocol.CapabilitiesOf(skills), ", "), "nothing")
}
