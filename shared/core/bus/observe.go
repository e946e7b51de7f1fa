package bus

import (
	"log/slog"
	"time"

	"factbus/shared/core/rules"
)

// Meter is told what this process does. Its methods run inside requests, and must be quick.
type Meter interface {
	// Moved reports a committed step of a fact.
	Moved(before, after *rules.Head)
	// FannedOut reports how long after a change of state its event was handed to the sockets.
	FannedOut(lag time.Duration)
}

// observe reports the steps that an attempt has committed.
func (t *tx) observe() {
	for i := range t.writes {
		w := &t.writes[i]
		if w.after == nil {
			continue
		}
		if t.config.Meter != nil {
			t.config.Meter.Moved(w.before, w.after)
		}
		t.logStep(w.before, w.after)
	}
}

// logStep leaves the ordinary steps to the debug level. It logs ids and the type, and none of what a claw wrote besides.
func (t *tx) logStep(before, after *rules.Head) {
	move, level := rules.MoveOf(before, after), slog.LevelDebug
	if move == rules.Lapsed || move == rules.Redispatched {
		level = slog.LevelInfo
	}
	if move != "" && t.log.Enabled(t.ctx, level) {
		claw := after.Holder
		if move == rules.Accepted {
			claw = after.Source
		}
		t.log.Log(t.ctx, level, "fact "+string(move), "fact_id", after.ID, "fact_type", after.Type, "claw_id", claw, "attempt", after.Attempt)
	}
	if rules.Died(before, after) {
		t.log.InfoContext(t.ctx, "fact died", "fact_id", after.ID, "fact_type", after.Type, "claw_id", after.Holder, "reason", after.Reason)
	}
}

// meterFanOut reports the lag of the events that were just posted.
func (a *announcement) meterFanOut() {
	if a.config.Meter == nil || len(a.deliveries) == 0 {
		return
	}
	now := a.clock().Now
	for _, change := range a.moved {
		if change.Before.Since != change.After.Since {
			a.config.Meter.FannedOut(now.Sub(change.After.Since))
		}
	}
}
