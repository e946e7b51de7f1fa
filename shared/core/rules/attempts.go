package rules

import (
	"slices"

	"factbus/shared/protocol"
)

// Attempts are a task's last attempts that did not resolve it, oldest first. They are stored apart, so that they do not grow the head.
type Attempts []protocol.Attempt

// With adds the attempt that a head shows last, whether it has just ended, has resolved the task, or still runs.
func (a Attempts) With(h *Head, worker *Claw) Attempts {
	latest := protocol.Attempt{Number: h.Attempt, ClawID: h.Holder, Key: h.HolderKey, StartedAt: h.ClaimedAt.Seconds(), Outcome: h.Ending}
	if latest.Usage = h.LastUsage; worker != nil {
		latest.Worker = worker.Name
	}
	if h.State == protocol.Resolved {
		latest.Outcome = protocol.Succeeded
	}
	if latest.Outcome != "" {
		latest.EndedAt = h.Since.Seconds()
	}
	if latest.Outcome == protocol.Lapsed || slices.Contains(protocol.Failures, latest.Outcome) {
		latest.Error = h.LastError
	}
	a = append(slices.DeleteFunc(slices.Clone(a), func(past protocol.Attempt) bool { return past.Number == h.Attempt }), latest) // a lapsed attempt may yet resolve
	return a[max(0, len(a)-protocol.MaxKeptAttempts):]
}
