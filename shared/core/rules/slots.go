package rules

import (
	"cmp"
	"slices"
	"strings"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// Slots is what a claw holds. It is committed with each head that changes hands, so the two always agree.
type Slots struct {
	Holdings
	FreedAt Time `cbor:"2,keyasint,omitempty"`
	// Recent rides along because the record is written anyway.
	Recent Activity `cbor:"3,keyasint,omitempty"`

	// The state of paced dispatch.
	Offers          IDs  `cbor:"4,keyasint,omitempty"`
	OfferedAt       Time `cbor:"5,keyasint,omitempty"`
	Missed          int  `cbor:"6,keyasint,omitempty"`
	PassedOverUntil Time `cbor:"7,keyasint,omitempty"`

	// The state of its back end: see rest.
	Rest        *Rest `cbor:"9,keyasint,omitempty"`
	Window      int   `cbor:"10,keyasint,omitempty"` // how many tasks it is given at once; 0 for all its slots
	SucceededAt Time  `cbor:"11,keyasint,omitempty"`
}

// Free is how many more facts the claw may claim.
func (s *Slots) Free(claw *Claw) int {
	return min(claw.MaxClaims-s.Busy(), protocol.MaxHeld-s.Held.Len())
}

// Places is how many tasks the bus gives the claw at once, as things stand.
func (s *Slots) Places(claw *Claw, clock Clock) int {
	if !claw.CanWork(clock) || s.IsResting(clock.Now) {
		return 0
	}
	return min(cmp.Or(s.Window, claw.MaxClaims), claw.MaxClaims, protocol.MaxHeld)
}

// CheckRoom refuses a claim for which there is no slot.
func (s *Slots) CheckRoom(claw *Claw) error {
	if s.Free(claw) > 0 {
		return nil
	}
	return refusal.New(refusal.NoSlot, "you have no free slot (max_concurrent_claims is %d); first resolve or release one of the facts that you hold: %s",
		s.Held.Len(), strings.Join(s.Held.First(protocol.MaxListItems), ", "))
}

// Follow brings the claw's slots into line with a change to a head.
func (s *Slots) Follow(claw string, before, after *Head, now Time) {
	switch held, holds := before.HeldBy() == claw, after.HeldBy() == claw; {
	case holds:
		s.hold(after)
		s.Missed, s.PassedOverUntil = 0, 0
	case held:
		s.drop(after.ID)
		s.FreedAt = now
	}
	switch had, has := before.OfferedTo == claw, after.OfferedTo == claw; {
	case has && !had:
		s.Offers, s.OfferedAt = s.Offers+IDs(after.ID), now
	case had && !has:
		s.Offers = s.Offers.without(after.ID)
	}
}

// SlotsTouched lists the claws whose slots must Follow a change to a head.
func SlotsTouched(before, after *Head) []string {
	var claws []string
	if after.Mark() != before.Mark() && before.HeldBy() == after.HeldBy() && after.HeldBy() != "" {
		claws = append(claws, after.Holder)
	}
	for _, pair := range [][2]string{{before.HeldBy(), after.HeldBy()}, {before.OfferedTo, after.OfferedTo}} {
		for _, claw := range pair {
			if pair[0] != pair[1] && claw != "" && !slices.Contains(claws, claw) {
				claws = append(claws, claw)
			}
		}
	}
	return claws
}
