package bus

import (
	"context"
	"errors"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
)

// spend charges each budget that bounds a task. Save the task's own head afterwards.
func (t *tx) spend(h *rules.Head, tokens int) {
	h.Spend(tokens, t.Now)
	for _, owner := range t.Existing(h.BudgetsAbove.All()) {
		if h.Follows(owner) && owner.Spend(tokens, t.Now) {
			t.SaveHead(owner)
		}
	}
}

// spentBudget names a budget that keeps a fact from starting, or returns "".
func (t *tx) spentBudget(h *rules.Head) string {
	if !h.HasBudget() {
		return ""
	}
	return h.SpentBudget(t.Heads(h.BudgetsAbove.All()))
}

// stopIfSpent kills a task that has yet to start and never may, and reports whether it did.
func (t *tx) stopIfSpent(h *rules.Head) bool {
	if !h.HasYetToStart(t.Now) {
		return false
	}
	spent := t.spentBudget(h)
	if spent != "" {
		h.DieOfBudget(spent, t.Now)
	}
	return spent != ""
}

// stopDescendants kills the tasks that wait below a spent budget. No claim would succeed on them, but none might be tried.
func (b *Bus) stopDescendants(ctx context.Context, owner *rules.Head) (failure error) {
	now := b.db.Clock().Now
	for facts, err := range b.db.Descendants(ctx, owner, "", func(h *rules.Head) bool { return h.HasYetToStart(now) }) {
		failure = errors.Join(failure, err, records.Each(facts, func(f rules.Fact) error {
			return b.run(ctx, func(t *tx) error {
				if h := t.Head(f.ID); h != nil && t.stopIfSpent(h) {
					t.SaveHead(h)
				}
				return nil
			})
		}))
	}
	if failure != nil || now.Sub(owner.StoppingSince) < b.db.SettlingTime() { // a lagging index may not list the newest yet
		return failure
	}
	return b.run(ctx, func(t *tx) error {
		if h := t.Head(owner.ID); h != nil && h.StoppingSince == owner.StoppingSince {
			h.StoppingSince = 0
			t.SaveHead(h)
		}
		return nil
	})
}
