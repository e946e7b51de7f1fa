package rules

import (
	"fmt"
	"strings"
	"time"

	"factbus/shared/protocol"
)

// A budget is kept in the head of the fact that was published with it, and each descendant lists that fact.
// Once it is spent no attempt starts below it. Those that run may finish, and a task that would wait dies instead.

// HasBudget reports whether any budget bounds the fact.
func (h *Head) HasBudget() bool { return h.Budget.Tokens > 0 || h.BudgetsAbove != "" }

func (h *Head) isSpent() bool { return h.Budget.Tokens > 0 && h.Budget.Spent >= h.Budget.Tokens }

// budgetsBelow is the BudgetsAbove of the fact's children.
func (h *Head) budgetsBelow() IDs {
	if h.Budget.Tokens == 0 {
		return h.BudgetsAbove
	}
	return h.BudgetsAbove + IDs(h.ID)
}

// Spend charges the fact's own budget, and reports whether it has one.
func (h *Head) Spend(tokens int, now Time) bool {
	if h.Budget.Tokens == 0 || tokens == 0 {
		return false
	}
	wasSpent := h.isSpent()
	if h.Budget.Spent += tokens; h.isSpent() && !wasSpent {
		h.StoppingSince = now
	}
	h.Version++
	return true
}

// SpentBudget names a budget that keeps the fact from starting, or returns "".
// above has the head of each fact in BudgetsAbove, nil if it was removed.
func (h *Head) SpentBudget(above []*Head) string {
	for i, owner := range append(above, h) {
		switch {
		case owner == nil || owner != h && !h.Follows(owner): // or removing a fact would lift its budget
			return fmt.Sprintf("the budget of fact %s went when that fact was removed", h.BudgetsAbove.All()[i])
		case owner.isSpent():
			return fmt.Sprintf("the budget of %d tokens on fact %s is spent", owner.Budget.Tokens, owner.ID)
		}
	}
	return ""
}

// HasYetToStart reports whether the fact is a task that waits, if only for its turn under a rate.
func (h *Head) HasYetToStart(now Time) bool {
	return h.IsTask() && (h.IsWaiting() || h.State == protocol.Claimed && h.ClaimedAt > now.Add(time.Second))
}

// DieOfBudget kills the task, and names the budget in its last error.
func (h *Head) DieOfBudget(spent string, now Time) {
	if h.State == protocol.Claimed {
		h.Ending = protocol.Interrupted
	}
	if !strings.Contains(h.LastError, spent) { // a parent may have failed with its child's words
		h.LastError = cut(strings.TrimSpace(spent+"\n"+h.LastError), protocol.MaxTextBytes)
	}
	h.die(protocol.BudgetSpent, now)
}
