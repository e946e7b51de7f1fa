package mcpbus

import (
	"time"

	"factbus/shared/jsonio"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// A tool reads its own arguments, so that a payload reaches the bus as it was written.
type tool func(c caller, arguments []byte) (answer any, err error)

var tools = map[string]tool{
	"fact_bus_sense":      taking(caller.sense),
	"fact_bus_publish":    taking(caller.publish),
	"fact_bus_query":      taking(caller.query),
	"fact_bus_claim":      taking(caller.claim),
	"fact_bus_release":    taking(caller.release),
	"fact_bus_resolve":    taking(caller.resolve),
	"fact_bus_validate":   taking(caller.validate),
	"fact_bus_get_schema": taking(caller.schema),
}

func taking[In any](do func(caller, In) (any, error)) tool {
	return func(c caller, arguments []byte) (any, error) {
		var in In
		if len(arguments) > 0 {
			if err := jsonio.Decode(arguments, &in); err != nil {
				return nil, err
			}
		}
		return do(c, in)
	}
}

// aboutFact is the arguments of the tools that act on one fact.
type aboutFact struct {
	ID      string           `json:"fact_id"`
	Results []protocol.Draft `json:"result_facts"`
	Action  string           `json:"action"`
}

func (c caller) publish(d protocol.Draft) (any, error) {
	f, _, err := c.bus.Publish(c.ctx, protocol.PublishRequest{Draft: d, SourceClawID: c.who.ClawID, Token: c.who.Token})
	if err != nil {
		return nil, err
	}
	return protocol.Receipt{Success: true, FactID: f.ID, State: f.State}, nil
}

// claim renews a claim that the caller already holds, since the eight tools have no other way to.
func (c caller) claim(in aboutFact) (any, error) {
	f, err := c.bus.Fact(c.ctx, in.ID, 0)
	if err != nil {
		return nil, err
	}
	var receipt protocol.Receipt
	if f.State == protocol.Claimed && *f.ClaimedBy == c.who.ClawID {
		receipt, err = c.bus.Renew(c.ctx, in.ID, protocol.RenewRequest{Hold: c.hold()})
	} else {
		receipt, err = c.bus.Claim(c.ctx, in.ID, protocol.ClaimRequest{Credentials: c.who})
	}
	return struct {
		protocol.Receipt
		Seconds int64         `json:"seconds_left"`
		Payload protocol.JSON `json:"payload"`
	}{protocol.Receipt{Success: true, FactID: in.ID, ClaimedBy: receipt.ClaimedBy}, int64(receipt.LeaseExpiresAt) - time.Now().Unix(), f.Payload}, err
}

func (c caller) hold() protocol.Hold { return protocol.Hold{Credentials: c.who} }

func (c caller) release(in aboutFact) (any, error) { return c.bus.Release(c.ctx, in.ID, c.hold()) }

func (c caller) resolve(in aboutFact) (any, error) {
	return c.bus.Resolve(c.ctx, in.ID, protocol.ResolveRequest{Hold: c.hold(), Results: in.Results})
}

func (c caller) validate(in aboutFact) (any, error) {
	switch in.Action {
	case "corroborate":
		return c.bus.Corroborate(c.ctx, in.ID, c.who)
	case "contradict":
		return c.bus.Contradict(c.ctx, in.ID, c.who)
	}
	return nil, refusal.New(refusal.Invalid, "action must be corroborate or contradict, not %.40q", in.Action)
}

// schema leaves out the summary of the fields, which says again what the schema says.
func (c caller) schema(in protocol.Draft) (any, error) {
	s, err := c.bus.Schema(c.ctx, in.Type, "")
	return struct {
		Version     string        `json:"version"`
		Description string        `json:"description,omitzero"`
		Schema      protocol.JSON `json:"schema"`
	}{s.Version, s.Description, s.Schema}, err
}
