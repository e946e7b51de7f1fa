package rules

import (
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// ReplacesSubject reports whether the fact supersedes the latest one with its type and subject_key.
func (h *Head) ReplacesSubject(schemaSaysSo bool) bool {
	return schemaSaysSo || h.Kind == protocol.Observation || h.Kind == protocol.Signal || h.Kind == protocol.Correction
}

// Supersede marks the fact as replaced by a newer one. The first to replace it stays on record.
func (h *Head) Supersede(by *Head) error {
	if h.Kind == protocol.Request && !h.State.Ended() && h.Source != by.Source {
		return refusal.New(refusal.NotYours, "supersedes names %s, an unfinished request of another claw; only its publisher can supersede it", h.ID)
	}
	if h.SupersededBy == "" {
		h.SupersededBy, h.Trust = by.ID, protocol.Superseded
		h.Version++
	}
	return nil
}
