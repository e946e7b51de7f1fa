package rules

import (
	"maps"
	"slices"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

const lowestRank = -3

// Votes are the claws that vouch for a fact and those that dispute it.
type Votes struct {
	For     []string `cbor:"1,keyasint,omitempty" json:"corroborations,omitzero"`
	Against []string `cbor:"2,keyasint,omitempty" json:"contradictions,omitzero"`
	// Keys has the key of each of those claws that had one.
	Keys map[string]protocol.KeyName `cbor:"3,keyasint,omitempty" json:"vote_keys,omitzero"`
}

// Rank orders the epistemic states.
func Rank(t protocol.Trust) int { return slices.Index(protocol.Trusts, t) + lowestRank }

// Vote records a claw's one vote on the fact, and reports whether it is the first to leave the fact refuted.
func (h *Head) Vote(votes *Votes, claw string, key protocol.KeyName, agrees bool, p Policy) (firstRefuted bool, err error) {
	side, other := &votes.For, &votes.Against
	if !agrees {
		side, other = other, side
	}
	switch {
	case claw == h.Source:
		return false, refusal.New(refusal.Conflict, "you published fact %s and cannot vote on it; to change it, publish a correction", h.ID)
	case slices.Contains(*side, claw):
		return false, nil
	case !slices.Contains(*other, claw) && len(*side)+len(*other) >= protocol.MaxVotes:
		return false, refusal.New(refusal.Conflict, "fact %s already has %d votes, which is the limit", h.ID, protocol.MaxVotes)
	}
	*side, *other = append(slices.Clone(*side), claw), without(*other, claw)
	if key.ID != "" {
		keys := map[string]protocol.KeyName{}
		maps.Copy(keys, votes.Keys)
		keys[claw], votes.Keys = key, keys
	}
	h.Voted = true
	h.Version++
	if h.SupersededBy == "" {
		h.Trust = votes.trust(p)
	}
	firstRefuted = h.Trust == protocol.Refuted && !h.WasRefuted
	h.WasRefuted = h.WasRefuted || firstRefuted
	return firstRefuted, nil
}

// Blames reports whether a refutation counts against its publisher. One other key is not enough, since it can make any number of claws.
func (h *Head) Blames(votes *Votes) bool {
	keys := map[string]bool{}
	for _, claw := range votes.Against {
		keys[votes.Keys[claw].ID] = true
	}
	return keys[h.KeyID] || len(keys) > 1
}

func (v *Votes) trust(p Policy) protocol.Trust {
	switch {
	case len(v.Against) >= p.RefutationQuorum:
		return protocol.Refuted
	case len(v.Against) > 0:
		return protocol.Contested
	case len(v.For) >= p.ConsensusQuorum:
		return protocol.Consensus
	case len(v.For) > 0:
		return protocol.Corroborated
	}
	return protocol.Asserted
}

// without returns a copy of ids that lacks one. Records are shared, so none is changed in place.
func without(ids []string, id string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(other string) bool { return other == id })
}
