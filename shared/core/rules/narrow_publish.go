package rules

import (
	"slices"
	"strings"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// This file says what a narrow key may publish. For any other key, each test passes and nothing is changed.

// CheckAsk refuses a capability that the key may not ask for.
func (k *Key) CheckAsk(capability string) error {
	if !k.IsNarrow() || slices.Contains(k.Askable(), capability) {
		return nil
	}
	return k.refuse("ask for", capability, "caller")
}

// Askable is what a narrow key may ask for.
func (k *Key) Askable() []string {
	if k.Role == protocol.Caller {
		return k.Capabilities
	}
	return k.MayAsk
}

// NarrowDraft refuses a draft that is not a task for what the key may ask, unless it is a result that asks for nothing.
// resultOf is the task that it resolves, or nil. The draft may name only facts that the sight has, and its thread becomes the key's own.
func (s Sight) NarrowDraft(d Draft, resultOf *Head, headOf func(id string) *Head) (Draft, error) {
	k := s.key
	if !k.IsNarrow() {
		return d, nil
	}
	isTask := protocol.IsTask(d.Kind, d.Mode)
	isOfOwnTask := d.ParentAttempt != nil && (d.Question != nil || d.Step != "") // the bus checks that the key holds the parent
	if isTask && len(d.NeedCapabilities) == 0 || !isTask && !isOfOwnTask && (resultOf == nil || d.Question != nil) {
		return d, refusal.New(refusal.Forbidden, "a %s key may publish only exclusive requests whose need_capabilities are among %q; anything else needs a key with the role agent",
			k.Role, k.Askable())
	}
	for _, capability := range d.NeedCapabilities {
		if err := k.CheckAsk(capability); err != nil {
			return d, err
		}
	}
	if err := s.checkNamed(d, headOf); err != nil {
		return d, err
	}
	d.Narrow = isTask || isOfOwnTask || len(d.DomainTags) > 0 || d.Type != protocol.ResultType(resultOf.Type)
	if own := k.OwnThread(d.Type, headOf); own != d.Type {
		d.Type, d.ContentHash = own, "" // which was made of the type as it was sent
	}
	return d, CheckName("fact_type", d.Type)
}

// checkNamed refuses a fact that the key may not see as it does one that does not exist.
func (s Sight) checkNamed(d Draft, headOf func(id string) *Head) error {
	inputs, ok := payload.Inputs(d.Payload)
	if !ok {
		return invalid("the payload's %s must be a list of fact ids", protocol.InputsField)
	}

	sees := func(h *Head) bool { return s.Sees(h, headOf) }
	check := func(field string, allowed func(*Head) bool, ids ...string) error {
		for _, id := range ids {
			if id != "" && (!protocol.IsID(id) || headOf(id) == nil || !allowed(headOf(id))) {
				return UnknownFact(field, id)
			}
		}
		return nil
	}
	return firstFault(
		check("parent_fact_id", func(h *Head) bool { return s.key.Sight().Sees(h, headOf) }, d.ParentID),
		check("supersedes", func(h *Head) bool { return h.KeyID == s.key.ID }, d.Supersedes),
		check("after", sees, d.After...),
		check(protocol.InputsField, sees, inputs...),
	)
}

// OwnThread adds the key's id to the type of a thread, so that two keys which choose one name have two conversations.
// A thread that goes on from the key's own task, and is named by its id, is its own already.
func (k *Key) OwnThread(factType string, headOf func(id string) *Head) string {
	name, suffix := protocol.ThreadOf(factType), "-"+k.ID
	if !k.IsNarrow() || name == "" || strings.HasSuffix(name, suffix) {
		return factType
	}
	if protocol.IsID(name) {
		if first := headOf(name); first != nil && first.KeyID == k.ID {
			return factType
		}
	}
	return factType + suffix
}
