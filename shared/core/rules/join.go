package rules

import (
	"factbus/shared/protocol"
)

// AddJoin counts a fact that names this one as an input, and returns its place among those that do.
func (h *Head) AddJoin() (place int) {
	if h.State.Ended() && h.JoinsWoken == h.Joins { // the join sees the end for itself
		h.JoinsWoken++
	}
	h.Joins++
	return h.Joins
}

// Await makes a created fact wait for those of its inputs that are not resolved.
func (h *Head) Await(inputs []*Head) {
	h.Awaits = nil
	for _, input := range inputs {
		if input.State != protocol.Resolved {
			h.Awaits = append(h.Awaits, input.ID)
		}
	}
}

// Wake publishes a created fact whose delay is over and whose inputs are resolved, or kills it if one died.
// inputs holds the head of each fact in Awaits, nil if it was deleted. Wake reports whether anything changed.
func (h *Head) Wake(inputs []*Head, clock Clock) bool {
	if h.State != protocol.Created || h.IsParked() {
		return false
	}
	var awaits []string
	for _, input := range inputs {
		if input == nil || input.State == protocol.Dead {
			h.die(protocol.InputDead, clock.Now)
			return true
		}
		if input.State != protocol.Resolved {
			awaits = append(awaits, input.ID)
		}
	}
	changed := len(awaits) != len(h.Awaits)
	h.Awaits = awaits
	if clock.Passed(h.Until) {
		h.Until, changed = 0, true
	}
	if h.Until == 0 && len(awaits) == 0 {
		h.enter(protocol.Published, clock.Now)
		return true
	}
	return changed
}
