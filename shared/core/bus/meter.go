package bus

import (
	"context"
	"log/slog"
	"time"

	"factbus/shared/core/rules"
)

// Meter is told what this process does. Its methods run inside requests, and must be quick.
type Meter interface {
	// Moved reports a committed step of a fact in a space.
	Moved(space string, before, after *rules.Head)
	// FannedOut reports how long after a change of state its event was handed to the sockets.
	FannedOut(lag time.Duration)
}

// observe counts and logs a committed step. Ordinary steps are left to the debug level.
// It logs ids and the type, and none of what a claw wrote besides.
func (b *Bus) observe(ctx context.Context, space string, before, after *rules.Head) {
	if b.config.Meter != nil {
		b.config.Meter.Moved(space, before, after)
	}
	move, level := rules.MoveOf(before, after), slog.LevelDebug
	if move == rules.Lapsed || move == rules.Redispatched {
		level = slog.LevelInfo
	}
	if move != "" && b.log.Enabled(ctx, level) {
		claw := after.Holder
		if move == rules.Accepted {
			claw = after.Source
		}
		b.logIn(space).Log(ctx, level, "fact "+string(move), "fact_id", after.ID, "fact_type", after.Type, "claw_id", claw, "attempt", after.Attempt)
	}
	if rules.Died(before, after) {
		b.logIn(space).InfoContext(ctx, "fact died", "fact_id", after.ID, "fact_type", after.Type, "claw_id", after.Holder, "reason", after.Reason)
	}
}

func (b *Bus) logIn(space string) *slog.Logger {
	if space == "" {
		return b.log
	}
	return b.log.With("space_id", space)
}

// meterFanOut reports the lag of the events that were just posted.
func (a *announcement) meterFanOut() {
	if a.config.Meter == nil || len(a.deliveries) == 0 {
		return
	}
	now := a.DB.Clock().Now
	for _, change := range a.moved {
		if change.Before.Since != change.After.Since {
			a.config.Meter.FannedOut(now.Sub(change.After.Since))
		}
	}
}
