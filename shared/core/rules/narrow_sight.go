package rules

import (
	"slices"
	"strings"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// This file says what a narrow key may see and take. For any other key, each test passes.

// IsNarrow reports whether the key is for one job.
func (k *Key) IsNarrow() bool { return k.Role.IsNarrow() }

// Owns reports whether the key published the fact, or asked for the task that it is a result of.
func (k *Key) Owns(h *Head) bool { return !k.IsNarrow() || h.KeyID == k.ID || h.Caller == k.ID }

// HasClaw reports whether the key may know of a claw.
func (k *Key) HasClaw(c *Claw) bool { return !k.IsNarrow() || c.KeyID == k.ID }

// MayWorkOn reports whether the key was the last to be given the task, or may claim it now.
func (k *Key) MayWorkOn(h *Head) bool {
	return !k.IsNarrow() || h.HolderKey.ID == k.ID || h.State == protocol.Published && h.IsTask() && shared(k.Capabilities, h.Needs) > 0
}

// Sight is what a key may see in one request.
type Sight struct {
	key   *Key
	given []given
}

// given is what a task that the key holds refers to.
type given struct {
	*Head
	inputs []string
	thread string
}

// Sight returns what the key sees when it acts for some tasks. Those that it does not hold, and may not still resolve, add nothing.
func (k *Key) Sight(tasks ...Fact) Sight {
	s := Sight{key: k}
	for _, task := range tasks {
		if task.Head != nil && (task.State == protocol.Claimed || task.Lapsed) && task.HolderKey.ID == k.ID {
			inputs, _ := payload.Inputs(task.Payload)
			s.given = append(s.given, given{task.Head, slices.Concat(inputs, task.After), protocol.ThreadOf(task.Type)})
		}
	}
	return s
}

// Sees reports whether the fact is the key's own, was given to it, or is an input, an earlier turn or an earlier attempt's work of a task that it holds.
// headOf is asked for the task of a result.
func (s Sight) Sees(h *Head, headOf func(id string) *Head) bool {
	if s.key.Owns(h) || h.HolderKey.ID == s.key.ID || s.refersTo(h) {
		return true
	}
	if h.Asker == "" {
		return false
	}
	task := headOf(h.Parent)
	return task != nil && (task.KeyID == s.key.ID || s.refersTo(task)) && slices.Contains(task.ResultIDs(), h.ID)
}

// Lists reports whether a query shows the fact: the key's own tasks with their results, and the earlier turns of a task that it holds.
func (s Sight) Lists(h *Head) bool {
	return !s.key.IsNarrow() || h.Caller == s.key.ID || slices.ContainsFunc(s.given, func(task given) bool { return task.follows(h) })
}

// Caller returns the Head.Caller of every fact of a type that Lists passes, or "" if they need not share one.
func (s Sight) Caller(factType string) string {
	if !s.key.IsNarrow() || s.InThread(factType) {
		return ""
	}
	return s.key.ID
}

// InThread reports whether a task that the key holds is a turn of the thread with this type.
func (s Sight) InThread(factType string) bool {
	return slices.ContainsFunc(s.given, func(task given) bool { return task.thread != "" && task.Type == factType })
}

func (s Sight) refersTo(h *Head) bool {
	return slices.ContainsFunc(s.given, func(task given) bool {
		isReplayed := h.Parent == task.ID && (h.Type == protocol.StepType || h.Replay != nil && h.Replay.Attempt == task.Attempt)
		return isReplayed || slices.Contains(task.inputs, h.ID) || task.follows(h)
	})
}

// follows reports whether a fact is an answered turn that came before the task in its thread.
func (task given) follows(h *Head) bool {
	return task.thread != "" && (h.Type == task.Type || h.ID == task.thread) && h.State == protocol.Resolved && task.Follows(h)
}

// narrowFilter holds a filter to the key's capabilities. One with no interests gets them all.
func (k *Key) narrowFilter(f protocol.Filter) (protocol.Filter, error) {
	if f.Narrow = false; !k.IsNarrow() {
		return f, nil
	}
	var allowed []string
	if k.Role == protocol.Worker {
		allowed = k.Capabilities
	}
	for _, capability := range f.CapabilityOffer {
		if !slices.Contains(allowed, capability) {
			return f, k.refuse("offer", capability, "worker")
		}
	}
	if !f.HasInterest() {
		f.CapabilityOffer = allowed
	}
	f.Narrow = true
	return f, nil
}

func (k *Key) refuse(verb, capability, role string) error {
	return refusal.New(refusal.Forbidden, "your %s key for %s may not %s %.60q; that needs a key with the role agent, or a %s key that names it",
		k.Role, strings.Join(k.Capabilities, ", "), verb, capability, role)
}
