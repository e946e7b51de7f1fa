package rules

import (
	"hash/crc32"
	"strconv"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

const (
	maxClaims      = 25 // so that claws which all release a task do not pass it round for ever
	firstBackoff   = 2 * time.Second
	longestBackoff = 5 * time.Minute
)

// CheckFail validates a report of failure.
func CheckFail(r protocol.FailRequest) error {
	return checkAtLeast("retry_after_seconds", r.RetryAfterSeconds, 0)
}

// Fail ends the claim with an error. The fact returns after a wait, unless that was its last attempt.
func (h *Head) Fail(r protocol.FailRequest, now Time) error {
	if err := h.checkHolder(r.Hold); err != nil {
		return err
	}
	h.LastError = cut(r.Error, protocol.MaxTextBytes)
	h.Failures++
	h.requeue(Duration(orDefault(r.RetryAfterSeconds, h.backoff().Seconds())), now)
	return nil
}

// backoff doubles with each failure. Its jitter comes from the id, which spreads tasks that failed together.
func (h *Head) backoff() time.Duration {
	full := min(firstBackoff<<min(h.Failures-1, 16), longestBackoff)
	jitter := crc32.ChecksumIEEE([]byte(h.ID+strconv.Itoa(h.Attempt))) % 1000
	return full/2 + full/2*time.Duration(jitter)/1000
}

func (h *Head) requeue(wait time.Duration, now Time) {
	switch {
	case h.Failures >= h.MaxAttempts || h.Claims >= max(maxClaims, h.MaxAttempts):
		h.die(protocol.AttemptsExhausted, now)
	case wait > 0:
		h.enter(protocol.Created, now)
		h.Until = now.Add(wait)
	default:
		h.enter(protocol.Published, now)
	}
}

func (h *Head) die(reason protocol.Reason, now Time) {
	h.enter(protocol.Dead, now)
	h.Reason = reason
}

// IsDeadLetter reports whether the fact died undone. One that is no task and was cancelled, such as a result in a cancelled tree, left nothing undone.
func (h *Head) IsDeadLetter() bool {
	return h.ListedState() == protocol.Dead && (h.IsTask() || h.Reason != protocol.Cancelled)
}

// Redispatch gives a dead fact its attempts and its time to live anew. It is created, and Wake publishes it.
// Attempt goes on rising, so the workers from before stay fenced off.
func (h *Head) Redispatch(now Time) error {
	if h.State != protocol.Dead {
		return refusal.New(refusal.WrongState, "fact %s is %s; only a dead fact can be redispatched", h.ID, h.State)
	}
	h.enter(protocol.Created, now)
	h.Reason, h.Claims, h.Failures, h.CancellingSince = "", 0, 0, 0
	return nil
}
