package mcpbus

import (
	"time"

	"factbus/shared/core/bus"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// A tool reads its own arguments, so that a payload reaches the bus as it was written.
type tool func(c caller, arguments []byte) (answer any, err error)

var tools = map[string]tool{
	"fact_bus_sense":      taking(caller.sense),
	"fact_bus_publish":    taking(caller.publish),
	"fact_bus_ask_person": taking(caller.askPerson),
	"fact_bus_query":      taking(caller.query),
	"fact_bus_claim":      needing(bus.Principal.Worker, caller.claim),
	"fact_bus_release":    needing(bus.Principal.Worker, caller.release),
	"fact_bus_resolve":    needing(bus.Principal.Worker, caller.resolve),
	"fact_bus_validate":   needing(bus.Principal.Agent, caller.validate),
	"fact_bus_get_schema": needing(bus.Principal.Reader, caller.schema),
}

func taking[In any](do func(caller, In) (any, error)) tool {
	return func(c caller, arguments []byte) (any, error) {
		var in In
		if err := readArguments(arguments, &in); err != nil {
			return nil, err
		}
		return do(c, in)
	}
}

// needing is taking for a tool that a caller's key may not use.
func needing[As, In any](role func(bus.Principal) (As, error), do func(caller, As, In) (any, error)) tool {
	return taking(func(c caller, in In) (any, error) {
		as, err := role(c.as.Principal())
		if err != nil {
			return nil, err
		}
		return do(c, as, in)
	})
}

// Each tool has a type with only the arguments that it reads, so that any other is refused.
type (
	aboutFact struct {
		ID string `json:"fact_id"`
	}
	resolveArguments struct {
		ID      string  `json:"fact_id"`
		Results []draft `json:"result_facts"`
	}
	validateArguments struct {
		ID     string `json:"fact_id"`
		Action string `json:"action"`
	}
	schemaArguments struct {
		Type string `json:"fact_type"`
	}
)

func (c caller) publishDraft(d protocol.Draft) (*protocol.Fact, error) {
	d.ParentAttempt = c.attemptOf(d.ParentID)
	request := protocol.PublishRequest{Draft: d, SourceClawID: c.who.ClawID, Token: c.who.Token}
	return c.as.PublishWithin(c.ctx, request, protocol.MaxWaitSeconds*time.Second)
}

func (c caller) publish(given draft) (any, error) {
	d, err := c.store(given)
	if err != nil {
		return nil, err
	}
	f, err := c.publishDraft(d)
	if err != nil {
		return nil, err
	}
	return protocol.Receipt{Success: true, FactID: f.ID, State: f.State}, nil
}

const alreadyHeld = "You already held this task, perhaps in another session that is still working on it. Its lease is renewed. " +
	"If this session did not claim it before, leave it alone: only the first result is kept."

// claim renews a claim that the caller already holds, since the tools have no other way to.
func (c caller) claim(as bus.Worker, in aboutFact) (any, error) {
	f, _ := as.Fact(c.ctx, in.ID, 0) // if this fails, the claim says why, or the key is one that sees a task only once it holds it
	var receipt protocol.Receipt
	var err error
	held := f != nil && f.State == protocol.Claimed && *f.ClaimedBy == c.who.ClawID
	if held {
		receipt, err = as.Renew(c.ctx, in.ID, protocol.RenewRequest{Hold: c.hold()})
	} else if receipt, err = as.Claim(c.ctx, in.ID, protocol.ClaimRequest{Credentials: c.who}); err == nil && f == nil {
		f, err = as.Fact(c.ctx, in.ID, 0)
	}
	if err == nil {
		f, err = c.whole(f, new(c.as.MostInAnAnswer()))
	}
	if err != nil {
		return nil, err
	}
	var warning string
	if held = held || receipt.AlreadyHeld; held {
		warning = alreadyHeld
	}
	return struct {
		protocol.Receipt
		Warning string        `json:"warning,omitzero"`
		Seconds int64         `json:"seconds_left"`
		Payload protocol.JSON `json:"payload"`
		Files   []fileBrief   `json:"files,omitzero"`
	}{protocol.Receipt{Success: true, FactID: in.ID, ClaimedBy: receipt.ClaimedBy, AlreadyHeld: held}, warning, int64(receipt.LeaseExpiresAt) - time.Now().Unix(), f.Payload, filesOf(f)}, nil
}

func (c caller) hold() protocol.Hold { return protocol.Hold{Credentials: c.who} }

func (c caller) release(as bus.Worker, in aboutFact) (any, error) {
	return as.Release(c.ctx, in.ID, c.hold())
}

func (c caller) resolve(as bus.Worker, in resolveArguments) (any, error) {
	request := protocol.ResolveRequest{Hold: c.hold()}
	for i, given := range in.Results {
		result, err := c.store(given)
		if err != nil {
			return nil, rules.InResult(i, err)
		}
		request.Results = append(request.Results, result)
	}
	return as.Resolve(c.ctx, in.ID, request)
}

func (c caller) validate(as bus.Agent, in validateArguments) (any, error) {
	switch in.Action {
	case "corroborate":
		return as.Corroborate(c.ctx, in.ID, c.who)
	case "contradict":
		return as.Contradict(c.ctx, in.ID, c.who)
	}
	return nil, refusal.New(refusal.Invalid, "action must be corroborate or contradict, not %.40q", in.Action)
}

// schema leaves out the summary of the fields, which says again what the schema says.
func (c caller) schema(as bus.Reader, in schemaArguments) (any, error) {
	s, err := as.Schema(c.ctx, in.Type, "")
	return struct {
		Version     string        `json:"version"`
		Description string        `json:"description,omitzero"`
		Schema      protocol.JSON `json:"schema"`
	}{s.Version, s.Description, s.Schema}, err
}
