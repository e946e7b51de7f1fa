package rules

import (
	"slices"

	"factbus/shared/protocol"
)

// Await makes a created fact wait for an input that is not resolved. It returns
// the join's place among those that await the input, or 0 if it need not wait.
func (h *Head) Await(input *Head) (place int) {
	if input.State == protocol.Resolved || slices.Contains(h.Awaits, input.ID) {
		return 0
	}
	h.Awaits = append(slices.Clone(h.Awaits), input.ID)
	if input.State == protocol.Dead {
		return 0
	}
	input.Joins++
	return input.Joins
}

// Wake publishes a created fact whose delay is over and whose inputs are resolved, or kills it if one died.
// inputs holds the head of each fact in Awaits, nil if it was deleted. Wake reports whether anything changed.
func (h *Head) Wake(inputs []*Head, clock Clock) bool {
	if h.State != protocol.Created {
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
