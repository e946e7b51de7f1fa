package rules

import (
	"slices"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// A holder that waits says so. Its slot and its place under a limit are then free, and if it is lost the task
// is parked: it costs no attempt, and runs again once all that it waited for has ended.

const (
	// keptWaiting is how many of a claw's tasks may wait for people. Any more are parked, so that they block no queue.
	keptWaiting = 32
	// mostWaiting is how many that wait leave their slots free. Beyond that a worker takes only deeper tasks, which bounds its processes.
	mostWaiting = 100
	// reviewWaitEvery is how often a task beyond keptWaiting is asked whether its subtasks have come to wait for a person.
	reviewWaitEvery = time.Minute
)

// Wait is what a task waits for, and how long it has.
type Wait struct {
	For      []string `cbor:"1,keyasint,omitempty" json:"for,omitempty"` // those that have not ended
	Since    Time     `cbor:"2,keyasint,omitempty" json:"since_us,omitzero"`
	Before   Time     `cbor:"3,keyasint,omitempty" json:"before_us,omitzero"` // the length of the attempt's earlier waits
	ReviewAt Time     `cbor:"4,keyasint,omitempty" json:"review_at_us,omitzero"`
}

func (h *Head) wait() Wait { return orDefault(h.Wait, Wait{}) }

// WaitsFor lists the facts that the task's holder waits for, or that it was parked to wait for.
func (h *Head) WaitsFor() []string { return h.wait().For }

// HolderWaits reports whether the task is held, and its holder waits.
func (h *Head) HolderWaits() bool { return h.State == protocol.Claimed && len(h.WaitsFor()) > 0 }

// IsParked reports whether the task waits with no holder.
func (h *Head) IsParked() bool { return h.State == protocol.Created && len(h.WaitsFor()) > 0 }

// timeWaited is how long the holder has waited in this attempt.
func (h *Head) timeWaited(now Time) Time {
	if h.HolderWaits() {
		return h.Wait.Before + max(0, now-h.Wait.Since)
	}
	return h.wait().Before
}

// CheckHeldWith refuses a request that is not made with the holder's key, for the current attempt. A nil attempt means that one.
func (h *Head) CheckHeldWith(key *Key, attempt *int) error {
	if h.State != protocol.Claimed || h.HolderKey.ID != key.ID || orDefault(attempt, h.Attempt) != h.Attempt {
		return refusal.New(refusal.NotYours, "your claim on fact %s is over, or was made with another key; stop working on it", h.ID)
	}
	return nil
}

// WaitFor notes that the holder waits for a fact, and reports whether that is new. slots are the holder's.
func (h *Head) WaitFor(other *Head, holder *Claw, slots *Slots, now Time) (bool, error) {
	w := h.wait()
	switch {
	case other.ID == h.ID:
		return false, invalid("a task cannot wait for itself")
	case other.State.Ended(), slices.Contains(w.For, other.ID):
		return false, nil
	case len(w.For) == protocol.MaxListItems:
		return false, refusal.New(refusal.NoSlot, "fact %s already waits for %d facts; say this again when one of them has ended", h.ID, len(w.For))
	case len(w.For) == 0:
		if w.Since = now; holder.WorkLease > 0 && slots.waiting() >= keptWaiting {
			w.ReviewAt = now
		}
	}
	w.For = append(slices.Clone(w.For), other.ID)
	h.Wait = &w
	h.Version++
	return true, nil
}

// StopWaiting takes facts off the list, publishes a parked task that has none left, and reports whether anything changed.
func (h *Head) StopWaiting(ids []string, now Time) bool {
	w := h.wait()
	if w.For = withoutAny(slices.Clone(w.For), ids); len(w.For) == len(h.WaitsFor()) {
		return false
	}
	switch {
	case len(w.For) == 0 && h.IsParked():
		h.enter(protocol.Published, now)
		return true
	case len(w.For) == 0:
		w = Wait{Before: h.timeWaited(now)}
	}
	h.Wait = &w
	h.Version++
	return true
}

// ReviewWait parks a task that is one too many for its holder to keep, if it waits for a person. It reports whether anything changed.
func (h *Head) ReviewWait(waitsForPerson func() bool, now Time) bool {
	w := h.wait()
	switch {
	case !h.HolderWaits() || w.ReviewAt == 0 || now < w.ReviewAt:
		return false
	case waitsForPerson():
		h.park(now)
	default:
		w.ReviewAt = now.Add(reviewWaitEvery)
		h.Wait = &w
	}
	return true
}

func (h *Head) park(now Time) {
	parked := &Wait{For: h.WaitsFor()}
	h.enter(protocol.Created, now)
	h.Wait, h.Ending = parked, protocol.Parked
	h.Claims--
}
