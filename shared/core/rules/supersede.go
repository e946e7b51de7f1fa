package rules

import (
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// ReplacesSubject reports whether the fact supersedes the latest one with its type and subject_key.
func (h *Head) ReplacesSubject(schemaSaysSo bool) bool {
	return schemaSaysSo || h.Kind == protocol.Observation || h.Kind == protocol.Signal || h.Kind == protocol.Correction
}

// CheckSupersedes refuses a fact that names another key's unfinished task, which would then no longer be given out.
func (h *Head) CheckSupersedes(old *Head) error {
	if old.IsTask() && !old.State.Ended() && old.Source != h.Source && old.KeyID != h.KeyID {
		return refusal.New(refusal.NotYours, "supersedes names %s, an unfinished task of another key; only that key can supersede it", old.ID)
	}
	return nil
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
