package rules

import (
	"cmp"
	"strconv"

	"factbus/shared/core/canon"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
)

// The nth identical child of an attempt is the nth identical child of the attempts before, less those that died.
// Each has an id that follows from its parent, its content and its place, so finding it needs no index and no record of its own.

// MostIdentical bounds the identical children of one task, since finding one reads all those before it.
const MostIdentical = 1000

// Replay says which publish, of which attempt of the parent, a child last answered.
type Replay struct {
	Attempt int    `cbor:"1,keyasint"           json:"attempt"`
	Call    string `cbor:"2,keyasint"           json:"call"`
	By      string `cbor:"3,keyasint,omitempty" json:"by,omitzero"` // its claw, if that is not the publisher
}

// IsReplayed reports whether the draft may be answered with a child of an earlier attempt. An idempotency key says by itself which fact is meant.
func (d Draft) IsReplayed() bool {
	return d.ParentAttempt != nil && d.IdempotencyKey == "" && (protocol.IsTask(d.Kind, d.Mode) || d.Question != nil)
}

// ReplayIDs returns a way to get the id of the identical child at each place.
func (d Draft) ReplayIDs(parent *Head) func(place int) string {
	what := []any{d.Type, d.Kind, d.NeedCapabilities, d.DomainTags, d.SubjectKey, d.After, d.Question}
	for _, file := range d.Attachments() { // each upload has another id
		what = append(what, file.Name, file.Digest)
	}
	said := payload.Without(d.Payload, protocol.WholeField)
	content := protocol.DeriveID("child", parent.ID, strconv.FormatInt(parent.Sequence, 10), string(jsonio.Encode(what)), string(canon.Exact.Append(nil, said)))
	return func(place int) string {
		return dated(protocol.DeriveID("place", content, strconv.Itoa(place)), Time(parent.Sequence))
	}
}

// Replays reports whether the child answers a publish of its parent's current attempt. call tells a resend from a second child.
// A no is an answer, and stands until the parent is redispatched.
func (h *Head) Replays(parent *Head, call string) bool {
	switch {
	case h.Replay == nil:
		return false
	case h.Replay.Attempt == parent.Attempt:
		return h.Replay.Call == call
	}
	return h.State != protocol.Dead || h.Reason == protocol.Declined && h.Since > parent.RedispatchedAt
}

// TakeOver gives the child to a publish of its parent's current attempt.
func (h *Head) TakeOver(parent *Head, call, claw string) {
	if h.Replay = (&Replay{Attempt: parent.Attempt, Call: call}); claw != h.Source {
		h.Replay.By = claw
	}
}

// Listener is the claw that waits for the fact: its publisher, or that of the latest replay.
func (h *Head) Listener() string { return cmp.Or(orDefault(h.Replay, Replay{}).By, h.Source) }

// asStep fills in what a step's record always has.
func asStep(d protocol.Draft) (protocol.Draft, error) {
	if d.ParentAttempt == nil || d.IdempotencyKey != "" || d.Question != nil || len(d.After) > 0 || d.DelaySeconds > 0 {
		return d, invalid("a step needs parent_fact_id and parent_attempt, and takes no idempotency_key, question, after or delay_seconds")
	}
	d.Type, d.Kind, d.Mode = protocol.StepType, protocol.Assertion, protocol.Broadcast
	return d, checkLength("step", d.Step, protocol.MaxNameBytes)
}
