package a2abus

import (
	"cmp"
	"context"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"factbus/shared/core/bus"
	"factbus/shared/core/report"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// liveSkills lists the live ones, or only the one that is named.
func liveSkills(ctx context.Context, guest bus.Guest, only string) ([]protocol.Skill, error) {
	if only == "" {
		return report.BasicFor(guest).Skills(ctx)
	}
	skill, live, err := report.BasicFor(guest).Skill(ctx, only)
	if live || err != nil {
		return []protocol.Skill{skill}, err
	}
	others, err := report.BasicFor(guest).Skills(ctx)
	return nil, cmp.Or(err, error(refusal.New(refusal.NotFound, "no live worker offers the skill %.60q (on offer: %s); start one with `factbus work --capability`", only, named(others))))
}

// skillFor returns the skill that a message goes to: the one that it names, or else the only one. It is NotFound if that is not live.
func skillFor(ctx context.Context, guest bus.Guest, name string) (string, error) {
	if name != "" {
		_, err := liveSkills(ctx, guest, name)
		return name, err
	}
	skills, err := liveSkills(ctx, guest, "")
	if err != nil || len(skills) != 1 {
		return "", cmp.Or(err, refuse(a2a.ErrInvalidParams, `name a skill in the message's metadata, as {"skill": ID}, or send it to /a2a/ID (on offer: %s)`, named(skills)))
	}
	return skills[0].Capability, nil
}

func named(skills []protocol.Skill) string {
	return cmp.Or(strings.Join(protocol.CapabilitiesOf(skills), ", "), "nothing")
}
