package bus

import (
	"slices"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// ending makes a step of one that ends an attempt. It first counts the attempt's usage, which stands even if the step is refused.
func ending(hold protocol.Hold, end step) step {
	return func(t *tx, claw *rules.Claw, h *rules.Head) error {
		if hold.Usage != (protocol.Usage{}) {
			if err := t.countUsage(h, hold); err != nil {
				return err
			}
		}
		if err := end(t, claw, h); err != nil || h.State == protocol.Resolved {
			return err
		}
		if spent := t.spentBudget(h); spent != "" {
			h.DieOfBudget(spent, t.Now)
		}
		return nil
	}
}

// countUsage adds to the task, the day's sums, the limits and the budgets in one commit, so each counts it exactly once.
func (t *tx) countUsage(h *rules.Head, hold protocol.Hold) error {
	if err := rules.CheckUsage(hold.Usage); err != nil {
		return err
	}
	if h.Mode == protocol.Broadcast {
		return refusal.New(refusal.Invalid, "usage belongs to an attempt, and a broadcast has none; leave it out")
	}
	t.Fetch(slices.Concat(records.RestKeys(h), records.KeysOf(records.Limits, h.Needs), records.KeysOf(records.Heads, h.BudgetsAbove.All()))...)
	f, isWhole := t.Whole(h)
	past := t.PastAttempts(h)
	if !isWhole || !h.CountUsage(hold, past) {
		return nil
	}
	if past != nil {
		t.PutAttempts(h, past)
	}
	row := f.DailyUsage(hold.Usage, t.Now)
	t.AddUsage(records.SumID(row, hold.ClawID), row)
	for _, l := range t.Limits(h.Needs) {
		if l.Spend(hold.Usage.Tokens(), t.Now) {
			t.SaveLimit(l)
		}
	}
	t.spend(h, hold.Usage.Tokens())
	t.SaveHead(h)
	t.Keep()
	return nil
}
