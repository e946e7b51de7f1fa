package rules

import (
	"cmp"
	"fmt"
	"slices"

	"factbus/shared/core/canon"
	"factbus/shared/core/plugin"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/jsonio"
)

const (
	defaultPriority      = 3
	lowestPriority       = 7
	defaultTTL           = plugin.UnchosenTTL
	shortestTTL          = 10
	defaultMaxAttempts   = 3
	defaultSchemaVersion = plugin.UnchosenSchemaVersion
)

// Draft is a valid fact with its defaults filled in, not yet accepted.
type Draft struct {
	protocol.Draft
	Source string
	Key    *Key   // the publisher's
	Narrow bool   // see Body.Narrow
	Call   string // see Replay
}

// CheckDraft validates what a claw wants to publish.
func CheckDraft(d protocol.Draft, source string, key *Key) (Draft, error) {
	var specialErr error
	switch {
	case d.Step != "":
		d, specialErr = asStep(d)
	case d.Question != nil:
		d, specialErr = asQuestion(d)
	case d.Type == protocol.QuestionType:
		specialErr = invalid("a fact of the type %s needs the field question", d.Type)
	}
	d.Kind = cmp.Or(d.Kind, protocol.Observation)
	d.Mode = cmp.Or(d.Mode, protocol.Exclusive)
	d.SchemaVersion = cmp.Or(d.SchemaVersion, defaultSchemaVersion)
	if d.ParentID == "" && len(d.CausationChain) > 0 {
		d.ParentID = d.CausationChain[len(d.CausationChain)-1]
	}
	payload, payloadErr := payload.CheckObject("payload", d.Payload)
	d.Payload = payload
	return Draft{Draft: d, Source: source, Key: key}, firstFault(
		specialErr,
		CheckName("fact_type", d.Type),
		payloadErr,
		checkChoice("semantic_kind", protocol.Kinds, d.Kind),
		checkChoice("mode", protocol.Modes, d.Mode),
		checkRange("priority", d.Priority, 0, lowestPriority),
		checkAtLeast("ttl_seconds", d.TTLSeconds, shortestTTL),
		checkRange("confidence", d.Confidence, 0, 1),
		checkWords("domain_tags", d.DomainTags),
		checkWords("need_capabilities", d.NeedCapabilities),
		checkWord("parent_fact_id", d.ParentID),
		checkWord("subject_key", d.SubjectKey),
		checkWord("supersedes", d.Supersedes),
		checkWord("schema_version", d.SchemaVersion),
		checkRange("created_at", d.CreatedAt, 0, plugin.LatestCreatedAt),
		checkAtLeast("max_attempts", d.MaxAttempts, 1),
		checkWord("idempotency_key", d.IdempotencyKey),
		checkAtLeast("delay_seconds", &d.DelaySeconds, 0),
		checkWords("after", d.After),
		checkWord("group", d.Group),
		checkRange("budget_tokens", &d.BudgetTokens, 0, protocol.MaxUsage),
		checkRange("max_depth", d.MaxDepth, 0, protocol.MaxDepth),
		checkFiles(d.Files, d.PayloadFile),
		checkRoom(d),
	)
}

// CheckResults validates the result facts of a resolve.
func CheckResults(results []protocol.Draft, source string, key *Key, parent string) ([]Draft, error) {
	if err := checkCount("result_facts", len(results), protocol.MaxResults); err != nil {
		return nil, err
	}
	drafts := make([]Draft, len(results))
	for i, result := range results {
		result.Kind = cmp.Or(result.Kind, protocol.Resolution)
		var err error
		if drafts[i], err = CheckDraft(result, source, key); err == nil && (result.IdempotencyKey != "" || result.ParentAttempt != nil) {
			err = invalid("a result takes no idempotency_key or parent_attempt, since a resolve is already safe to repeat")
		}
		if err != nil {
			return nil, InResult(i, err)
		}
		drafts[i].ParentID = parent
	}
	return drafts, nil
}

// InResult says which of a resolve's results a refusal is about.
func InResult(i int, err error) error { return refusal.Within(fmt.Sprintf("result_facts[%d]", i), err) }

