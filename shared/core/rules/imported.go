package rules

import (
	"bytes"
	"crypto/sha256"
	"slices"

	"factbus/shared/protocol"
)

// An export is a file that people may have edited, so its records are checked before they are trusted.

func checkIDs(field string, ids ...string) error {
	if slices.ContainsFunc(ids, func(id string) bool { return !protocol.IsID(id) }) {
		return invalid("%s is missing, or is not an id that factbus made", field)
	}
	return nil
}

// CheckImported validates a key.
func (k *Key) CheckImported() error {
	return firstFault(checkIDs("key_id", k.ID), k.checkGrant(), checkRange("the length of hash", new(len(k.Hash)), sha256.Size, sha256.Size))
}

// CheckImported validates an isolation.
func (i *Isolation) CheckImported() error { return checkIDs("id", i.ID) }

// CheckImportedAct validates the record of an admin's act.
func CheckImportedAct(a *protocol.Act) error {
	return firstFault(checkIDs("act_id", a.ID), checkAtLeast("timestamp", &a.Timestamp, 1))
}

// CheckImported validates a claw.
func (c *Claw) CheckImported() (err error) {
	c.Filter, err = CheckFilter(protocol.Filter(c.Filter))
	return firstFault(checkIDs("claw_id", c.ID), CheckName("name", c.Name), checkAtLeast("max_concurrent_claims", &c.MaxClaims, 1), err)
}

// CheckImported validates a fact, and works out again what follows from the rest.
func (f *Fact) CheckImported() (err error) {
	if f.Head == nil || f.Body == nil {
		return invalid("the fact lacks its fields")
	}
	if f.IsQuestion() != (f.Question != nil) {
		return invalid("a fact has the type %s if it has a question, and only then", protocol.QuestionType)
	}
	d, err := CheckDraft(protocol.Draft{
		Question: f.Question,
		Type:     f.Type, Payload: f.Payload, Priority: &f.Priority, TTLSeconds: &f.TTL, MaxAttempts: &f.MaxAttempts,
		DomainTags: f.Tags, NeedCapabilities: f.Capabilities, SubjectKey: f.SubjectKey, After: f.After, ParentID: f.Parent,
	}, f.Source, nil)
	f.Payload = d.Payload
	f.Derive()
	return firstFault(
		checkIDs("fact_id", f.ID),
		checkIDs("source_claw_id", f.Source),
		err,
		checkChoice("semantic_kind", protocol.Kinds, f.Kind),
		checkChoice("mode", protocol.Modes, f.Mode),
		checkChoice("state", protocol.States, f.State),
		checkChoice("epistemic_state", protocol.Trusts, f.Trust),
		checkAtLeast("sequence_number", new(float64(f.Sequence)), 1),
		checkAtLeast("since_us", new(float64(f.Since)), 1),
		checkRange("results", &f.Results, 0, protocol.MaxResults),
		checkFiles(f.Files, f.PayloadFile),
	)
}

// CheckSeal refuses a fact whose content is not what the bus signed.
func (f Fact) CheckSeal(secret []byte) error {
	again := Fact{Head: f.Head, Body: new(*f.Body)}
	if again.seal(secret); !bytes.Equal(again.Hash, f.Hash) || !bytes.Equal(again.Signature, f.Signature) {
		return invalid("fact %s does not match its signature, so the file was changed or damaged", f.ID)
	}
	return nil
}

// The methods below mend what an export that was not one instant can show.

// Adopt resolves a task whose next result was exported although its end was not, and reports whether it did.
func (h *Head) Adopt(result *Head) bool {
	if result.ID != h.resultID(h.Results) {
		return false
	}
	if h.State != protocol.Resolved {
		h.enter(protocol.Resolved, Time(result.Sequence))
	}
	h.Holder, h.Reason = result.Source, ""
	h.Results++
	return true
}

// ForgetWait is for a task whose subtasks are imported after it. If it was parked it runs again, and waits again.
func (h *Head) ForgetWait() { h.StopWaiting(h.WaitsFor(), h.Since) }

// Unclaim hands back a claim that has no slot in its holder's record. That costs the fact nothing.
func (h *Head) Unclaim() { h.enter(protocol.Published, h.Since) }
