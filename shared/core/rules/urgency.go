package rules

import (
	"time"

	"factbus/shared/protocol"
)

const ageingStep = 30 * time.Second

// EffectivePriority improves while the fact waits, but never reaches 0 that way.
func (h *Head) EffectivePriority(now Time) int {
	if h.State != protocol.Published || h.Priority == 0 {
		return h.Priority
	}
	return max(1, h.Priority-int(max(0, now.Sub(h.Since))/ageingStep))
}

// Urgency orders waiting facts, least first. It stays the same as they age, so an index can hold it.
func (h *Head) Urgency() int64 {
	if h.Priority == 0 {
		return int64(h.Since)
	}
	const behindEveryZero = 1 << 53
	return behindEveryZero + int64(h.Since.Add(time.Duration(h.Priority)*ageingStep))
}
