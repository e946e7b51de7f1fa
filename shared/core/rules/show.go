package rules

import (
	"encoding/hex"
	"slices"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
)

// Show returns the fact as the protocol shows it.
func (f Fact) Show(clock Clock) *protocol.Fact {
	shown := &protocol.Fact{
		ID:               f.ID,
		Type:             f.Type,
		Kind:             f.Kind,
		Mode:             f.Mode,
		Payload:          f.Payload,
		SourceClawID:     f.Source,
		Priority:         f.Priority,
		TTLSeconds:       f.TTL,
		Confidence:       f.Confidence,
		DomainTags:       f.Tags,
		NeedCapabilities: f.Capabilities,
		ParentID:         f.Parent,
		CausationChain:   f.Chain,
		CausationDepth:   len(f.Chain),
		SubjectKey:       f.SubjectKey,
		Supersedes:       f.Supersedes,
		SchemaVersion:    f.SchemaVersion,
		CreatedAt:        f.CreatedAt,
		ContentHash:      hex.EncodeToString(f.Hash),
		Signature:        hex.EncodeToString(f.Signature),
		ProtocolVersion:  protocol.Version,
		Sequence:         f.Sequence,
		MaxAttempts:      f.MaxAttempts,
		IdempotencyKey:   f.IdempotencyKey,
		DelaySeconds:     f.Delay,
		After:            f.After,
		MaxDepth:         f.MaxDepth,
		Group:            f.Group,
		SourceKey:        protocol.KeyName{ID: f.KeyID, Name: f.KeyName},

		State:               f.State,
		StateSince:          f.Since.Seconds(),
		HolderKey:           f.HolderKey,
		ResultIDs:           f.ResultIDs(),
		DeadReason:          f.Reason,
		Attempt:             f.Attempt,
		LastError:           f.LastError,
		Progress:            f.LatestProgress(),
		Usage:               f.Usage,
		Budget:              f.Budget,
		Stream:              f.Stream.Wanted,
		EffectivePriority:   f.EffectivePriority(clock.Now),
		EffectiveConfidence: f.EffectiveConfidence(),
		Trust:               f.Trust,
		SupersededBy:        f.SupersededBy,
		Corroborations:      f.For,
		Contradictions:      f.Against,
		Version:             f.Version,

		Step:           f.Step,
		Question:       f.Question,
		WaitsFor:       f.WaitsFor(),
		AnsweredBy:     f.AnsweredBy,
		ReplayedBy:     orDefault(f.Replay, Replay{}).By,
		RedispatchedAt: f.RedispatchedAt.Seconds(),
	}
	shown.Files, shown.PayloadFile = filesOf(f.ID, f.Files, f.PayloadFile)
	if claw := f.ClaimedBy(); claw != "" {
		shown.ClaimedBy = &claw
	}
	if f.ClaimedAt != 0 {
		shown.ClaimedAt = new(f.ClaimedAt.Seconds())
	}
	if f.State == protocol.Claimed {
		shown.LeaseExpiresAt = new(f.LeaseEnd(clock).Seconds())
	}
	if f.State == protocol.Published {
		shown.ExpiresAt = new(f.Expiry(clock).Seconds())
	}
	if f.State == protocol.Resolved {
		shown.ResolvedAt = new(f.Since.Seconds())
	}
	return shown
}

// Receipt answers a write on the fact's work.
func (h *Head) Receipt(now Time) protocol.Receipt {
	receipt := protocol.Receipt{Success: true, FactID: h.ID, State: h.State}
	if h.State == protocol.Claimed {
		receipt.ClaimedBy, receipt.Attempt, receipt.LeaseExpiresAt = h.Holder, h.Attempt, h.Until.Seconds()
		receipt.Waits, receipt.WaitedSeconds = h.HolderWaits(), h.timeWaited(now).Seconds()
	}
	if h.State == protocol.Resolved {
		receipt.ResultIDs = h.ResultIDs()
	}
	return receipt
}

// ShownSize is at least the size of the fact as JSON. It bounds a page without encoding it twice.
func (f Fact) ShownSize() int {
	const fixedFields, perID, worstEscape = 1850, protocol.IDLength + 3, 6
	words := len(f.Type) + len(f.SubjectKey) + len(f.SchemaVersion) + len(f.IdempotencyKey) + len(f.Group) + len(f.Step) + len(f.KeyName) + len(f.HolderKey.Name) + len(f.Usage.Model)
	for _, word := range slices.Concat(f.Tags, f.Capabilities) {
		words += len(word) + 2
	}
	if f.Question != nil {
		words += len(jsonio.Encode(f.Question)) + 2*protocol.MaxNameBytes
	}
	ids := len(f.WaitsFor()) + len(f.Chain) + len(f.After) + len(f.For) + len(f.Against) + f.Results
	files := protocol.MaxPayloadBytes - payload.Room(f.Attachments())
	return fixedFields + files + len(f.Payload) + 2*words + perID*ids + worstEscape*(len(f.LastError)+len(f.Progress))
}
