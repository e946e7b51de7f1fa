package rules

import (
	"cmp"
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
	// mostSuspicions is how often a back end that works may break on one task. It is more than the attempts, since back ends also break by chance.
	mostSuspicions = 5
	keptFailers    = 3
)

// CheckFail validates a report of failure.
func CheckFail(r protocol.FailRequest) error {
	return firstFault(
		checkAtLeast("retry_after_seconds", r.RetryAfterSeconds, 0),
		checkChoice("outcome", protocol.Failures, cmp.Or(r.Outcome, protocol.Failed)),
	)
}

// Fail ends the claim with an error, and charges it to whoever caused it: the task, its worker, or nobody.
func (h *Head) Fail(r protocol.FailRequest, worker *Slots, now Time) error {
	if err := h.checkHolder(r.Hold); err != nil {
		return err
	}
	h.LastError, h.Ending = cut(r.Error, protocol.MaxTextBytes), cmp.Or(r.Outcome, protocol.Failed)
	waitFor := func(times int) time.Duration {
		return Duration(orDefault(r.RetryAfterSeconds, h.backoff(times).Seconds()))
	}
	switch h.Ending {
	case protocol.Never:
		h.Failures++
		h.die(protocol.Rejected, now)
	case protocol.Later:
		h.Postponements++
		h.requeueFree(waitFor(h.Postponements), now)
	case protocol.Throttled:
		worker.rest(h, r.RetryAfterSeconds, now)
		h.requeueFree(0, now)
	case protocol.Unavailable:
		h.breakDown(r, worker, now)
	default:
		h.Failures++
		h.noteFailer()
		h.requeue(waitFor(h.Failures), now)
	}
	return nil
}

// breakDown blames the worker's back end, unless that has answered something else since it last broke on this task.
func (h *Head) breakDown(r protocol.FailRequest, worker *Slots, now Time) {
	suspect := r.BackEndWorks || h.BrokeAt != 0 && worker.SucceededAt > h.BrokeAt
	h.BrokeAt = now
	h.noteFailer()
	if !suspect {
		worker.rest(h, r.RetryAfterSeconds, now)
		h.requeueFree(0, now)
		return
	}
	if h.Suspicions++; h.Suspicions >= mostSuspicions {
		h.Failures++
		h.die(protocol.AttemptsExhausted, now)
		return
	}
	h.requeueFree(h.backoff(h.Suspicions)/2, now)
}

func (h *Head) noteFailer() {
	h.FailedBy = h.FailedBy.without(h.Holder) + IDs(h.Holder)
	h.FailedBy = h.FailedBy[max(0, len(h.FailedBy)-keptFailers*protocol.IDLength):]
}

// HasFailed reports whether a claw is among the last that failed the task.
func (h *Head) HasFailed(claw string) bool { return h.FailedBy.place(claw) >= 0 }

// Prefers reports whether a retry should rather go to one claw than to another: it has not failed the task, or did so longer ago.
func (h *Head) Prefers(claw, over string) bool {
	return h.FailedBy.place(claw) < h.FailedBy.place(over)
}

// backoff doubles each time. Its jitter comes from the id, which spreads tasks that failed together.
func (h *Head) backoff(times int) time.Duration {
	full := min(firstBackoff<<min(times-1, 16), longestBackoff)
	jitter := crc32.ChecksumIEEE([]byte(h.ID+strconv.Itoa(h.Attempt))) % 1000
	return full/2 + full/2*time.Duration(jitter)/1000
}

// requeueFree is requeue for a claim that counts toward no limit of the task's.
func (h *Head) requeueFree(wait time.Duration, now Time) {
	h.Claims--
	h.requeue(wait, now)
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
	return h.ListedState() == protocol.Dead && (h.IsTask() || h.Reason != protocol.Cancelled && h.Reason != protocol.Declined)
}

// Redispatch gives a dead fact its attempts and its time to live anew, and its own budget if that is spent. It is created, and Wake publishes it.
// Attempt goes on rising, so the workers from before stay fenced off.
func (h *Head) Redispatch(now Time) error {
	if h.State != protocol.Dead {
		return refusal.New(refusal.WrongState, "fact %s is %s; only a dead fact can be redispatched", h.ID, h.State)
	}
	h.enter(protocol.Created, now)
	h.Reason, h.Claims, h.Failures, h.CancellingSince = "", 0, 0, 0
	h.Postponements, h.BrokeAt, h.Suspicions = 0, 0, 0
	h.RedispatchedAt, h.AnsweredBy = now, nil
	if h.isSpent() {
		h.Budget.Spent = 0
	}
	return nil
}
