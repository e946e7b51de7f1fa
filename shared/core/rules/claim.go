package rules

import (
	"strconv"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// CheckClaim refuses a claim on a fact that is not there to be taken. The holder may claim again, and nothing changes.
func (h *Head) CheckClaim(claw string) error {
	switch {
	case h.Mode == protocol.Broadcast:
		return refusal.New(refusal.WrongState, "fact %s is a broadcast and cannot be claimed; act on it, then resolve it or publish a child with parent_fact_id", h.ID)
	case h.HeldBy() == claw:
		return nil
	case h.State == protocol.Claimed:
		return refusal.New(refusal.Taken, "fact %s is already claimed by %s; leave it to them", h.ID, h.Holder)
	case h.State != protocol.Published && !h.IsParked():
		return h.wrongState()
	}
	return nil
}

// Claim gives a published fact to a claw for lease seconds. The work starts at start, which a rate may put later than now.
func (h *Head) Claim(claw string, lease float64, start, now Time) {
	h.ClaimedAt, h.Waited = start, max(0, start-h.Since)
	h.enter(protocol.Claimed, now)
	h.Holder, h.Lease, h.Until, h.Progress = claw, lease, now.Add(Duration(lease)), ""
	h.LastUsage, h.Appended = protocol.Usage{}, 0
	h.Attempt++
	h.Claims++
}

// Unassign undoes an assignment that cannot have arrived. The task keeps its attempt and its place in the queue.
func (h *Head) Unassign(socket string, attempt int) bool {
	if h.State != protocol.Claimed || h.AssignedTo != socket || h.Attempt != attempt {
		return false
	}
	h.enter(protocol.Published, h.ClaimedAt-h.Waited)
	h.Attempt--
	h.Claims--
	return true
}

// Assignment shows a claimed fact to its worker.
func (f Fact) Assignment(clock Clock) *protocol.Assignment {
	return &protocol.Assignment{Fact: f.Show(clock), StartAfterSeconds: max(0, f.ClaimedAt.Sub(clock.Now).Seconds()), Borrowed: f.Borrowed}
}

// Release hands the fact back. It costs the fact no failure.
func (h *Head) Release(hold protocol.Hold, now Time) error {
	if err := h.checkHolder(hold); err != nil {
		return err
	}
	if h.HolderWaits() {
		h.park(now)
		return nil
	}
	h.Ending = protocol.Released
	h.requeue(0, now)
	return nil
}

// Resolve finishes the fact with a number of results. It reports a repeat by the same claw, which changes nothing.
func (h *Head) Resolve(hold protocol.Hold, results int, now Time) (repeat bool, err error) {
	switch {
	case h.IsQuestion():
		err = refusal.New(refusal.WrongState, "fact %s is a question, which a person answers with `factbus answer`", h.ID)
	case h.State == protocol.Resolved && h.Holder == hold.ClawID:
		return true, h.checkAttempt(hold)
	case h.Mode == protocol.Broadcast && h.State == protocol.Resolved:
		err = refusal.New(refusal.WrongState, "fact %s was already resolved by %s; publish your result as a child, with parent_fact_id %s", h.ID, h.Holder, h.ID)
	case h.Mode == protocol.Broadcast && h.State == protocol.Published:
	case (h.Lapsed || h.IsParked()) && h.Holder == hold.ClawID: // late, but finished work is not thrown away
		err = h.checkAttempt(hold)
	default:
		err = h.checkHolder(hold)
	}
	if err != nil {
		return false, err
	}
	h.enter(protocol.Resolved, now)
	h.Holder, h.Results = hold.ClawID, results
	return false, nil
}

// ResultIDs are the ids of the fact's results. They follow from the head, so a repeated resolve gets the first answer.
func (h *Head) ResultIDs() []string {
	ids := make([]string, h.Results)
	for i := range ids {
		ids[i] = h.resultID(i)
	}
	return ids
}

func (h *Head) resultID(i int) string {
	return dated(protocol.DeriveID("result", h.ID, strconv.Itoa(i), strconv.FormatInt(h.Sequence, 10)), Time(h.Sequence))
}

// CheckRepeatedResults refuses a second resolve whose results would be lost. kept has the first results, less any that were removed.
func (h *Head) CheckRepeatedResults(again []Draft, kept map[string]Fact) error {
	differs := len(again) != h.Results
	for i, d := range again {
		first, isKept := kept[h.resultID(i)]
		differs = differs || isKept && !d.SaysTheSame(first)
	}
	if differs && len(again) > 0 {
		return refusal.New(refusal.Conflict, "fact %s was already resolved with other results, which stand; these were not stored. To add them, publish them with parent_fact_id %s", h.ID, h.ID)
	}
	return nil
}

func (h *Head) checkHolder(hold protocol.Hold) error {
	switch {
	case h.HeldBy() == hold.ClawID:
		return h.checkAttempt(hold)
	case h.State == protocol.Claimed:
		return refusal.New(refusal.NotYours, "fact %s is claimed by %s, not by you; stop working on it", h.ID, h.Holder)
	case h.Lapsed && h.Holder == hold.ClawID:
		return refusal.New(refusal.NotYours, "your claim on fact %s has lapsed; stop, or claim it again", h.ID)
	case h.State == protocol.Published:
		return refusal.New(refusal.NotYours, "you do not hold fact %s; claim it first", h.ID)
	}
	return h.wrongState()
}

// checkAttempt fences off a worker whose claim was replaced by a later one of the same claw.
func (h *Head) checkAttempt(hold protocol.Hold) error {
	if hold.Attempt != nil && *hold.Attempt != h.Attempt {
		return refusal.New(refusal.NotYours, "attempt %d of fact %s is not the current one, which is %d; stop working on it", *hold.Attempt, h.ID, h.Attempt)
	}
	return nil
}

func (h *Head) wrongState() error {
	switch h.State {
	case protocol.Created:
		return refusal.New(refusal.WrongState, "fact %s is not available yet: it waits for a delay, a retry, its inputs or its subtasks", h.ID)
	case protocol.Dead:
		return refusal.New(refusal.WrongState, "fact %s is dead (%s); stop working on it", h.ID, h.Reason)
	default:
		return refusal.New(refusal.WrongState, "fact %s is already %s; there is nothing to do", h.ID, h.State)
	}
}
