package bus

import (
	"cmp"
	"context"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// Corroborate vouches for a fact.
func (a Agent) Corroborate(ctx context.Context, id string, who protocol.Credentials) (protocol.Receipt, error) {
	return a.bus.vote(ctx, id, who, "corroborate", true)
}

// Contradict disputes a fact.
func (a Agent) Contradict(ctx context.Context, id string, who protocol.Credentials) (protocol.Receipt, error) {
	return a.bus.vote(ctx, id, who, "contradict", false)
}

func (b *Bus) vote(ctx context.Context, id string, who protocol.Credentials, verb string, agrees bool) (protocol.Receipt, error) {
	cast := func(t *tx, voter *rules.Claw, h *rules.Head) error {
		if err := voter.CheckStanding(t.Clock); err != nil {
			return err
		}
		votes := cmp.Or(records.Load[rules.Votes](t.Tx, records.Ballots.Key(id)), new(rules.Votes))
		version := h.Version
		firstRefuted, err := h.Vote(votes, voter.ID, t.key.Named(), agrees, t.policy)
		if h.Version != version {
			t.Put(records.Ballots.Key(id), votes)
		}
		if firstRefuted && h.Blames(votes) {
			t.penalise(t.Claw(h.Source), rules.RefutedPenalty)
		}
		return err
	}
	return transact(ctx, b, func(t *tx) (protocol.Receipt, error) {
		h, err := t.work(who, id, verb, cast, records.Ballots.Key(id))
		if err != nil {
			return protocol.Receipt{}, err
		}
		return protocol.Receipt{Success: true, FactID: id, Trust: h.Trust}, nil
	})
}
