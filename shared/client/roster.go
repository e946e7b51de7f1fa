package client

import (
	"context"
	"iter"
	"net/http"

	"factbus/shared/protocol"
)

// Stats counts the bus's facts and claws.
func (c *Client) Stats(ctx context.Context) (protocol.Stats, error) {
	return insist[protocol.Stats](ctx, c, http.MethodGet, "/stats", nil)
}

// Claws yields the registered claws.
func (c *Client) Claws(ctx context.Context) iter.Seq2[protocol.Claw, error] {
	return list[protocol.Claw](ctx, c, "/claws", nil)
}

// Skills lists what the live claws offer.
func (c *Client) Skills(ctx context.Context) ([]protocol.Skill, error) {
	claws, err := Collect(c.Claws(ctx), -1)
	return protocol.SkillsOf(claws), err
}

// Capabilities names the Skills.
func (c *Client) Capabilities(ctx context.Context) ([]string, error) {
	skills, err := c.Skills(ctx)
	return protocol.CapabilitiesOf(skills), err
}
