package rules

import (
	"time"

	"factbus/shared/protocol"
)

// openEndedWait is the time to live of work whose publisher chose none.
const openEndedWait = 7 * 24 * time.Hour

// isOpenEnded reports whether the fact is work that was asked for with no deadline.
// The default time to live counts as none, since the plugin sends it whenever nobody chose one.
func (f Fact) isOpenEnded() bool {
	return f.IsTask() && (f.Kind == protocol.Request || len(f.Capabilities) > 0) && f.TTL == defaultTTL && !f.FirmTTL
}

// life is how long the fact may stay published.
func (h *Head) life() time.Duration {
	if h.OpenEnded {
		return openEndedWait
	}
	return Duration(h.TTL)
}

// Expiry is the end of a published fact's time to live.
func (h *Head) Expiry(clock Clock) Time { return clock.After(h.Since, h.life()) }

// Expire kills a published fact whose time to live is over, and reports whether it did.
func (h *Head) Expire(clock Clock) bool {
	if h.State != protocol.Published || !clock.Passed(h.Expiry(clock)) {
		return false
	}
	h.die(protocol.TTLExpired, clock.Now)
	return true
}

// ListedState is the state under which the fact is listed and counted.
// A result or a broadcast that merely grew old is expired, which keeps "dead" for what went wrong.
func (h *Head) ListedState() protocol.State {
	if h.Reason == protocol.TTLExpired && !h.IsTask() && !h.IsQuestion() {
		return protocol.Expired
	}
	return h.State
}
