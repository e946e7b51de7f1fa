package client

import (
	"context"
	"iter"
	"net/http"
	"slices"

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

// Capabilities lists, sorted, what the claws offer that are neither offline nor isolated.
func (c *Client) Capabilities(ctx context.Context) (offered []string, err error) {
	for claw, err := range c.Claws(ctx) {
		if err != nil {
			return nil, err
		}
		if claw.State == protocol.Active || claw.State == protocol.Degraded {
			offered = append(offered, claw.Capabilities...)
		}
	}
	slices.Sort(offered)
	return slices.Compact(offered), nil
}
