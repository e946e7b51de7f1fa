package rules

import (
	"time"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// What each fault adds to a claw's error count.
const (
	RefutedPenalty = 8
	SchemaPenalty  = 8
	LapsePenalty   = 2
)

const (
	degradedFrom      = 128
	isolatedFrom      = 256
	forgiveEvery      = 30 * time.Second
	doubtedConfidence = 0.3
)

// ErrorCount is the claw's count now. It falls with time, and costs no write to do so.
func (c *Claw) ErrorCount(now Time) int {
	return max(0, c.Errors-int(max(0, now.Sub(c.ErrorsAt))/forgiveEvery))
}

// Reliability is from 0 to 1.
func (c *Claw) Reliability(now Time) float64 { return 1 - float64(c.ErrorCount(now))/isolatedFrom }

// Penalise raises the error count.
func (c *Claw) Penalise(penalty int, now Time) {
	count := c.ErrorCount(now)
	if count == 0 {
		c.ErrorsAt = now
	} else { // keep the part of a step that has passed, or frequent faults would stop the fall
		c.ErrorsAt = c.ErrorsAt.Add(time.Duration(c.Errors-count) * forgiveEvery)
	}
	c.Errors = min(count+penalty, isolatedFrom)
	c.Overflowed = c.Overflowed && count >= degradedFrom || c.Errors == isolatedFrom
}

// Isolate is an admin's order. It holds until Restore.
func (c *Claw) Isolate() { c.Banned = true }

// Restore lifts an isolation and clears the error count.
func (c *Claw) Restore() { c.Banned, c.Overflowed, c.Errors = false, false, 0 }

// recovery is when the count falls under the degraded level, or zero if it is under.
func (c *Claw) recovery(now Time) Time {
	if !c.IsDoubted(now) {
		return 0
	}
	return c.ErrorsAt.Add(time.Duration(c.Errors-degradedFrom+1) * forgiveEvery)
}

// IsDoubted reports whether the claw's new facts count for less.
func (c *Claw) IsDoubted(now Time) bool { return c.ErrorCount(now) >= degradedFrom }

// StateAt returns the claw's state.
func (c *Claw) StateAt(clock Clock) protocol.ClawState {
	switch {
	case c.Retired:
		return protocol.Offline
	case c.Banned || c.Overflowed && c.IsDoubted(clock.Now):
		return protocol.Isolated
	case c.IsSilent(clock), c.WorkLease > 0 && c.WorkSocket == "":
		return protocol.Offline
	case c.IsDoubted(clock.Now):
		return protocol.Degraded
	}
	return protocol.Active
}

// CanWork reports whether the claw is there, and may claim.
func (c *Claw) CanWork(clock Clock) bool {
	state := c.StateAt(clock)
	return state == protocol.Active || state == protocol.Degraded
}

// CheckStanding refuses an isolated claw. It guards publish, claim and vote, and not the finishing of work.
func (c *Claw) CheckStanding(clock Clock) error {
	switch {
	case c.Banned:
		return refusal.New(refusal.Isolated, "an admin has isolated this claw; it may finish what it holds, and nothing else until it is restored")
	case c.StateAt(clock) == protocol.Isolated:
		return refusal.New(refusal.Isolated, "this claw is isolated for its errors; it may finish what it holds, and nothing else for %v or until an admin restores it",
			c.recovery(clock.Now).Sub(clock.Now).Round(time.Second))
	}
	return nil
}

// EffectiveConfidence is the confidence that filters use.
func (b *Body) EffectiveConfidence() *float64 {
	if !b.Doubted {
		return b.Confidence
	}
	return new(min(orDefault(b.Confidence, 1), doubtedConfidence))
}
