package bus

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// This file reads what the rules need to hold a narrow key to its job. It reads nothing for any other key.

// sight is what the request's key sees: its own facts, and what some tasks refer to if it holds them.
func (t *tx) sight(tasks ...string) rules.Sight {
	var found []rules.Fact
	if t.key.Role == protocol.Worker {
		tasks = slices.DeleteFunc(slices.Clone(tasks), func(id string) bool { return !protocol.IsID(id) })
		t.Fetch(append(records.KeysOf(records.Heads, tasks), records.KeysOf(records.Bodies, tasks)...)...)
		for _, id := range tasks {
			f, _ := t.Fact(id)
			found = append(found, f)
		}
	}
	return t.key.Sight(found...)
}

// checkSeen refuses a fact that the key may not see as it does one that does not exist.
func (t *tx) checkSeen(id string) error {
	if h := t.Head(id); h == nil || !t.key.Owns(h) && !t.sight(t.tasks...).Sees(h, t.Head) {
		return records.NoSuchFact(id)
	}
	return nil
}

func (t *tx) checkMayWorkOn(id string) error {
	if h := t.Head(id); h != nil && t.key.MayWorkOn(h) {
		return nil
	}
	if err := t.checkSeen(id); err != nil {
		return err
	}
	return refusal.New(refusal.Forbidden, "fact %s is no task that waits for %s, so working on it needs a key with the role agent", id, strings.Join(t.key.Capabilities, " or "))
}

// narrow holds a draft to what the key may publish.
func (t *tx) narrow(d rules.Draft, sight rules.Sight, resultOf *rules.Head) (rules.Draft, error) {
	if !t.key.IsNarrow() {
		return d, nil
	}
	inputs, _ := payload.Inputs(d.Payload)
	t.Fetch(records.KeysOf(records.Heads, slices.DeleteFunc(inputs, func(id string) bool { return !protocol.IsID(id) }))...)
	for _, file := range d.Attachments() {
		if t.Blob(file.BlobID).IsOpenTo(t.key.ID) {
			continue
		}
		if h := t.Head(file.FactID); h == nil || !sight.Sees(h, t.Head) {
			return d, rules.NoSuchBlob(refusal.Invalid, file.BlobID)
		}
	}
	return sight.NarrowDraft(d, resultOf, t.Head)
}

// Sight returns what a query may list, and the type to look for: a thread is the key's own, unless a task that it holds is in it.
func (g Guest) Sight(ctx context.Context, factType string) (rules.Sight, string, error) {
	t := g.bus.begin(ctx)
	sight := t.sight(t.tasks...)
	if !sight.InThread(factType) {
		factType = t.key.OwnThread(factType, t.Head)
	}
	return sight, factType, t.Err
}

// ForClaimsOf returns the caller as it acts for all the tasks that a claw holds. It serves an agent whose requests name no task.
func (c Caller) ForClaimsOf(ctx context.Context, who protocol.Credentials) (Caller, error) {
	if c.bus.key.Role != protocol.Worker {
		return c, nil
	}
	t := c.bus.begin(ctx)
	held := cmp.Or(t.Slots(who.ClawID), new(rules.Slots)).Held.All()
	return Caller{Guest{c.bus.forTasks(held...)}}, t.Err
}

// forTasks returns the view of a request that is made for some tasks.
func (b *Bus) forTasks(tasks ...string) *Bus {
	view := *b
	view.tasks = tasks
	return &view
}

// registered returns a claw that has not retired, and that the key may know of.
func (t *tx) registered(id string) (*rules.Claw, error) {
	c, err := t.Registered(id)
	if err == nil && !t.key.HasClaw(c) {
		return nil, records.NoSuchClaw(id)
	}
	return c, err
}
