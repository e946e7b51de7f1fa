package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"

	"factbus/shared/protocol"
)

// Stats counts the bus's facts and claws.
func (c *Client) Stats(ctx context.Context) (protocol.Stats, error) {
	return callWithRetry[protocol.Stats](ctx, c, http.MethodGet, "/stats", nil)
}

// Claws yields the registered claws.
func (c *Client) Claws(ctx context.Context) iter.Seq2[protocol.Claw, error] {
	return list[protocol.Claw](ctx, c, "/claws", nil)
}

// Claw reads one claw, with the facts that it holds.
func (c *Client) Claw(ctx context.Context, id string) (protocol.ClawDetail, error) {
	return callWithRetry[protocol.ClawDetail](ctx, c, http.MethodGet, "/claws/"+url.PathEscape(id), nil)
}

// Offering returns a live claw that offers a capability, or a refusal with the code NotFound.
func (c *Client) Offering(ctx context.Context, capability string) (protocol.Claw, error) {
	return callWithRetry[protocol.Claw](ctx, c, http.MethodGet, "/capabilities/"+url.PathEscape(capability), nil)
}

// Skills lists what the live claws offer.
func (c *Client) Skills(ctx context.Context) ([]protocol.Skill, error) {
	return callWithRetry[[]protocol.Skill](ctx, c, http.MethodGet, "/capabilities", nil)
}

// Capabilities names the Skills.
func (c *Client) Capabilities(ctx context.Context) ([]string, error) {
	skills, err := c.Skills(ctx)
	return protocol.CapabilitiesOf(skills), err
}
