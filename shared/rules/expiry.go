package rules

import (
	"time"

	"factbus/shared/protocol"
)

const (
	longestQueue = 24 * time.Hour
	busyMemory   = 400 * time.Second // outlasts the 300 s for which the plugin ignores a task
	// QueueReview is how often the sweeper asks whether a task may go on outlasting its time to live.
	QueueReview = 60 * time.Second
)

// Expiry is the end of a published fact's time to live.
func (h *Head) Expiry() Time { return h.Since.Add(Duration(h.TTL)) }

// Overdue reports whether the fact has waited past its time to live.
func (h *Head) Overdue(clock Clock) bool {
	return h.State == protocol.Published && clock.Passed(h.Expiry())
}

// MayQueue reports whether an overdue fact lives on while a claw that matches it is Busy.
// The default time to live is what the plugin sends when nobody chose one; any other is a hard deadline.
func (h *Head) MayQueue(clock Clock) bool {
	return h.IsTask() && h.TTL == defaultTTL && !clock.Passed(h.Expiry().Add(longestQueue))
}

// Busy reports whether the claw is working through its queue.
func (s *Slots) Busy(clock Clock) bool {
	return s.Held.Len() > 0 || s.FreedAt != 0 && !clock.Passed(s.FreedAt.Add(busyMemory))
}

// Expire kills an overdue fact.
func (h *Head) Expire(now Time) { h.die(protocol.TTLExpired, now) }
