package a2abus

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"factbus/shared/core/bus"
	"factbus/shared/core/report"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// liveSkills lists the live ones, or only the one that is named.
func liveSkills(ctx context.Context, reader bus.Reader, only string) ([]protocol.Skill, error) {
	var claws []protocol.Claw
	for cursor, more := "", true; more; more = cursor != "" {
		page, err := report.For(reader).Claws(ctx, cursor)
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

// skillFor returns the skill that a message goes to: the one that it names, or else the only one. It is NotFound if that is not live.
func skillFor(ctx context.Context, reader bus.Reader, name string) (string, error) {
	if name != "" {
		_, err := report.For(reader).Offering(ctx, name)
		if refusal.CodeOf(err) == refusal.NotFound {
			_, err = liveSkills(ctx, reader, name) // to say what is on offer
		}
		return name, err
	}
	skills, err := liveSkills(ctx, reader, "")
	if err != nil || len(skills) != 1 {
		return "", cmp.Or(err, refuse(a2a.ErrInvalidParams, `name a skill in the message's metadata, as {"skill": ID}, or send it to /a2a/ID (on offer: %s)`, named(skills)))
	}
	return skills[0].Capability, nil
}

func named(skills []protocol.Skill) string {
	return cmp.Or(strings.Join(protocol.CapabilitiesOf(skills), ", "), "nothing")
}