// ID returns the id that the fact will have. It is repeatable if sending the draft again gives the same one.
func (d Draft) ID(now Time) (id string, repeatable bool) {
	switch {
	case d.IdempotencyKey != "" && d.Key.IsNarrow(): // or it could find, or take the place of, another key's fact
		return protocol.IDOfNarrowKey(d.Key.ID, d.IdempotencyKey), true
	case d.IdempotencyKey != "":
		return protocol.IDOfKey(d.IdempotencyKey), true
	case d.CreatedAt != nil:
		head, body := d.parts("")
		body.Payload = nil
		id = protocol.DeriveID("resend", string(jsonio.Encode(head)), string(jsonio.Encode(body)), string(d.Payload))
		return dated(id, Time(*d.CreatedAt*1e6)), true
	}
	return dated(NewID(), now), false
}

// CheckRepeat says whether the draft may be answered with the fact that already has its id.
func (d Draft) CheckRepeat(first Fact, sent []byte) error {
	if d.IdempotencyKey == "" { // a resend, equal in every field but perhaps its hash
		return first.CheckHash(d.ContentHash, sent)
	}
	if d.SaysTheSame(first) {
		return nil
	}
	return refusal.New(refusal.Conflict, "idempotency_key %q belongs to fact %s, which has another fact_type or payload, or other files; use a new key for new work",
		d.IdempotencyKey, first.ID)
}

// SaysTheSame reports whether the draft has the type, the payload and the files of a fact.
func (d Draft) SaysTheSame(f Fact) bool {
	ours, theirs := d.Payload, f.Payload
	if d.PayloadFile != nil {
		ours, theirs = payload.Without(ours, protocol.WholeField), payload.Without(theirs, protocol.WholeField)
	}
	return d.Type == f.Type && sameFiles(d.Attachments(), f.Attachments()) && slices.Equal(canon.Exact.Append(nil, ours), canon.Exact.Append(nil, theirs))
}

// Attachments lists the draft's files, and its payload's.
func (d Draft) Attachments() []protocol.File {
	return protocol.AllFiles(d.Files, d.PayloadFile)
}

// Subject stands for the draft's type and subject_key, and is "" if it has none.
func (d Draft) Subject() string { return subjectOf(d.Type, d.SubjectKey) }

func subjectOf(factType, key string) string {
	if key == "" {
		return ""
	}
	return protocol.DeriveID("subject", factType, key)
}

// LikelyQueue is the id of the fact's queue, if it has no parent or cannot be claimed.
func (d Draft) LikelyQueue() string {
	return Fact{
		Head: &Head{Type: d.Type, Kind: d.Kind, Mode: d.Mode, Group: d.Group},
		Body: &Body{Tags: d.DomainTags, Capabilities: d.NeedCapabilities, SubjectKey: d.SubjectKey, Narrow: d.Key.IsNarrow()},
	}.Queue().Shared().ID()
}

func (d Draft) timeToLive() float64 {
	if d.Question != nil {
		return orDefault(d.Question.DeadlineSeconds, usualDeadline.Seconds())
	}
	return orDefault(d.TTLSeconds, defaultTTL)
}

// parts sorts what the publisher chose into a head and a body.
func (d Draft) parts(id string) (*Head, *Body) {
	files, payloadFile := filesOf("", d.Files, d.PayloadFile)
	return &Head{
			ID:          id,
			Type:        d.Type,
			Kind:        d.Kind,
			Mode:        d.Mode,
			Source:      d.Source,
			Priority:    orDefault(d.Priority, defaultPriority),
			TTL:         d.timeToLive(),
			MaxAttempts: orDefault(d.MaxAttempts, defaultMaxAttempts),
			Parent:      d.ParentID,
			Budget:      protocol.Budget{Tokens: d.BudgetTokens},
			Stream:      Stream{Wanted: d.Stream},
			Group:       d.Group,
		}, &Body{
			Payload:        d.Payload,
			Files:          files,
			PayloadFile:    payloadFile,
			Tags:           d.DomainTags,
			Capabilities:   d.NeedCapabilities,
			Confidence:     d.Confidence,
			SubjectKey:     d.SubjectKey,
			Supersedes:     d.Supersedes,
			SchemaVersion:  d.SchemaVersion,
			CreatedAt:      orDefault(d.CreatedAt, 0),
			IdempotencyKey: d.IdempotencyKey,
			Delay:          d.DelaySeconds,
			After:          d.After,
			MaxDepth:       orDefault(d.MaxDepth, protocol.MaxDepth),
			Step:           d.Step,
			Question:       d.Question,
			FirmTTL:        d.FirmTTL && orDefault(d.TTLSeconds, 0) == defaultTTL,
		}
}
